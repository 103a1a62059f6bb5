//go:build linux

package keeper_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/switchboard"
)

// person has an everyday browser on a desktop of their own.
type person struct {
	t             *testing.T
	display       string
	browser       *exec.Cmd
	debuggingPort int
}

func (p *person) run(program string, args ...string) string {
	cmd := exec.Command(browsertest.Program(p.t, program), args...)
	cmd.Env = append(os.Environ(), "DISPLAY="+p.display)
	said, _ := cmd.Output()
	return strings.TrimSpace(string(said))
}

func (p *person) start(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(browsertest.Program(p.t, program), args...)
	cmd.Env = append(os.Environ(), "DISPLAY="+p.display)
	bptest.Check(p.t, cmd.Start())
	p.t.Cleanup(func() {
		browsertest.KillTree(cmd.Process.Pid)
		_ = cmd.Wait()
	})
	return cmd
}

// openBrowser starts it as a desktop would, with remote debugging turned on as chrome://inspect does it.
func (p *person) openBrowser(dir string, pages ...string) {
	bptest.Check(p.t, os.MkdirAll(dir, 0o700))
	bptest.Check(p.t, os.WriteFile(filepath.Join(dir, "Local State"), []byte(`{"devtools":{"remote_debugging":{"user-enabled":true}}}`), 0o600))
	bptest.Check(p.t, os.WriteFile(filepath.Join(dir, "DevToolsActivePort"), fmt.Appendf(nil, "%d\n/devtools/browser/old", p.debuggingPort), 0o600))
	p.browser = p.start("chromium", append([]string{"--no-sandbox", "--no-first-run", "--password-store=basic", "--user-data-dir=" + dir}, pages...)...)
	browsertest.Eventually(p.t, "the browser's window", func() bool { return p.run("xdotool", "search", "--onlyvisible", "--name", "the site") != "" })
}

// connections counts those to the browser's debugging port. It asks about each, and its question has no window of its own to look for.
func (p *person) connections() int {
	sockets, err := os.ReadFile("/proc/net/tcp")
	bptest.Check(p.t, err)
	const established = "01"
	return strings.Count(string(sockets), fmt.Sprintf(" 0100007F:%04X %s ", p.debuggingPort, established))
}

// during runs a command, does something once the browser has asked, and returns the command's result.
func (p *person) during(user *bptest.User, do func(), args ...string) bptest.Result {
	p.t.Helper()
	done := make(chan bptest.Result, 1)
	go func() { done <- user.Try(args...) }()
	browsertest.Eventually(p.t, "the browser's question", func() bool { return p.connections() > 0 || len(done) > 0 })
	browsertest.Eventually(p.t, "the command's end", func() bool {
		if len(done) == 0 {
			do()
		}
		return len(done) > 0
	})
	return <-done
}

// press answers the question. The browser ignores keys for a moment after it has asked, so this may be repeated.
func (p *person) press(keys ...string) func() {
	return func() {
		p.run("xdotool", append([]string{"sleep", "2", "key"}, keys...)...)
		time.Sleep(2 * time.Second)
	}
}

func wantResult(t *testing.T, got bptest.Result, code int, inStderr string) {
	t.Helper()
	if got.Code != code || !strings.Contains(got.Stderr, inStderr) {
		t.Fatalf("want exit %d and %q, got %+v", code, inStderr, got)
	}
}

// agentOf connects a real MCP client. Its calls return the reply's text.
func agentOf(t *testing.T, user *bptest.User, args ...string) func(tool string, arguments map[string]any) string {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: user.Command(append([]string{"mcp"}, args...)...)}, nil)
	bptest.Check(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return func(tool string, arguments map[string]any) string {
		ctx, cancel := context.WithTimeout(t.Context(), 2*browsertest.Patience)
		defer cancel()
		result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: arguments})
		bptest.Check(t, err)
		return result.Content[0].(*sdk.TextContent).Text
	}
}

func TestTheEverydayBrowserIsUsedWithOneAllow(t *testing.T) {
	t.Parallel()
	user, site := bptest.New(t, "{}"), newSite(t)
	user = user.With("XDG_CONFIG_HOME=" + user.Dir)
	me := &person{t: t, display: browsertest.Display(t), debuggingPort: user.Port("PORT_DEBUGGING")}
	me.start("openbox")
	user.Run("add", "me", "--attach", "chromium", "--port", "$PORT")
	dir := filepath.Join(user.Dir, "chromium")
	bptest.Check(t, os.Mkdir(dir, 0o700))
	user.Expect(3, "chrome://inspect/#remote-debugging", "start", "me")
	me.openBrowser(dir, site+"/private-tab", site+"/login?user=ada")

	wantConnections := func(when string, count int) {
		t.Helper()
		if got := me.connections(); got != count {
			t.Fatalf("%s, the browser has been asked for %d connections, want %d", when, got, count)
		}
	}
	for _, look := range [][]string{{"list"}, {"status", "me"}, {"tabs", "--all"}, {"clients", "--all"}} {
		user.Run(look...)
	}
	user.Expect(3, "bp start me", "tabs", "-p", "me")
	bptest.WantText(t, agentOf(t, user)("browser_profile", map[string]any{"name": "me"}), "only while the user has made it active")
	wantConnections("after looking", 0)

	wantResult(t, me.during(user, me.press("Escape"), "start", "me", "--timeout", "2m"), 3, "refused in the browser")
	agent := agentOf(t, user, "--profile", "me")
	bptest.WantText(t, agent("navigate", map[string]any{"url": site}), "did not allow")
	user.Expect(3, "did not allow", "open", "-p", "me", site)
	wantConnections("after a refusal", 0)

	wantResult(t, me.during(user, me.press("Tab", "Return"), "switch", "me", "--timeout", "2m"), 0, "Choose Allow")
	user.Expect(1, "has no current tab", "snapshot")
	user.Run("open", site+"/who")
	bptest.WantText(t, user.Run("text"), "ada ada")
	bptest.WantText(t, agent("navigate", map[string]any{"url": site + "/who"}), "ada ada")
	if listed := agent("tabs", map[string]any{}); strings.Contains(listed, "private-tab") {
		t.Errorf("an agent sees the person's tabs:\n%s", listed)
	}
	said, err := browsertest.Node(t, "testdata/everyday.js", site, user.Run("cdp-url"), user.Run("cdp-url", "--follow")).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	bptest.WantText(t, string(said), "playwright: ada ada", "puppeteer: ada ada")
	bptest.WantText(t, user.Run("tabs"), "private-tab") // so neither client's close reached the browser

	user.Run("clone", "me", "work", "--site", "127.0.0.1", "--port", "$PORT_WORK", "--headless")
	wantSignedIn(t, user.Start("work").Endpoint, site, "ada")
	wantConnections("after all that", 1)

	user.Expect(0, "runs on", "stop", "me")
	if state := stateOf(user, "me"); state != switchboard.Stopped {
		t.Errorf("it is %s", state)
	}
	user.Expect(3, "nobody answered", "start", "me", "--timeout", "2s")
	wantConnections("after no answer", 0)
	wantResult(t, me.during(user, func() { browsertest.KillTree(me.browser.Process.Pid) }, "start", "me", "--timeout", "2m"), 3, "browser quit")
}
