package cli_test

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/launcher/process"
	"bp/switchboard/liveview/liveviewtest"
	"bp/switchboard/signin/signintest"
)

// newSignInUser has the profiles "work", with the members, and "other". Their browsers reach nothing but loopback.
func newSignInUser(t *testing.T, members string) *bptest.User {
	t.Helper()
	args, _ := json.Marshal(signintest.NewGoogle(t).Args)
	config := fmt.Sprintf(`{"defaults": {"args": %s}, "profiles": {"work": {"port": $PORT, %s}, "other": {"port": $PORT2}}}`, args, members)
	return bptest.New(t, config).With("BP_PROFILE=work", "SSH_CONNECTION=")
}

func workBrowser(user *bptest.User) *devtools.Endpoint { return devtools.Local(user.Port("PORT")) }

// waitingBP is a command that runs until a person ends it.
type waitingBP struct {
	t      *testing.T
	cmd    *exec.Cmd
	stdin  io.Writer
	stdout *bufio.Reader
	stderr strings.Builder
}

func beginWaiting(t *testing.T, user *bptest.User, args ...string) *waitingBP {
	t.Helper()
	w := &waitingBP{t: t, cmd: user.Command(args...)}
	w.cmd.Stderr = &w.stderr
	w.stdin, _ = w.cmd.StdinPipe()
	stdout, _ := w.cmd.StdoutPipe()
	w.stdout = bufio.NewReader(stdout)
	if err := w.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(4*browsertest.Patience, func() { _ = w.cmd.Process.Kill() })
	t.Cleanup(func() { watchdog.Stop() })
	return w
}

func (w *waitingBP) line() string {
	w.t.Helper()
	line, err := w.stdout.ReadString('\n')
	if err != nil {
		_ = w.cmd.Wait()
		w.t.Fatalf("bp printed no line: %s", &w.stderr)
	}
	return strings.TrimSpace(line)
}

func (w *waitingBP) interrupt() { _ = w.cmd.Process.Signal(os.Interrupt) }

func (w *waitingBP) ends(code int, inStderr string) {
	w.t.Helper()
	_ = w.cmd.Wait()
	if got := w.cmd.ProcessState.ExitCode(); got != code || !strings.Contains(w.stderr.String(), inStderr) {
		w.t.Fatalf("want exit %d and %q, got exit %d and:\n%s", code, inStderr, got, &w.stderr)
	}
}

type browserFacts struct {
	PID      int
	Headless bool
	State    string
	DataDir  string `json:"data_dir"`
}

// crashBrowser kills every process of the profile's browser at once, so that none gets to write.
func crashBrowser(t *testing.T, user *bptest.User) {
	t.Helper()
	pid := bptest.JSON[browserFacts](user, "status").PID
	browser, alive := process.Identify(pid)
	if !alive {
		t.Fatal("no browser is running")
	}
	if said, err := exec.Command("sh", "-c", fmt.Sprintf("kill -s KILL -- -%d", pid)).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	browsertest.Eventually(t, "the browser's end", func() bool { return !browser.Alive() && bptest.JSON[browserFacts](user, "status").State == "stopped" })
}

// signInThroughView runs bp login, and has a person in another browser press Done too early, type the password and press Done again.
func signInThroughView(t *testing.T, user *bptest.User, own *devtools.Endpoint, loginPage, field, password, signedIn string, args ...string) *waitingBP {
	t.Helper()
	login := beginWaiting(t, user, append([]string{"login", "--port", "$PORT_VIEW"}, args...)...)
	person := liveviewtest.Open(t, own, login.line())
	tab := signintest.TabAt(t, workBrowser(user), loginPage)
	liveviewtest.Middle(t, workBrowser(user), tab, field)
	person.Click("#done")
	person.Sees("#toast", "still signed out")
	person.ClickRemote(workBrowser(user), tab, field)
	person.Type(password)
	person.Press("Enter", 0)
	liveviewtest.WaitFor(t, workBrowser(user), tab, signedIn)
	person.Click("#done")
	return login
}

// With no health member, nothing but bp's own flush stands between Done and the kill.
func TestS2_ALoginThroughTheViewSurvivesACrash(t *testing.T) {
	t.Parallel()
	site, user := signintest.NewSite(t), newSignInUser(t, "")
	own := browsertest.Start(t, browsertest.Options{})
	login := signInThroughView(t, user, own.Endpoint, site.Provider, "#password", signintest.Password, `document.title === "Home"`, site.App+"/home")
	login.ends(0, "not confirmed")
	crashBrowser(t, user)
	user.Run("start")
	site.ExpectLogin(t, workBrowser(user), true)

	if listed := user.Run("accounts"); !strings.Contains(listed, "localhost") || !strings.Contains(listed, "session") || strings.Contains(listed+user.Run("accounts", "--json"), signintest.Secret) {
		t.Errorf("accounts printed:\n%s", listed)
	}
}

func TestLoginThatIsLeftUndoneExits4(t *testing.T) {
	t.Parallel()
	site, user := signintest.NewSite(t), newSignInUser(t, "")
	login := beginWaiting(t, user.With("SSH_CONNECTION=192.0.2.1 50000 192.0.2.7 2222"), "login", "--port", "$PORT_VIEW", site.App+"/home")
	login.line()
	liveviewtest.Middle(t, workBrowser(user), signintest.TabAt(t, workBrowser(user), site.Provider), "#password")
	user.Expect(1, "--port", "view", "--port", "$PORT_VIEW")
	login.interrupt()
	login.ends(4, user.Expand("ssh -L $PORT_VIEW:127.0.0.1:$PORT_VIEW -N -p 2222 "))

	// The default is Google's page, which is the stand-in here.
	login = beginWaiting(t, user, "login", "--port", "$PORT_VIEW")
	login.line()
	signintest.TabAt(t, workBrowser(user), "https://accounts.google.com/")
	login.interrupt()
	login.ends(4, " --profile work` again")

	login = beginWaiting(t, user, "login", "--port", "$PORT_VIEW", "accounts.google.com/signin")
	login.line()
	liveviewtest.WaitFor(t, workBrowser(user), signintest.TabAt(t, workBrowser(user), "https://accounts.google.com/signin"), `document.title === "Signed in"`)
	login.interrupt()
	login.ends(0, "ada@example.com")

	user.Expect(1, "needs a display", "login", "--headed", site.App)
	user.Expect(2, "URL is empty", "login", "")
}

func TestS1_LoginInAWindowForASiteThatRefusesAutomation(t *testing.T) {
	t.Parallel()
	site, display := signintest.NewSite(t), browsertest.Display(t)
	user := newSignInUser(t, fmt.Sprintf(`"headless": true, "health": {"url": "%s/home"}`, site.App)).With("DISPLAY=" + display)
	site.Page("/strict", `<script>if (!navigator.webdriver && !/Headless/.test(navigator.userAgent)) location = "/login"</script>`)
	xdotool := func(args ...string) {
		cmd := exec.Command(browsertest.Program(t, "xdotool"), args...)
		cmd.Env = append(os.Environ(), "DISPLAY="+display)
		if said, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("xdotool: %v: %s", err, said)
		}
	}
	user.Run("start")
	login := beginWaiting(t, user, "login", "--headed", site.Provider+"/strict")
	tab := signintest.TabAt(t, workBrowser(user), site.Provider+"/login")

	browser, err := workBrowser(user).DialBrowser(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer browser.Close()
	var about struct{ TargetInfo struct{ Attached bool } }
	if err := browser.Call(t.Context(), "Target.getTargetInfo", map[string]string{"targetId": tab}, &about); err != nil || about.TargetInfo.Attached {
		t.Fatalf("a client is attached to the sign-in tab (%v)", err)
	}
	liveviewtest.WaitFor(t, workBrowser(user), tab, `location.pathname === "/login" && document.readyState === "complete"`)
	browsertest.Eventually(t, "the field to take the keyboard", func() bool {
		xdotool("mousemove", "400", "500")
		return browsertest.Eval[bool](t, workBrowser(user), tab, `document.hasFocus() && document.activeElement.id === "password"`)
	})
	xdotool("type", signintest.Password+"\n")
	liveviewtest.WaitFor(t, workBrowser(user), tab, `document.title === "Home"`)
	fmt.Fprintln(login.stdin)
	login.ends(0, "work is signed in")

	if !bptest.JSON[browserFacts](user, "status").Headless {
		t.Error("the browser is not back in its configured mode")
	}
	site.ExpectLogin(t, workBrowser(user), true)

	// A stopped profile gets a window unasked, and closing the tab ends the login.
	user.Run("stop")
	site.Page("/again", `<title>again</title>`)
	site.Revoked.Store(true)
	login = beginWaiting(t, user, "login", site.App+"/again")
	if err := workBrowser(user).CloseTabs(t.Context(), signintest.TabAt(t, workBrowser(user), site.App+"/again")); err != nil {
		t.Log(err) // the restart may cut the wait short
	}
	login.ends(4, "in the window of work")
}

func readLines(path string) []string {
	text, _ := os.ReadFile(path)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

func TestHealthCommand(t *testing.T) {
	t.Parallel()
	site, user := signintest.NewSite(t), newSignInUser(t, "")
	page, log := site.App+"/home", filepath.Join(user.Dir, "log.jsonl")
	user.Expect(2, `"health" member`, "health")
	user.Expect(2, "--expect is empty", "health", page, "--expect", "")
	signedOut := user.Expect(4, "`bp login "+page+" --profile work`", "health", page, "--json", "--log", log)
	var fields map[string]any
	if err := json.Unmarshal([]byte(signedOut.Stdout), &fields); err != nil || fields["time"] == nil || fields["profile"] != "work" || fields["url"] != page ||
		fields["final_url"] != site.Provider+"/login" || fields["ok"] != false || fields["reason"] == "" || signedOut.Stdout != readLines(log)[0]+"\n" {
		t.Errorf("printed %s and logged %v", signedOut.Stdout, readLines(log))
	}
	user.Expect(4, "`bp login '"+page+"?a=1&b=2' --profile work`", "health", page+"?a=1&b=2")
	site.SignIn(t, workBrowser(user))
	user.Run("health", page, "--expect", "Welcome")

	site.Down.Store(true)
	user.Expect(1, "503", "health", page)
	repeating := beginWaiting(t, user, "health", page, "--every", "1s", "--on-failure", "cat >>alerts")
	repeating.line()
	repeating.line()
	repeating.interrupt()
	repeating.ends(0, "")
	if alerts := readLines(filepath.Join(user.Dir, "alerts")); len(alerts) != 1 || !strings.Contains(alerts[0], `"status":"failed"`) {
		t.Errorf("alerts: %v", alerts)
	}
}

func TestServeRepeatsTheHealthCheck(t *testing.T) {
	t.Parallel()
	site := signintest.NewSite(t)
	// Nothing listens for "clock", whose failed checks show that others have come due.
	user := bptest.New(t, fmt.Sprintf(`{"profiles": {
		"work": {"port": $PORT, "health": {"url": "%s/home", "every": "1s", "on_failure": "echo $BP_HEALTH_STATUS >>$HOME_DIR/alerts"}},
		"clock": {"host": "127.0.0.1", "port": $PORT2, "health": {"url": "%[1]s/home", "every": "1s"}}}}`, site.App)).With("BP_PROFILE=work")
	checksOf := func(name string) []string {
		return readLines(filepath.Join(user.Paths.State, "browsers", name, "health.jsonl"))
	}
	serve := beginWaiting(t, user, "serve")
	browsertest.Eventually(t, "an alert", func() bool { return len(readLines(filepath.Join(user.Dir, "alerts"))) == 1 })
	site.SignIn(t, workBrowser(user))
	browsertest.Eventually(t, "a good result", func() bool { return strings.Contains(strings.Join(checksOf("work"), ""), `"ok":true`) })

	user.Run("stop")
	stoppedAt := len(checksOf("clock"))
	browsertest.Eventually(t, "checks to come due", func() bool { return len(checksOf("clock")) > stoppedAt+2 })
	if state := bptest.JSON[browserFacts](user, "status").State; state != "stopped" {
		t.Errorf("after bp stop, the profile is %s", state)
	}
	serve.interrupt()
	serve.ends(0, "health of work: signed in")
	if alerts := readLines(filepath.Join(user.Dir, "alerts")); len(alerts) != 1 {
		t.Errorf("stopping on purpose raised an alert: %v", alerts)
	}
}

// The switchboard holds a proxy's password, and health and the live view watch for password boxes too.
func TestSignInBehindAProxyWithAPassword(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("me:pw")):
			w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.Method == http.MethodConnect:
			w.WriteHeader(http.StatusBadGateway)
		default:
			fmt.Fprint(w, "<html><title>through</title>")
		}
	}))
	t.Cleanup(proxy.Close)
	user := bptest.New(t, fmt.Sprintf(`{"profiles": {"work": {"port": $PORT, "proxy": "http://me:pw@%s"}}}`, proxy.Listener.Addr())).With("BP_PROFILE=work")
	user.Run("health", "http://app.test/", "--expect", "through")

	user.Run("restart") // forgets the password
	login := beginWaiting(t, user, "login", "--port", "$PORT_VIEW", "http://app.test/")
	login.line()
	liveviewtest.WaitFor(t, workBrowser(user), signintest.TabAt(t, workBrowser(user), "http://app.test/"), `document.title === "through"`)
	login.interrupt()
	login.ends(0, "")
}

func TestAPublicHealthPageConfirmsNoLogin(t *testing.T) {
	t.Parallel()
	site := signintest.NewSite(t)
	user := newSignInUser(t, `"health": {"url": "`+site.App+`/whoami"}`)
	login := beginWaiting(t, user, "login")
	login.line()
	signintest.TabAt(t, workBrowser(user), site.App)
	login.interrupt()
	login.ends(0, "not confirmed: a visitor with no login passes")
}
