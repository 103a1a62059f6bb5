//go:build unix

package keeper_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/devtools/relay"
	"bp/switchboard"
)

func stateOf(user *bptest.User, name string) switchboard.State {
	return bptest.JSON[switchboard.Status](user, "status", name).State
}

func TestAKilledKeeperIsBroughtBackAndClearsUp(t *testing.T) {
	t.Parallel()
	user, site := bptest.New(t, oneProfile), newSite(t)
	user.Run("switch", "work")
	user.Run("open", site)
	user.Run("fill", "input", "typed")
	browser, keeper := processes(t, user)
	killKeeper := func() {
		t.Helper()
		_, keeper = processes(t, user)
		keeper.Kill()
		awaitEnd(t, "the keeper", keeper)
	}

	client, stalledTab := interceptAndStall(t, user, site)
	client.send(`{"id":9,"method":"Browser.getVersion","params":{"padding":%q}}`, strings.Repeat("x", 30<<20)) // perhaps half written
	killKeeper()
	bptest.WantText(t, user.Run("eval", "document.querySelector('input').value"), "typed")
	wantRequestsToPass(t, user, stalledTab)

	killKeeper()
	bptest.Check(t, os.RemoveAll(filepath.Join(user.Paths.State, "browsers")))
	bptest.WantText(t, user.Run("tabs"), stalledTab)
	if now, _ := processes(t, user); now != browser {
		t.Errorf("the browser was %v and is %v", browser, now)
	}

	// A keeper that hangs does not keep its browser from being stopped.
	_, keeper = processes(t, user)
	bptest.Check(t, syscall.Kill(keeper.PID, syscall.SIGSTOP))
	user.Run("stop", "--timeout", "2m")
	if browser.Alive() || keeper.Alive() {
		t.Errorf("after the stop, the browser lives: %v; the keeper: %v", browser.Alive(), keeper.Alive())
	}
}

func TestKeepAliveBringsAKeeperBack(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "keep_alive": true}}}`)
	user.Run("start", "work")
	browser, keeper := processes(t, user)
	serve := user.Command("serve")
	bptest.Check(t, serve.Start())
	defer func() { _, _ = serve.Process.Kill(), serve.Wait() }()
	keeper.Kill()
	awaitEnd(t, "the keeper", keeper)
	browsertest.Eventually(t, "the port", func() bool {
		_, err := port(user).Version(t.Context())
		return err == nil
	})
	if now, _ := processes(t, user); now != browser {
		t.Errorf("the browser was %v and is %v", browser, now)
	}
}

func TestABrowserThatRelaunchesComesBackAndOneThatQuitsDoesNot(t *testing.T) {
	t.Parallel()
	user, site := bptest.New(t, oneProfile).With("DISPLAY="+browsertest.Display(t)), newSite(t)
	user.Run("switch", "work")
	browsertest.Open(t, port(user), site+"/login?user=ada")
	_, keeper := processes(t, user)
	choose := func(menuItem string) {
		dialRaw(t, port(user), "/cdp").send(`{"id":1,"method":"Target.createTarget","params":{"url":"chrome://%s"}}`, menuItem)
	}
	choose("restart")
	awaitEnd(t, "the first keeper", keeper)
	wantSignedIn(t, port(user), site, "ada")

	_, keeper = processes(t, user)
	tabs, err := port(user).Tabs(t.Context())
	bptest.Check(t, err)
	for _, tab := range tabs {
		bptest.Check(t, port(user).CloseTabs(t.Context(), tab.ID))
	}
	if keeper.Wait(t.Context(), 2*time.Second) {
		t.Fatal("closing the last window ended the browser")
	}
	browsertest.Open(t, port(user), site)
	choose("quit")
	awaitEnd(t, "the second keeper", keeper)
	if state := stateOf(user, "work"); state != switchboard.Stopped {
		t.Errorf("it is %s", state)
	}
}

func TestABrowserStartedByHandIsUsedWithANotice(t *testing.T) {
	t.Parallel()
	user, site := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "data_dir": "by-hand"}}}`), newSite(t)
	byHand := browsertest.Start(t, browsertest.Options{Port: user.Port("PORT"), DataDir: filepath.Join(user.Dir, "by-hand")})
	user.Expect(0, "open to every user", "switch", "work")
	user.Expect(0, "open to every user", "open", site)
	bptest.WantText(t, user.Run("eval", "document.title"), "the site")
	_, keeper := processes(t, user)
	byHand.Stop()
	awaitEnd(t, "the keeper", keeper)
}

func TestALaunchThatLosesItsPipeNamesTheWayOut(t *testing.T) {
	t.Parallel()
	const config = `{"profiles": {"work": {"port": $PORT, "binary": "./drops", "user_agent": "x"%s}}}`
	user := bptest.New(t, fmt.Sprintf(config, ""))
	user.Script("drops", `exec chromium "$@" 3>&- 4>&-`)
	user.Expect(1, `"private": false`, "start", "work")
	user.WriteConfig(fmt.Sprintf(config, `, "private": false`))
	user.Run("start", "work")
}

func TestIdleStopWaitsForClientsAndNotForLooks(t *testing.T) {
	t.Parallel()
	const config = `{"profiles": {"work": {"port": $PORT%s}}}`
	user, site := bptest.New(t, fmt.Sprintf(config, "")), newSite(t)
	user.Run("switch", "work")
	browser, keeper := processes(t, user)
	client := dialRaw(t, port(user), "/devtools/page/"+browsertest.Open(t, port(user), site+"/login?user=ada"))
	user.WriteConfig(fmt.Sprintf(config, `, "idle_stop": "1s"`))
	if browser.Wait(t.Context(), 3*time.Second) {
		t.Fatal("it stopped under a client")
	}
	bptest.Check(t, client.Close())
	browsertest.Eventually(t, "the stop", func() bool {
		user.Try("tabs")
		user.Try("clients")
		return stateOf(user, "work") == switchboard.Stopped
	})
	awaitEnd(t, "the keeper", keeper)
	user.WriteConfig(fmt.Sprintf(config, ""))
	user.Run("start")
	wantSignedIn(t, port(user), site, "ada")
}

// countingService is a hosted browser that has only a WebSocket address. It counts those that are open, and all that it has had.
func countingService(t *testing.T, browser *devtools.Endpoint) (address string, open, dialed *atomic.Int32) {
	open, dialed = new(atomic.Int32), new(atomic.Int32)
	socket, err := browser.BrowserSocketURL(t.Context())
	bptest.Check(t, err)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !relay.IsUpgrade(r) || r.FormValue("token") != "secret" {
			http.NotFound(w, r)
			return
		}
		dialed.Add(1)
		open.Add(1)
		defer open.Add(-1)
		if farewell, err := relay.Splice(t.Context(), w, r, browser, socket, relay.Destination{}, func() {}); err == nil {
			farewell()
		}
	}))
	t.Cleanup(service.Close)
	return strings.Replace(service.URL, "http", "ws", 1) + "/?token=secret", open, dialed
}

func TestAWebSocketURLServesEveryCommandOverOneConnection(t *testing.T) {
	t.Parallel()
	address, open, dialed := countingService(t, browsertest.Start(t, browsertest.Options{}).Endpoint)
	const config = `{"profiles": {"hosted": {"url": %q%s}}}`
	user, site := bptest.New(t, fmt.Sprintf(config, address, "")), newSite(t)
	wantDials := func(when string, count int32) {
		t.Helper()
		if dialed.Load() != count {
			t.Errorf("%s: %d connections were made, want %d", when, dialed.Load(), count)
		}
	}
	for _, look := range [][]string{{"switch", "hosted"}, {"list"}, {"status"}, {"tabs", "--all"}, {"clients"}} {
		user.Run(look...)
	}
	relayed, err := devtools.Parse(user.Run("cdp-url"))
	bptest.Check(t, err)
	wantDials("after looking", 0)

	user.Run("open", site+"/login?user=ada")
	user.Run("open", site)
	user.Run("fill", "input", "typed")
	bptest.WantText(t, user.Run("snapshot"), "typed")
	bptest.WantText(t, user.Run("tabs"), "the site")
	bptest.WantText(t, user.Run("version"), "Chrome/")
	user.Run("screenshot", "picture.png")
	user.Run("state", "save", "logins.age")
	wantDials("after bp's own commands", 1)
	tool := dialRaw(t, relayed, "/cdp")
	wantDials("with another tool", 2)
	bptest.Check(t, tool.Close())

	user.WriteConfig(fmt.Sprintf(config, address, `, "idle_stop": "1s"`))
	browsertest.Eventually(t, "the idle connection to close", func() bool { return open.Load() == 0 })
	user.WriteConfig(fmt.Sprintf(config, address, ""))
	bptest.WantText(t, user.Run("tabs"), "the site")
	user.Run("stop")
	browsertest.Eventually(t, "the stop to close it", func() bool { return open.Load() == 0 })
}

func TestAStopNamesTheDownloadThatItCutsOff(t *testing.T) {
	t.Parallel()
	endless := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
		w.Header().Set("Content-Type", "text/csv")
		fmt.Fprint(w, strings.Repeat("a,b\n", 10_000))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	t.Cleanup(endless.Close)
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "download_dir": "downloads"}}}`)
	user.Run("switch", "work")
	_, err := port(user).OpenTab(t.Context(), endless.URL)
	bptest.Check(t, err)
	browsertest.Eventually(t, "the download", func() bool {
		begun, _ := filepath.Glob(filepath.Join(user.Dir, "downloads", "*.crdownload"))
		return len(begun) > 0
	})
	user.Expect(0, `unfinished downloads of "work": $HOME_DIR/downloads/`, "stop")
}
