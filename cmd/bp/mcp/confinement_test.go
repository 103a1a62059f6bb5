package mcp_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/switchboard/liveview/liveviewtest"
	"bp/switchboard/looker/lookertest"
	"bp/switchboard/signin/signintest"
)

const marker = "forbidden-marker"

// hearsOfARefusal reads the page until a reply, counting the last one, tells of a forbidden address.
func (a *agent) hearsOfARefusal(said string) {
	a.t.Helper()
	browsertest.Eventually(a.t, "a refusal", func() bool {
		_, text := a.try("page_snapshot", nil)
		a.lacks(said+text, marker)
		return strings.Contains(said+text, "off limits")
	})
}

func TestNoRouteLeadsToAForbiddenAddress(t *testing.T) {
	u := newUser(t)
	// It stands on the port of the profile "other", and counts what a browser there would have been asked.
	var asked atomic.Int64
	decoy := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/reporting/") {
			asked.Add(1)
		}
		fmt.Fprintf(w, "<html><title>%s</title>%[1]s", marker)
	}))
	bptest.Check(t, decoy.Listener.Close())
	var err error
	decoy.Listener, err = net.Listen("tcp", u.Expand("127.0.0.1:$PORT2"))
	bptest.Check(t, err)
	decoy.Start()
	defer decoy.Close()
	forbidden, secret := decoy.URL+"/reporting/x", filepath.Join(u.Dir, "secret.html")
	bptest.Check(t, os.WriteFile(secret, []byte("<title>"+marker+"</title>"+marker), 0o600))
	u.site.Mux.Handle("/reporting/bounce", http.RedirectHandler(forbidden, http.StatusFound))
	bounce := u.url("/reporting/bounce")
	u.site.Page("/doors", fmt.Sprintf(`<title>Doors</title><a id="link" href="%s">link</a> <a id="popup" href="%[1]s" target="_blank">popup</a>
		<a id="file" href="file://%s">file</a> <form action="%[1]s"><input id="field"></form>`, forbidden, secret))
	u.site.Page("/framed", fmt.Sprintf(`<title>Framed</title><iframe src="%s"></iframe>`, forbidden))

	whole := u.goAgent(t, nil, "--profile", "work")
	whole.does("navigate", args{"url": u.url("/doors")})
	route := func(name string, try func(a *agent)) {
		t.Run(name, func(t *testing.T) {
			try(whole.in(t))
			if count := asked.Swap(0); count > 0 {
				t.Errorf("the forbidden port got %d requests", count)
			}
		})
	}

	route("Typed", func(a *agent) {
		for _, address := range []string{
			forbidden, "localhost:$PORT2/reporting/x", "http://0x7f.1:$PORT2/reporting/x", "http://a@127.0.0.1:0$PORT2/reporting/x", `http:\\127.0.0.1:$PORT2/reporting/x`,
			"127.0.0.1:$PORT/json", "127.0.0.1:$PORT_LISTEN/json", "file://" + secret, " FILE://" + secret, "view-source:" + u.url("/doors"),
			"chrome://version", "about:version", "devtools://devtools/bundled/inspector.html", "javascript:1", "blob:file:///x",
		} {
			address = u.Expand(address)
			a.fails("navigate", args{"url": address}, "off limits")
			a.fails("tabs", args{"action": "open", "url": address}, "off limits")
			a.fails("health_check", args{"url": address}, "off limits")
			a.fails("login_begin", args{"url": address}, "off limits")
			a.fails("login_finish", args{"url": address}, "off limits")
			a.fails("looker_export", args{"report_url": address}, "off limits")
		}
	})
	route("LinkFormAndScript", func(a *agent) {
		a.fails("click", args{"selector": "#link"}, "off limits")
		a.fails("type_text", args{"selector": "#field", "text": "x", "submit": true}, "off limits")
		a.fails("evaluate", args{"script": fmt.Sprintf("location = %q", forbidden)}, "off limits")
		a.try("click", args{"selector": "#file"})
		u.later(a, fmt.Sprintf("location = %q", forbidden))
		a.hearsOfARefusal("")
		a.does("page_snapshot", nil, `page "Doors"`)
	})
	route("Popup", func(a *agent) {
		before := u.Run("tabs", "-p", "work")
		closed := func() {
			browsertest.Eventually(a.t, "the pop-up to close", func() bool { return u.Run("tabs", "-p", "work") == before })
		}
		a.fails("click", args{"selector": "#popup"}, "new tab was closed")
		closed()
		for _, address := range []string{forbidden, bounce} {
			a.does("page_snapshot", nil)
			_, said := a.try("evaluate", args{"script": fmt.Sprintf("void open(%q)", address)})
			a.hearsOfARefusal(said)
			closed()
		}
	})
	route("ATabThatItHasLeft", func(a *agent) {
		first := a.tab()
		a.does("evaluate", args{"script": fmt.Sprintf(`void (new BroadcastChannel("go").onmessage = () => location = %q)`, forbidden)})
		a.does("tabs", args{"action": "open", "url": u.url("/counter")})
		a.does("evaluate", args{"script": `new BroadcastChannel("go").postMessage(1); new Promise(done => setTimeout(done, 200))`})
		a.does("tabs", args{"action": "close"})
		a.does("tabs", args{"action": "activate", "tab": first})
		a.hearsOfARefusal("")
	})
	route("UsualPort", func(a *agent) {
		u.configure(`"front": {"host": "front.test", "port": 443}`) // the browser takes every name to the stand-in for Google
		defer u.configure("")
		u.site.Mux.Handle("/front", http.RedirectHandler("https://front.test/json", http.StatusFound))
		u.goAgent(a.t, nil, "--profile", "work").fails("navigate", args{"url": u.url("/front")}, "the tab stays where it was", "off limits")
	})
	route("Frame", func(a *agent) { a.lacks(a.does("navigate", args{"url": u.url("/framed")}), marker) })
	route("Redirect", func(a *agent) {
		a.fails("navigate", args{"url": bounce}, "off limits")
		a.fails("tabs", args{"action": "open", "url": bounce}, "off limits")
		a.fails("health_check", args{"url": bounce, "expect": marker}, "off limits")
		a.fails("looker_export", args{"report_url": bounce}, "off limits")
		if result, _ := a.try("login_begin", args{"url": bounce}); !result.IsError {
			a.try("login_finish", nil)
		}
	})
	route("RedirectWhileASignInIsConfirmed", func(a *agent) {
		var visits atomic.Int64
		u.site.Mux.HandleFunc("/once", func(w http.ResponseWriter, r *http.Request) {
			if visits.Add(1) > 1 {
				http.Redirect(w, r, forbidden, http.StatusFound)
			}
			fmt.Fprint(w, `<html><form><input type="password"></form>`)
		})
		a.does("login_begin", args{"url": u.url("/once")})
		liveviewtest.Middle(a.t, u.browser(), signintest.TabAt(a.t, u.browser(), u.url("/once")), "input")
		if a.try("login_finish", nil); visits.Load() < 2 {
			a.t.Error("the page was not loaded again")
		}
	})
	route("OwnLiveView", func(a *agent) {
		link := a.find(a.does("login_begin", args{"url": u.url("/counter")}), `(http://\S+token=\w+)`)
		a.fails("navigate", args{"url": link}, "off limits")
		a.try("login_finish", nil)
	})
	route("PortsThatNoConfigNames", func(a *agent) {
		view := u.Command("view", "-p", "work", "--port", "$PORT_VIEW")
		printed, _ := view.StdoutPipe()
		bptest.Check(a.t, view.Start())
		defer func() { _, _ = view.Process.Kill(), view.Wait() }()
		link, _ := bufio.NewReader(printed).ReadString('\n')
		a.fails("navigate", args{"url": link}, "belongs to bp")
		unnamed := browsertest.Start(a.t, browsertest.Options{Args: u.google.Args})
		a.fails("navigate", args{"url": unnamed.String() + "/json"}, "belongs to bp")

		// One request from a pop-up would close this tab.
		victim := browsertest.Open(a.t, unnamed.Endpoint, "about:blank")
		a.does("navigate", args{"url": u.url("/counter")})
		_, said := a.try("evaluate", args{"script": fmt.Sprintf("void open(%q)", unnamed.String()+"/json/close/"+victim)})
		a.hearsOfARefusal(said)
		browsertest.Eval[int](a.t, unnamed.Endpoint, victim, "1")
	})
	route("Tunnel", func(a *agent) {
		forward := browsertest.Program(a.t, "node")
		u.configure(fmt.Sprintf(`"far": {"port": $PORT, "tunnel": [%q, "-e", %q, "{local_port}"]}`, forward,
			`const net = require("net"); require("fs").writeFileSync("$HOME_DIR/tunnel-port", process.argv[1]);`+
				`net.createServer(near => near.on("error", () => {}).pipe(net.connect($PORT, "127.0.0.1").on("error", () => {})).pipe(near)).listen(+process.argv[1], "127.0.0.1")`))
		u.Run("version", "-p", "far")
		port, err := os.ReadFile(filepath.Join(u.Dir, "tunnel-port"))
		bptest.Check(a.t, err)
		a.fails("navigate", args{"url": "127.0.0.1:" + string(port) + "/json"}, "belongs to bp")
	})
	route("TheUsersOwnTabs", func(a *agent) {
		for _, address := range []string{"file://" + secret, decoy.URL + "/page"} {
			id := browsertest.Open(a.t, u.browser(), address)
			a.lacks(a.does("tabs", nil, "off limits"), marker, address, id[:8])
			a.fails("tabs", args{"action": "activate", "tab": id}, "off limits")
			a.fails("tabs", args{"action": "close", "tab": id}, "off limits")
			a.fails("batch", args{"commands": []string{"open about:blank --tab " + id}}, "off limits")
			_, picked := u.goAgent(a.t, nil, "--profile", "work").try("page_snapshot", nil)
			a.lacks(picked, marker, address)

			u.Run("open", "-p", "work", "--tab", id, u.url("/counter"))
			a.does("tabs", args{"action": "activate", "tab": id})
			a.fails("navigate", args{"go": "back"}, "off limits")
			_, said := a.try("evaluate", args{"script": "history.back()"})
			a.hearsOfARefusal(said)
		}
	})
	route("ATabThatTheUserMoved", func(a *agent) {
		a.does("tabs", args{"action": "open", "url": u.url("/counter")})
		u.Run("open", "-p", "work", "--tab", a.tab(), "file://"+secret)
		for tool, arguments := range map[string]args{
			"page_snapshot": nil, "screenshot": nil, "evaluate": {"script": "document.title"}, "wait_for": {"text": "forbidden"}, "click": {"selector": "body"},
			"press_key": {"key": "a"}, "mouse": {"action": "scroll", "direction": "down"}, "navigate": {"go": "reload"}, "save_file": {"what": "pdf", "path": "a.pdf"},
		} {
			a.lacks(a.fails(tool, arguments, "off limits"), marker)
		}
		a.lacks(a.does("browser_status", nil, "off limits"), marker)
		a.does("navigate", args{"url": u.url("/counter")}, `button "0"`)
	})
}

func TestFilesStayInTheirFolders(t *testing.T) {
	u := newUser(t)
	u.configure(`"inside": {"port": $PORT3, "data_dir": "$HOME_DIR/work/logins"}`)
	u.User = u.With("BP_PROFILE=work")
	outside, root := filepath.Join(u.Dir, "work-outside"), filepath.Join(u.Dir, "a root")
	for _, file := range []string{"work-outside/secret", "a root/shared", "work/.env", "work/logins/Cookies", "work/chrome/Local State", "work/plain"} {
		path := filepath.Join(u.Dir, file)
		bptest.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		bptest.Check(t, os.WriteFile(path, []byte(filepath.Base(file)), 0o600))
	}
	for link, target := range map[string]string{"to-file": outside + "/secret", "to-folder": outside, "to-nothing": outside + "/new", "looker-Sales-0b5e55ed": outside, "to-plain": "plain"} {
		bptest.Check(t, os.Symlink(target, filepath.Join(u.work, link)))
	}
	report := lookertest.NewServer(lookertest.Report{Name: "Sales", Sources: []lookertest.Source{lookertest.Sales(3)}})
	defer report.Close()

	for _, a := range []*agent{u.typeScriptAgent(t, root), u.goAgent(t, []*sdk.Root{{URI: "file://" + strings.ReplaceAll(root, " ", "%20")}})} { //nolint:staticcheck // clients still have roots
		a.does("navigate", args{"url": u.url("/orders")})
		for _, path := range []string{
			outside + "/secret", "../work-outside/secret", "a/../../work-outside/secret", "to-file", "to-folder/secret", "to-folder/new/deeper", "to-nothing",
			"to-nothing/deeper", ".env", ".git/hooks/pre-commit", "logins/Cookies", "chrome/Default/Cookies", u.Paths.File,
		} {
			refused := fmt.Sprintf("%q is", path)
			a.fails("upload", args{"selector": "#attach", "paths": []string{"plain", path}}, refused)
			a.fails("save_file", args{"what": "download", "selector": "#export", "path": path}, refused)
			a.fails("save_file", args{"what": "screenshot", "path": path}, refused)
			a.fails("looker_export", args{"report_url": report.URL, "out_dir": path}, refused)
		}
		a.fails("looker_export", args{"report_url": report.URL}, `"looker-Sales-0b5e55ed" is off limits`)
		a.does("evaluate", args{"script": "attach.files.length"}, "0")
		for path, text := range map[string]string{"to-plain": "plain", root + "/shared": "shared"} {
			a.does("upload", args{"selector": "#attach", "paths": []string{path}})
			a.does("wait_for", args{"text": "Got " + text})
		}
		a.does("save_file", args{"what": "download", "selector": "#export", "path": root + "/new/orders.csv"})
		expectFile(t, root+"/new/orders.csv", "1042")
	}
	if left, _ := os.ReadDir(outside); len(left) != 1 {
		t.Errorf("outside there is %v", left)
	}
	expectFile(t, outside+"/secret", "secret")

	u.work = "/"
	u.goAgent(t, nil).fails("upload", args{"selector": "#attach", "paths": []string{outside + "/secret"}}, "no folder for files")
}
