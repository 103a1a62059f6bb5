//go:build linux

package drill

import (
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/devtools/browsertest/toolbox"
	"bp/switchboard"
)

// TestOrdinaryUser holds what root cannot test. Root's long form also repeats all other drills as that user.
func TestOrdinaryUser(t *testing.T) {
	t.Parallel()
	if os.Geteuid() == 0 {
		runAsNobody(t, sized("TestOrdinaryUser", "."))
		return
	}
	t.Run("sandbox", sandboxIsOn)
	t.Run("read-only home", readOnlyHome)
}

// runAsNobody runs tests of this package in a scratch home. It copies what they need, since root's folders are closed.
func runAsNobody(t *testing.T, tests string) {
	nobody, err := user.Lookup("nobody")
	must(t, err)
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	home := browsertest.TempDir(t)
	self, err := os.Executable()
	must(t, err)
	copies := map[string]string{"drill.test": self, "bp": bptest.Binary(t)}
	if long {
		if node := browsertest.Program(t, "node"); strings.HasPrefix(node, toolbox.Dir) { // else it is the system's
			copies["node"] = filepath.Join(toolbox.Dir, "node")
		}
		copies["npm/node_modules/playwright-core"] = filepath.Join(toolbox.Modules, "playwright-core")
	}
	for name, source := range copies {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o755))
		must(t, exec.Command("cp", "-RH", source, filepath.Join(home, name)).Run())
	}
	must(t, exec.Command("chown", "-R", nobody.Uid+":"+nobody.Gid, home).Run())

	cmd := exec.Command(filepath.Join(home, "drill.test"), "-test.v", "-test.run", tests, "-test.skip", "TestUpgrade") // git refuses another user's checkout
	cmd.Dir, cmd.SysProcAttr = home, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}
	cmd.Env = []string{
		"HOME=" + home, "BP_TOOLS=" + home, browsertest.PrebuiltVariable + "=" + home, "PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin",
		"DRILL_ROUNDS=" + strconv.Itoa(len(moves())), "DRILL_SECONDS=20", "DRILL_SEED=" + os.Getenv("DRILL_SEED"),
		"OPENSSL_CONF=" + os.DevNull, // the copy of Node would look in root's folder
		"DRILL_SSH=0",                // the account is locked, so sshd refuses it
	}
	said, err := cmd.CombinedOutput()
	t.Logf("as nobody:\n%s", said)
	must(t, err)
}

// sandboxIsOn asks the kernel, not the browser.
func sandboxIsOn(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`)
	if result := user.Try("-p", "work", "open", newSite(t).form("")); result.Code != 0 {
		if exec.Command("unshare", "--user", "true").Run() == nil || !strings.Contains(result.Stderr, "sandbox may be unavailable") {
			t.Fatalf("the browser does not start: %s", result.Stderr)
		}
		t.Log("the sandbox is NOT on: the kernel allows none, and bp says so")
		return
	}
	browser, renderers := bptest.JSON[switchboard.Status](user, "-p", "work", "status").PID, 0
	for _, r := range descendants(browser) {
		if !strings.Contains(r.commandLine, "--type=renderer") {
			continue
		}
		renderers++
		if !browsertest.Await(func() bool { return !r.Alive() || isConfined(r.PID, browser) }) {
			t.Errorf("this renderer has no sandbox: %v", r)
		}
	}
	if renderers == 0 {
		t.Fatal("the browser has no renderer")
	}
	t.Logf("the sandbox is on for uid %d: %d renderers, each with a pid namespace and a seccomp filter that the browser lacks", os.Geteuid(), renderers)
}

// isConfined compares with the browser, since a container has namespaces and filters of its own.
func isConfined(renderer, browser int) bool {
	field := func(pid int, name string) []string {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		return strings.Fields(string(regexp.MustCompile(`(?m)^` + name + `:.*`).Find(status)))
	}
	filters := func(pid int) (count int) {
		_, _ = fmt.Sscanf(strings.Join(field(pid, "Seccomp_filters"), " "), "Seccomp_filters: %d", &count)
		return count
	}
	return len(field(renderer, "NSpid")) > len(field(browser, "NSpid")) && filters(renderer) > filters(browser)
}
