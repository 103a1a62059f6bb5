package cli_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/launcher"
	"bp/switchboard/actionlog"
)

// notes is a text that several goroutines add lines to.
type notes struct {
	mu   sync.Mutex
	text strings.Builder
}

func (n *notes) add(line string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.text.WriteString(line + "\n")
}

func (n *notes) String() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.text.String()
}

// otherServer notes every connection and datagram that reaches its port.
func otherServer(t *testing.T) (port string, heard *notes) {
	port, heard = strconv.Itoa(browsertest.FreePort(t)), &notes{}
	streams, err := net.Listen("tcp", "127.0.0.1:"+port)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = streams.Close() })
	datagrams, err := net.ListenPacket("udp", "127.0.0.1:"+port)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = datagrams.Close() })
	go func() {
		for conn, err := streams.Accept(); err == nil; conn, err = streams.Accept() {
			heard.add("connection")
			go func() {
				defer func() { _ = conn.Close() }()
				first := make([]byte, 4096)
				count, _ := conn.Read(first)
				line, _, _ := strings.Cut(string(first[:count]), "\r\n")
				heard.add(strconv.Quote(line))
				fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 7\r\nConnection: close\r\n\r\nreached")
			}()
		}
	}()
	go func() {
		packet := make([]byte, 2000)
		for count, _, err := datagrams.ReadFrom(packet); err == nil; count, _, err = datagrams.ReadFrom(packet) {
			if heard.add("datagram"); strings.Contains(string(packet[:count]), "\x21\x12\xa4\x42") {
				heard.add("STUN")
			}
		}
	}()
	return port, heard
}

// allowedSite signs a visitor in at /login, and says who is there at /.
func allowedSite() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query, _ := url.QueryUnescape(r.URL.RawQuery)
		switch r.URL.Path {
		case "/redirect":
			http.Redirect(w, r, query, http.StatusFound)
		case "/script":
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, query)
		case "/login":
			http.SetCookie(w, &http.Cookie{Name: "user", Value: "ann", MaxAge: 3600})
			fallthrough
		default:
			fmt.Fprintf(w, "<!doctype html><title>%s</title><input id=name>", r.Header.Get("Cookie"))
		}
	})
}

type lending struct {
	*bptest.User
	t         *testing.T
	sitePort  string
	otherPort string
	heard     *notes
}

// newLending has the profile "lent". Every name under .test leads to loopback, and no other leads anywhere.
func newLending(t *testing.T, members string) *lending {
	site := httptest.NewServer(allowedSite())
	t.Cleanup(site.Close)
	l := &lending{t: t, sitePort: site.URL[strings.LastIndex(site.URL, ":")+1:]}
	l.otherPort, l.heard = otherServer(t)
	l.User = bptest.New(t, strings.ReplaceAll(`{"profiles": {"lent": {"port": $PORT, "headless": true, `+members+`
		"args": ["--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]}}}`, "SITE", l.sitePort)).With("BP_PROFILE=lent")
	if err := os.WriteFile(filepath.Join(l.Dir, "private.txt"), []byte("file content"), 0o600); err != nil {
		t.Fatal(err)
	}
	return l
}

func (l *lending) tryEveryRoute() string {
	l.t.Helper()
	said, err := browsertest.Node(l.t, "testdata/routes.js", strconv.Itoa(l.Port("PORT")), "http://localhost:"+l.sitePort, l.otherPort, "file://"+l.Dir+"/private.txt").CombinedOutput()
	if err != nil {
		l.t.Fatalf("%v\n%s", err, said)
	}
	return string(said)
}

func (l *lending) wantNoRoute() {
	l.t.Helper()
	said := l.tryEveryRoute()
	bptest.WantText(l.t, said, `page: Blocked by bp The profile "lent" does not allow 127.0.0.1:`+l.otherPort, "new context: Blocked by bp", "would set a proxy of its own", "opens no local file", "reads local files")
	if strings.Contains(said, "file content") || strings.Contains(said, "reached") || l.heard.String() != "" {
		l.t.Errorf("the other server heard:\n%s\nand the tool said:\n%s", l.heard, said)
	}
}

func TestAllowLeavesNoRoute(t *testing.T) {
	t.Parallel()
	l := newLending(t, `"keep": "state",`)
	app, other := "http://www.app.test:"+l.sitePort, "127.0.0.1:"+l.otherPort
	l.Run("open", "http://elsewhere.test:"+l.sitePort)
	l.Run("eval", `localStorage.kept = "yes"`)
	l.Run("open", app+"/login")

	t.Log("without allow, every route works")
	if said := l.tryEveryRoute(); strings.Count(said, "file content") != 3 {
		t.Errorf("the tool said:\n%s", said)
	}
	for route := range strings.FieldsSeq("/fetch /other-port /prefix /suffix /redirect /image /frame /socket /worker /shared-worker /service-worker /beacon /page /context /own-proxy STUN") {
		browsertest.Eventually(t, route, func() bool { return strings.Contains(l.heard.String(), route) })
	}

	t.Log("a browser that was started without it is refused")
	l.Run("set", "lent", "--allow", "App.test", "--allow", "localhost:"+l.sitePort)
	l.Expect(3, "`bp restart lent`", "open", app)
	l.Expect(3, "`bp restart lent`", "cdp-url")
	if tab, err := devtools.Local(l.Port("PORT")).OpenTab(t.Context(), "http://"+other); err == nil {
		t.Errorf("a tool opened %v", tab)
	}
	l.Run("restart", "lent")
	l.otherPort, l.heard = otherServer(t)
	other = "127.0.0.1:" + l.otherPort

	t.Log("with it, none does")
	l.Expect(0, `"user=ann"`, "open", app)
	l.wantNoRoute()
	remedy := "does not allow " + other + "; its owner can allow it with `bp set lent --allow app.test --allow localhost:" + l.sitePort + " --allow " + other + "`"
	l.Run("fill", "#name", "hunter2")
	awaitReport(t, l.User, l.Expect(1, "", "eval", `fetch("http://`+other+`/?hunter2")`), remedy)
	l.Expect(1, remedy, "open", "http://"+other)
	l.Expect(1, remedy, "open-tab", "http://"+other)
	l.Expect(1, remedy, "open", app+"/redirect?http://"+other)
	l.Expect(1, "opens no local file", "open", "./private.txt")
	l.Expect(1, "opens no local file", "open-tab", "chrome://version")

	t.Log("the log")
	entries := bptest.JSON[[]actionlog.Entry](l.User, "log", "-n", "0")
	for _, want := range []actionlog.Entry{
		{Client: "session ", Verb: "fill", Target: "#name", URL: app + "/", OK: true},
		{Client: "session ", Verb: "open", URL: app + "/redirect"},
		{Client: "cdp node[", Verb: actionlog.Connect, OK: true},
		{Client: "cdp node[", Verb: actionlog.Navigate, URL: "http://" + other + "/page", OK: true},
		{Client: "cdp node[", Verb: actionlog.Blocked, Target: "Target.createBrowserContext"},
		{Client: "browser", Verb: actionlog.Blocked, Target: "myapp.test:" + l.otherPort, URL: "http://myapp.test:" + l.otherPort + "/prefix"},
	} {
		if !slices.ContainsFunc(entries, func(e actionlog.Entry) bool {
			return e.Profile == "lent" && strings.HasPrefix(e.Client, want.Client) && e.Verb == want.Verb && e.Target == want.Target && e.URL == want.URL && e.OK == want.OK
		}) {
			t.Errorf("the log lacks %+v", want)
		}
	}
	if bptest.WantText(t, l.Run("log", "--all", "-n", "0"), "lent ", "fill #name"); t.Failed() {
		t.Log(l.Run("log", "-n", "0"))
	}
	wantFollowed(t, l.User)

	t.Log("a dead keeper opens nothing")
	l.Run("open", app)
	l.Run("eval", `void setInterval(() => fetch("http://`+other+`/").catch(() => fetch("/")).then(() => failedAt.push(Date.now())), 20, self.failedAt = [])`)
	status := bptest.JSON[struct {
		KeeperPID int `json:"keeper_pid"`
	}](l.User, "status")
	keeper, _ := os.FindProcess(status.KeeperPID)
	if err := keeper.Kill(); err != nil {
		t.Fatal(err)
	}
	browsertest.Eventually(t, "the keeper to end", func() bool { return launcher.PortIsFree(l.Port("PORT")) })
	time.Sleep(300 * time.Millisecond) // the page tries meanwhile
	l.Expect(1, "does not allow", "open", app+"/redirect?http://"+other)
	if l.heard.String() != "" {
		t.Errorf("the other server heard:\n%s", l.heard)
	}

	t.Log("the logins of other sites outlast the limit")
	l.Run("set", "lent", "--unset", "allow")
	l.Run("restart", "lent")
	l.Run("open", "http://elsewhere.test:"+l.sitePort)
	bptest.WantText(t, l.Run("eval", "localStorage.kept"), "yes")
}

func wantFollowed(t *testing.T, user *bptest.User) {
	follow := user.Command("log", "-f", "-n", "1", "--json")
	out, err := follow.StdoutPipe()
	if err == nil {
		err = follow.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(out)
	lines.Scan()
	user.Run("cookies")
	for lines.Scan() && !strings.Contains(lines.Text(), `"verb":"cookies"`) { //nolint:revive // the condition does the work
	}
	_ = follow.Process.Signal(os.Interrupt)
	if err := follow.Wait(); err != nil {
		t.Errorf("bp log -f: %v", err)
	}
}

func TestAllowIsRefusedWhereItCannotHold(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, "")
	for _, members := range []string{
		`"private": false`, `"host": "127.0.0.1"`, `"extensions": ["."]`, `"proxy": "socks4://127.0.0.1:1"`,
		`"args": ["--no-proxy-server"]`, `"args": ["-Proxy-Bypass-List=*"]`, `"args": ["--allow-file-access-from-files"]`,
	} {
		user.WriteConfig(`{"profiles": {"lent": {"port": $PORT, "allow": ["app.test"], ` + members + `}}}`)
		user.Expect(2, `"allow" cannot be`, "start", "lent")
	}
	user.WriteConfig(`{"profiles": {"lent": {"port": $PORT, "allow": ["app.test"], "data_dir": "$HOME_DIR/own"}}}`)
	user.Expect(2, `"allow" cannot be`, "login", "-p", "lent", "--plain", "app.test")
	browsertest.Start(t, browsertest.Options{Port: user.Port("PORT"), DataDir: filepath.Join(user.Dir, "own")})
	user.Expect(3, "did not start", "start", "lent")
	user.Expect(3, "did not start", "open", "-p", "lent", "about:blank")
}
