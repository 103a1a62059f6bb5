package switchboard_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/launcher/process"
	"bp/switchboard"
)

// statusOf looks again if a busy machine used up the two seconds that a look may take.
func statusOf(user *bptest.User, name string) (status switchboard.Status) {
	browsertest.Await(func() bool {
		status = bptest.JSON[switchboard.Status](user, "status", name)
		return !strings.Contains(status.Error, "in time") && !strings.Contains(status.Error, "another program")
	})
	return status
}

func serveNothingOn(t *testing.T, port int) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		t.Fatal(err)
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.NotFoundHandler()}}
	server.Start()
	t.Cleanup(server.Close)
}

// launches returns the command line of each launch through a recordingBrowser.
func launches(user *bptest.User) []string {
	log, _ := os.ReadFile(filepath.Join(user.Dir, "launches"))
	return strings.Split(strings.TrimSpace(string(log)), "\n")
}

const recordingBrowser = `case "$*" in --version) ;; *) echo "$*" >>$HOME_DIR/launches;; esac; exec chromium "$@"`

func TestL3_EveryRouteLaunchesAlike(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "binary": "./browser", "data_dir": "data", "args": ["--lang=de", "--disable-features=Mine"]}}}`)
	user.Script("browser", recordingBrowser)
	routes := [][]string{{"switch", "work"}, {"start"}, {"restart"}, {"open-tab", "about:blank"}, {"cdp-url", "--start"}}
	for _, route := range routes {
		user.Run(route...)
		user.Run("stop")
	}
	lines := launches(user)
	if len(lines) != len(routes) || strings.Join(lines[1:], "") != strings.Repeat(lines[0], len(routes)-1) {
		t.Fatalf("the launches differ:\n%s", strings.Join(lines, "\n"))
	}
	for _, want := range []string{"--user-data-dir=" + user.Dir + "/data ", "--lang=de", ",Mine"} {
		if !strings.Contains(lines[0], want) || strings.Count(lines[0], "--disable-features=") != 1 {
			t.Errorf("want %q and one list of features in %s", want, lines[0])
		}
	}
}

func TestL4_SixAtOnceGiveOneBrowser(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "binary": "./browser"}}}`)
	user.Script("browser", recordingBrowser)
	var callers sync.WaitGroup
	for range 6 {
		callers.Go(func() {
			if result := user.Try("switch", "work"); result.Code != 0 || result.Stdout != user.Expand("http://127.0.0.1:$PORT\n") {
				t.Errorf("got %+v", result)
			}
		})
	}
	callers.Wait()
	if lines := launches(user); len(lines) != 1 {
		t.Errorf("%d launches", len(lines))
	}
}

func TestL4_L5_SomeoneElsesBrowser(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "data_dir": "data"}, "mine": {"port": $PORT3}}}`)
	theirs := browsertest.Start(t, browsertest.Options{DataDir: user.Dir + "/data", Port: user.Port("PORT2")})
	user.Expect(1, fmt.Sprintf("is in use by chromium (pid %d)", theirs.PID), "switch", "work")
	if state := statusOf(user, "work").State; state != switchboard.Stopped {
		t.Errorf("state %s", state)
	}
	if _, err := os.Lstat(user.Dir + "/data/SingletonLock"); err != nil {
		t.Errorf("the live lock is gone: %v", err)
	}

	// On the profile's own port it is used, and never stopped.
	user.WriteConfig(`{"profiles": {"work": {"port": $PORT2, "data_dir": "data"}, "mine": {"port": $PORT3}}}`)
	user.Run("switch", "work")
	if status := statusOf(user, "work"); status.State != switchboard.Running || status.StartedByBP || status.PID != theirs.PID || !status.Headless {
		t.Errorf("got %+v", status)
	}
	user.Expect(1, "bp did not start", "stop")
	user.Expect(1, "bp did not start", "restart")
	user.Run("start", "mine")
	if stopped := user.Run("stop", "--all", "--json"); stopped != `{"stopped":["mine"]}` || !theirs.Running() {
		t.Errorf("stopped %s", stopped)
	}
}

func TestL5_LocksLeftBehind(t *testing.T) {
	t.Parallel()
	site, user := newLoginSite(t), bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`)
	browser := user.Start("work")
	site.visit(t, browser.Endpoint, "-", "ada")
	user.Run("stop", "work")
	lock := user.Dir + "/profiles/work/SingletonLock"
	plant := func(target string) {
		_ = os.Remove(lock)
		if err := os.Symlink(target, lock); err != nil {
			t.Fatal(err)
		}
	}
	plant("otherhost-4242")
	user.Expect(1, `pid 4242 on the host "otherhost". If no browser runs on it there (a replaced container leaves such a lock), delete `+lock, "start", "work")
	host, _ := os.Hostname()
	plant(fmt.Sprintf("%s-%d", host, browser.Instance.Process.PID))
	site.visit(t, user.Start("work").Endpoint, "ada", "")
}

func TestL6_TheEverydayFolderIsRefused(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"defaults": {"binary": "./browser"}, "profiles": {"direct": {"port": $PORT, "data_dir": "~/.config/google-chrome"}, "linked": {"port": $PORT2, "data_dir": "link"}}}`)
	user = user.With("HOME="+user.Dir, "XDG_CONFIG_HOME=")
	user.Script("browser", `touch $HOME_DIR/ran; echo Google Chrome 140.0.0.0; exec sleep 100`)
	everyday := user.Dir + "/.config/google-chrome"
	if os.MkdirAll(everyday, 0o700) != nil || os.Symlink(everyday, user.Dir+"/link") != nil {
		t.Fatal("cannot set up the folders")
	}
	for _, choice := range []string{"direct", "linked", "./link"} {
		user.Expect(2, "refuse debugging there", "start", choice)
	}
	if entries, _ := os.ReadDir(everyday); len(entries) > 0 {
		t.Errorf("the folder now holds %v", entries)
	}
	if _, err := os.Stat(user.Dir + "/ran"); err == nil {
		t.Error("the browser was run")
	}
}

func TestL7_AnythingForeignIsLeftAlone(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"browser": {"port": $PORT}, "server": {"port": $PORT2}}}`)
	user.Run("switch", "browser") // leaves a record that must not vouch for the next one
	id, _ := process.Identify(statusOf(user, "browser").PID)
	id.Kill()
	browsertest.Eventually(t, "the crash", func() bool { return statusOf(user, "browser").State == switchboard.Stopped })
	other := browsertest.Start(t, browsertest.Options{Port: user.Port("PORT")})
	serveNothingOn(t, user.Port("PORT2"))

	for name, holder := range map[string]int{"browser": other.PID, "server": os.Getpid()} {
		if status := statusOf(user, name); status.State != switchboard.Foreign || status.Endpoint != "" || status.PID != 0 {
			t.Errorf("got %+v", status)
		}
		for _, args := range [][]string{{"start"}, {"stop"}, {"restart"}, {"tabs"}, {"cdp-url"}, {"open-tab", "about:blank"}} {
			result := user.Expect(3, fmt.Sprintf("(pid %d), which is not this profile's browser", holder), append(args, "-p", name)...)
			if result.Stdout != "" || !strings.Contains(result.Stderr, " is free") {
				t.Errorf("got %+v", result)
			}
		}
	}
	user.Run("stop", "--all")
	if !other.Running() || strings.Contains(tabURLs(t, other.Endpoint), " ") {
		t.Error("the other browser was touched")
	}
}

func TestL8_ConfinedBrowsers(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"snap": {"port": $PORT, "binary": "./snap/bin/chromium"},
		"hidden": {"port": $PORT2, "binary": "./snap/bin/chromium", "data_dir": ".hidden/data"}, "flatpak": {"port": $PORT3}}}`)
	user = user.With("HOME=" + user.Dir)
	user.Script("snap/bin/chromium", `case "$*" in *"--user-data-dir=$HOME/snap/chromium/"*|--version) exec chromium "$@";; esac
		echo "Failed to create SingletonLock: Permission denied (13)" >&2; exit 21`)
	user.Run("start", "snap")
	if said := user.Expect(1, "Permission denied (13)", "start", "hidden").Stderr; !strings.Contains(said, "confinement") {
		t.Errorf("got %s", said)
	}

	user.Script(".local/share/flatpak/exports/bin/org.chromium.Chromium", "PATH='"+os.Getenv("PATH")+"'; "+recordingBrowser)
	user.With("PATH=/nowhere").Run("start", "flatpak")
	if line := launches(user)[0]; !strings.Contains(line, "--user-data-dir="+user.Dir+"/.var/app/org.chromium.Chromium/") {
		t.Errorf("got %s", line)
	}
}

func TestAFailedLaunchSaysWhy(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"launch_timeout": 5, "defaults": {"user_agent": "x"}, "profiles": {"exits": {"port": $PORT, "binary": "./exits"}, "hangs": {"port": $PORT2, "binary": "./hangs"},
		"missing": {"port": $PORT3, "binary": "./missing"}, "cluttered": {"port": $PORT4, "data_dir": "."}}}`)
	user.Script("exits", `printf 'libnss3.so: cannot open \033[2J\n' >&2; exit 127`)
	user.Script("hangs", `echo $$ >$HOME_DIR/pid; echo 'waiting for a licence'; exec sleep 100`)
	user.Expect(1, `libnss3.so: cannot open \x1b[2J`, "start", "exits")
	user.Expect(2, "cannot be run", "start", "missing")
	user.Expect(2, "holds other files", "start", "cluttered")
	user.Expect(1, "needs a display", "start", "--headed", "exits")
	user.Expect(1, "waiting for a licence", "start", "hangs")
	var pid int
	text, _ := os.ReadFile(user.Dir + "/pid")
	if _, err := fmt.Sscan(string(text), &pid); err != nil {
		t.Fatal(err)
	}
	if _, alive := process.Identify(pid); alive {
		t.Error("the hung launch was left running")
	}
}

// Others may be using a browser as soon as it answers. This one hides its
// announcement, so the launch is slower to see it than they are.
func TestAnInterruptedLaunchEndsOnlyABrowserThatIsNotUpYet(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"defaults": {"user_agent": "x"}, "profiles": {"up": {"port": $PORT, "binary": "./quiet"}, "hangs": {"port": $PORT2, "binary": "./hangs"}}}`)
	user.Script("quiet", `exec chromium "$@" 2>/dev/null`)
	user.Script("hangs", `echo $$ >$HOME_DIR/pid; exec sleep 100`)
	board := user.Board()
	interrupt := func(name string, ready func() bool) error {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		result := make(chan error)
		go func() {
			_, err := board.Start(ctx, board.Config.Find(name), switchboard.AsConfigured)
			result <- err
		}()
		browsertest.Eventually(t, "the launch", ready)
		cancel()
		return <-result
	}
	state := func() switchboard.State { return board.Status(t.Context(), board.Config.Find("up")).State }
	if err := interrupt("up", func() bool { return state() == switchboard.Running }); err != nil || state() != switchboard.Running {
		t.Errorf("the browser is %s, after %v", state(), err)
	}
	var pid int
	err := interrupt("hangs", func() bool {
		text, _ := os.ReadFile(user.Dir + "/pid")
		_, err := fmt.Sscanln(string(text), &pid)
		return err == nil
	})
	if _, alive := process.Identify(pid); alive || !errors.Is(err, context.Canceled) {
		t.Errorf("alive: %v, after %v", alive, err)
	}
}

func TestAWrapperThatOutlivesItsBrowserIsWaitedFor(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"defaults": {"user_agent": "x"}, "profiles": {"a": {"port": $PORT, "binary": "./lingers"}}}`)
	user.Script("lingers", `chromium "$@"; [ -e $HOME_DIR/once ] || { touch $HOME_DIR/once; sleep 1; }`)
	user.Run("start", "a")
	browser, _ := process.Identify(statusOf(user, "a").PID)
	browser.Interrupt()
	browsertest.Eventually(t, "the browser's end", func() bool { return !browser.Alive() })
	user.Expect(0, "started", "start", "a")
}

func TestABrowserThatOutlivesItsWrapperIsFollowed(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"defaults": {"user_agent": "x"}, "profiles": {"a": {"port": $PORT, "binary": "./killed"}, "b": {"port": $PORT2, "binary": "./hopeless"}}}`)
	user.Script("killed", `(sleep 0.3; chromium "$@"; true) & kill -s KILL $$`)
	user.Script("hopeless", `(sleep 0.3; echo no such library >&2; true) & exit 0`)
	user.Expect(0, "started", "start", "a")
	user.Expect(0, "Stopped a", "stop", "a")
	user.Expect(1, "exited at once. It said:\n  no such library", "start", "b")
}

func TestL9_ChangedOptionsAreToldOrRefused(t *testing.T) {
	t.Parallel()
	const original = `{"profiles": {"work": {"port": $PORT}}}`
	user := bptest.New(t, original)
	user.Run("switch", "work")
	pid := statusOf(user, "work").PID
	user.Expect(1, "bp restart --headed work", "start", "--headed")
	user.Expect(1, "needs a display", "restart", "--headed")

	user.WriteConfig(`{"profiles": {"work": {"port": $PORT2, "args": ["--lang=de"], "headless": false}}}`)
	for _, command := range []string{"start", "tabs", "status"} {
		browsertest.Eventually(t, "the notice of bp "+command, func() bool { // status gives a busy browser only two seconds
			result := user.Try(command)
			return result.Code == 0 && strings.Contains(result.Stderr, "(args, port, headless); `bp restart work`")
		})
	}
	// Another folder is another user, so a notice would not do.
	user.WriteConfig(`{"profiles": {"work": {"port": $PORT, "data_dir": "elsewhere"}}}`)
	user.Expect(3, "bp restart work", "tabs")

	user.WriteConfig(original)
	if said := user.Try("start", "--headless").Stderr; said != "work is running.\n" || statusOf(user, "work").PID != pid {
		t.Errorf("unchanged options gave %q", said)
	}
	user.WriteConfig(`{"profiles": {}}`)
	user.Expect(0, "Stopped work", "stop", "--all")
}

func TestL10_NoPipeStaysOpen(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`)
	extra, handedDown, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd := user.Command("start", "work")
	cmd.ExtraFiles = []*os.File{nil, nil, nil, nil, nil, nil, nil, nil, nil, handedDown}
	if said, err := cmd.CombinedOutput(); err != nil { // returns only once its pipes have closed
		t.Fatalf("%v: %s", err, said)
	}
	_ = handedDown.Close()
	_ = extra.SetReadDeadline(time.Now().Add(browsertest.Patience))
	if _, err := io.ReadAll(extra); err != nil || statusOf(user, "work").State != switchboard.Running {
		t.Errorf("the extra pipe stayed open, or the browser did not: %v", err)
	}
}

func TestALostRecordIsRebuilt(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "binary": "./quiet"}}}`)
	user.Script("quiet", `chromium "$@" 2>/dev/null`) // hides both the announcement and the pid
	user.Run("switch", "work")
	pid := statusOf(user, "work").PID
	if err := os.WriteFile(user.Dir+"/state/browsers/work/launch.json", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if status := statusOf(user, "work"); !status.StartedByBP || status.PID != pid {
		t.Errorf("got %+v, want pid %d", status, pid)
	}
	user.Expect(0, "Stopped work", "stop")
}

func TestAPathIsAProfile(t *testing.T) {
	t.Parallel()
	browsertest.HoldChosenPorts(t)
	user := bptest.New(t, "")
	user.Expect(0, user.Paths.File, "list")
	user.Expect(3, "is stopped", "tabs", "-p", "./app")
	endpoint := user.Run("start", "./app")
	user.Run("stop", "-p", user.Dir+"/app")
	remembered := filepath.Join(user.Board().StateDir(user.Profile(user.Dir+"/app")), "port")
	if port, _ := os.ReadFile(remembered); "http://127.0.0.1:"+string(port) != endpoint {
		t.Errorf("it ran at %s, and remembers %q", endpoint, port)
	}
	// Any program may take that port meanwhile, but none takes the test's own.
	if err := os.WriteFile(remembered, []byte(user.Expand("$PORT")), 0o600); err != nil {
		t.Fatal(err)
	}
	if again := user.With("BP_PROFILE=./app/").Run("cdp-url", "--start"); again != user.Expand("http://127.0.0.1:$PORT") {
		t.Errorf("the port moved to %s", again)
	}
	browsertest.Eventually(t, "its row", func() bool { return strings.Contains(user.Run("list"), user.Dir+"/app  running") })

	user.Run("stop", "./app")
	serveNothingOn(t, user.Port("PORT"))
	if status := statusOf(user, "./app"); status.State != switchboard.Stopped || status.Endpoint != "" {
		t.Errorf("with its port taken: %+v", status.Summary)
	}
	if moved := user.Run("restart", "./app"); moved == user.Expand("http://127.0.0.1:$PORT") {
		t.Errorf("it is said to run on the taken port, %s", moved)
	}
	if _, err := os.Stat(user.Paths.File); err == nil {
		t.Error("a config was written")
	}
}

func TestTheFirstProfileMakesItself(t *testing.T) {
	t.Parallel()
	browsertest.HoldChosenPorts(t)
	user := bptest.New(t, `{"defaults": {"binary": "/bin/false"}}`)
	user.Expect(3, "bp switch -c work", "tabs")
	user.Expect(1, `Adding the profile "default"`, "start")
	if listed := user.Run("list"); !strings.HasPrefix(listed, "* default ") {
		t.Errorf("got %s", listed)
	}
}
