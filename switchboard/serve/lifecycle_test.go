//go:build unix

package serve_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/switchboard"
)

func TestL10_BackgroundSwitchboardHoldsNoPipe(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, twoProfiles)
	reader, writer, err := os.Pipe()
	bptest.Check(t, err)
	cmd := user.Command("cdp-url", "--follow")
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = writer, writer, []*os.File{writer}
	bptest.Check(t, cmd.Run())
	bptest.Check(t, writer.Close())
	bptest.Check(t, reader.SetReadDeadline(time.Now().Add(browsertest.Patience)))
	printed, err := io.ReadAll(reader)
	bptest.Check(t, err)
	wantGet(t, strings.TrimSpace(string(printed))+"/json/version", http.StatusServiceUnavailable, "no profile is active")
}

func TestCommandsThatRaceShareOneSwitchboard(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, twoProfiles)
	var commands sync.WaitGroup
	for range 12 {
		commands.Go(func() {
			if result := user.Try("cdp-url", "--follow"); result.Code != 0 || result.Stderr != "" {
				t.Error(result)
			}
		})
	}
	commands.Wait()
	first := server(t, user)
	said := serve(t, user)
	bptest.WantText(t, said(), fmt.Sprintf("Took over from the switchboard in the background (pid %d)", first.Process.PID))
	user.Expect(1, "already running", "serve")
	bptest.Check(t, os.WriteFile(user.Paths.File, []byte("{ broken"), 0o600))
	user.Expect(0, "Stopped the switchboard", "serve", "--stop")
	user.Expect(0, "was not running", "serve", "--stop")
}

func TestACommandBesideAStopDoesNotUndoIt(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, twoProfiles)
	user.Run("cdp-url", "--follow")
	board := user.Board()
	stop := meanwhile(t, func() { board.Server().Revive(t.Context()) })
	user.Run("serve", "--stop")
	stop()
	if _, running := board.Server().Find(); running {
		t.Error("the switchboard was brought back")
	}
}

func TestHealthIsCheckedWithTheSwitchboardsVariables(t *testing.T) {
	t.Parallel()
	grid := newService(t, (*httptest.Server).Start)
	user := bptest.New(t, fmt.Sprintf(`{"profiles": {"grid": {"url": "%s/no-upgrade?token=${TOKEN}", "health": {"url": "site.test"}}}}`, grid.URL))
	said := serve(t, user.With("TOKEN="+secret))
	browsertest.Eventually(t, "a check", func() bool { return strings.Contains(said(), "health of grid") })
}

func TestAnotherConfigsSwitchboardIsNotTrusted(t *testing.T) {
	t.Parallel()
	owner := bptest.New(t, twoProfiles)
	owner.Run("cdp-url", "--follow")
	other := bptest.New(t, owner.Expand(`{"listen": "127.0.0.1:$PORT_LISTEN"}`))
	for _, command := range [][]string{{"cdp-url", "--follow"}, {"serve"}} {
		bptest.WantText(t, other.Expect(1, "not this config's switchboard", command...).Stderr, `set another "listen"`)
	}
	other.Expect(0, "was not running", "serve", "--stop")
	server(t, owner)
}

func TestUnfitSwitchboardIsReplacedOrRefused(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, twoProfiles)
	age := func() {
		file := server(t, user)
		file.Release, file.Built = "v0.0.1", time.Unix(1, 0)
		bptest.Check(t, user.Board().Server().Write(file))
	}
	user.Run("cdp-url", "--follow")
	age()
	user.Expect(0, "an older bp (v0.0.1)", "cdp-url", "--follow")
	user.WriteConfig(`{"listen": "127.0.0.1:$PORT_MOVED"}`)
	moved := user.Expect(0, "Replacing the switchboard", "cdp-url", "--follow").Stdout
	wantGet(t, strings.TrimSpace(moved)+"/json", http.StatusServiceUnavailable)
	serve(t, user)
	age()
	user.Expect(1, "restart it", "cdp-url", "--follow")
}

func TestSwitchFailsWhileTheSwitchboardIsFrozen(t *testing.T) {
	t.Parallel()
	grid := newService(t, (*httptest.Server).Start)
	user := bptest.New(t, fmt.Sprintf(`{"profiles": {"a": {"url": %q}, "b": {"url": %[1]q}}}`, grid.URL))
	user.Run("switch", "a")
	user.Run("cdp-url", "--follow")
	frozen := server(t, user).Process
	bptest.Check(t, syscall.Kill(frozen.PID, syscall.SIGSTOP))
	user.Expect(1, "bp serve --stop", "switch", "b")
	if active := user.Board().Active(); active != "a" {
		t.Errorf("a failed switch left %q active", active)
	}
	if user.Run("serve", "--stop"); frozen.Alive() {
		t.Error("it is still there")
	}
	user.Run("switch", "b")
}

func TestSwitchboardEndsWithItsStateFolder(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, twoProfiles)
	user.Run("cdp-url", "--follow")
	orphan := server(t, user).Process
	bptest.Check(t, os.RemoveAll(user.Paths.State))
	browsertest.Eventually(t, "the switchboard's end", func() bool { return !orphan.Alive() })
}

func TestKeepAliveUndoesACrashButNoStop(t *testing.T) {
	t.Parallel()
	const kept = `"a": {"port": $PORT, "headers": {"http://site.test": {"X-Key": "${KEY}"}}, "keep_alive": true}`
	user := bptest.New(t, `{"profiles": {`+kept+`, "canary": {"port": $PORT2, "keep_alive": true, "binary": "$HOME_DIR/failing"}}}`)
	user.Script("failing", "echo no such library >&2; exit 1")
	keyless, user := user, user.With("KEY=key")
	status := func() switchboard.Status { return bptest.JSON[switchboard.Status](user, "status", "a") }
	runningBesides := func(old int) (pid int) {
		browsertest.Eventually(t, "keep_alive", func() bool {
			now := status()
			pid = now.PID
			return now.State == switchboard.Running && pid != old
		})
		return pid
	}
	began := time.Now()
	said := serve(t, user)
	failures := func() int { return strings.Count(said(), "keep_alive failed") }
	first := runningBesides(0)
	bptest.Check(t, syscall.Kill(first, syscall.SIGKILL))
	runningBesides(first)

	keyless.Run("stop", "a")
	user.WriteConfig(`{"profiles": {` + kept + `, "second-canary": {"port": $PORT3, "keep_alive": true, "binary": "$HOME_DIR/failing"}}}`)
	browsertest.Eventually(t, "keep_alive to go round", func() bool { return strings.Count(said(), `cannot start "second-canary"`) >= 3 })
	if now := status(); now.State != switchboard.Stopped {
		t.Fatalf("after bp stop it is %s", now.State)
	}
	if bptest.WantText(t, said(), "no such library"); failures() > int(time.Since(began).Seconds())+2 {
		t.Errorf("%d attempts in %s", failures(), time.Since(began))
	}

	user.Run("start", "a")
	started := runningBesides(0)
	bptest.Check(t, syscall.Kill(started, syscall.SIGKILL))
	last := runningBesides(started)
	user.Run("serve", "--stop")
	if now := status(); now.PID != last || now.State != switchboard.Running {
		t.Errorf("the browser did not outlive the switchboard: %+v", now.Summary)
	}
}
