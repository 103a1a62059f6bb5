//go:build linux

package keeper_test

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/launcher/process"
	"bp/launcher/tunnel/sshtest"
)

const strangerID = 65534

// asStranger runs a bash script as another user of the machine, with descriptor 3 connected to an address.
func asStranger(t *testing.T, address, script string) string {
	t.Helper()
	parsed, err := url.Parse(address)
	bptest.Check(t, err)
	cmd := exec.CommandContext(t.Context(), "bash", "-c", `connect() { exec 3<>/dev/tcp/127.0.0.1/`+parsed.Port()+`; }; `+script)
	cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: strangerID, Gid: strangerID}}
	said, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	return string(said)
}

func strangerAsks(t *testing.T, address, request, headers string) string {
	t.Helper()
	return asStranger(t, address, `connect; printf '`+request+` HTTP/1.1\r\nHost: localhost\r\n`+headers+`\r\n' >&3; head -n 1 <&3; timeout 0.2 cat <&3; true`)
}

func strangerLists(t *testing.T, address string) string {
	t.Helper()
	return asStranger(t, address, `connect; printf 'GET /json/list HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n' >&3; head -c 100 <&3; timeout 1 cat <&3; true`)
}

func TestAnotherUserGetsNothingDoneThroughAnyPort(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as a second user")
	}
	t.Parallel()
	sshd := sshtest.Start(t)
	config := func(members string) string {
		return fmt.Sprintf(`{"profiles": {"work": {"port": $PORT%s}, "vps": {"ssh": %q, "port": $PORT}, "hosted": {"url": "http://127.0.0.1:$PORT/?token=x"}}}`, members, sshtest.Good)
	}
	user := bptest.New(t, config("")).With(sshd.PathVariable())
	own, root := user.Run("switch", "work"), user.Run("cdp-url", "--follow")
	browser, _ := processes(t, user)
	if strings.Contains(process.CommandLine(browser.PID), "--remote-debugging-port") {
		t.Error("the browser has a port of its own")
	}
	const upgrade = `Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n`
	for _, address := range []string{own, root, user.Run("cdp-url", "-p", "vps"), user.Run("cdp-url", "-p", "hosted")} {
		bptest.WantText(t, strangerLists(t, address), "403 Forbidden", `"users": ["nobody"]`)
		bptest.WantText(t, strangerAsks(t, address, "GET /cdp", upgrade), "403 Forbidden")
		// The system says that a socket which has been closed is root's.
		asStranger(t, address, `for i in {1..50}; do connect; printf 'PUT /json/new?data:,intruder HTTP/1.1\r\nHost: localhost\r\n\r\n' >&3; exec 3>&-; done`)
	}
	if tabs := user.Run("tabs"); strings.Contains(tabs, "intruder") {
		t.Errorf("a request that was sent just before hanging up got through:\n%s", tabs)
	}
	if said := strangerAsks(t, root, "GET /p/no-such-profile/json/list", ""); !strings.Contains(said, "403") || strings.Contains(said, "work") {
		t.Errorf("a stranger learns of the profiles: %s", said)
	}
	ssh := process.Find(func(commandLine string) bool {
		return strings.Contains(commandLine, user.Expand(":127.0.0.1:$PORT -- "))
	})
	if commandLine := process.CommandLine(ssh); !strings.Contains(commandLine, "-L /") {
		t.Errorf("ssh does not forward to a private socket: %q", commandLine)
	}

	for _, users := range []string{`["nobody"]`, fmt.Sprintf(`["no-such-user", %d]`, strangerID)} {
		user.WriteConfig(config(`, "users": ` + users))
		bptest.WantText(t, strangerLists(t, own), "200 OK")
		bptest.WantText(t, strangerLists(t, root), "200 OK")
		bptest.WantText(t, strangerAsks(t, root, "GET /p/hosted/json/list", ""), "403")
	}

	user.WriteConfig(config(`, "private": false`))
	user.Expect(0, "(private); `bp restart work`", "status")
	if said := user.Expect(0, "", "restart").Stderr; strings.Contains(said, "open to every user") {
		t.Errorf("a notice of what the config asks for: %s", said)
	}
	bptest.WantText(t, strangerLists(t, own), "200 OK", "devtoolsFrontendUrl")
	bptest.WantText(t, strangerLists(t, root), "200 OK")
}
