//go:build linux

package keeper_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/launcher/process"
	"bp/switchboard"
)

func TestAPlainLoginHasNoDebuggingAndIsKept(t *testing.T) {
	t.Parallel()
	display, site := browsertest.Display(t), newSite(t)
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "headless": true}}}`)
	user.Run("switch", "work")
	user.Expect(1, "needs a display", "login", "--plain", site)
	user = user.With("DISPLAY=" + display)

	// The page signs in, as the person would, and then says so.
	signedIn := make(chan struct{}, 1)
	start := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/done" {
			signedIn <- struct{}{}
			return
		}
		fmt.Fprintf(w, `<!doctype html><title>sign in here</title><iframe src="%s/login?user=ada" onload="fetch('/done')"></iframe>`, site)
	}))
	t.Cleanup(start.Close)
	var said strings.Builder
	login := user.Command("login", "--plain", start.URL)
	login.Stderr = &said
	bptest.Check(t, login.Start())
	browsertest.Eventually(t, "the sign-in", func() bool { return len(signedIn) > 0 })
	window := process.Find(func(commandLine string) bool {
		return strings.Contains(commandLine, "--user-data-dir="+user.Dir) && !strings.Contains(commandLine, "--type=")
	})
	if commandLine := process.CommandLine(window); window == 0 || strings.Contains(commandLine, "remote-debugging") || strings.Contains(commandLine, "Automation") {
		t.Errorf("the window runs as %q", commandLine)
	}
	user.Expect(1, "in use", "start")

	closing := exec.Command(browsertest.Program(t, "xdotool"), "search", "--sync", "--name", "sign in here", "windowfocus", "--sync", "key", "ctrl+shift+w")
	closing.Env = append(os.Environ(), "DISPLAY="+display)
	_ = closing.Run() // it may find the window gone as it lets go of the keys
	if err := login.Wait(); err != nil {
		t.Fatalf("%v: %s", err, &said)
	}
	if status := bptest.JSON[switchboard.Status](user, "status"); status.State != switchboard.Running || !status.Headless {
		t.Errorf("it is not as it was: %+v", status)
	}
	wantSignedIn(t, port(user), site, "ada")
}
