package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/devtools/monitor"
)

// faultyApp has an error at load, a 500, a request that is slow until it is released, and a table too wide for a phone.
func faultyApp(t *testing.T) (address string, release func()) {
	released := make(chan struct{})
	routes := http.NewServeMux()
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "hunter2", HttpOnly: true})
		fmt.Fprint(w, `<!doctype html><meta name=viewport content="width=device-width,minimum-scale=1"><title>Orders</title>
<button id=save onclick="fetch('/api/save', {method: 'POST'}).then(r => r.text()).then(text => saved.value = text)">Save</button><output id=saved></output>
<button id=paste onclick="navigator.clipboard.readText().then(() => saved.value = 'pasted', () => saved.value = 'denied')">Paste</button>
<table id=orders style="width: 700px"><tr><td>1042</table>
<script>fetch("/api/report").then(r => r.text()); console.log("\x1b[2Jstarted", {page: 1}); settings.load()</script>`)
	})
	routes.HandleFunc("/api/save", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "no database", http.StatusInternalServerError)
	})
	routes.HandleFunc("/api/report", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
		case <-r.Context().Done():
		}
	})
	routes.HandleFunc("/staff", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" {
			w.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, "<title>Staff</title>")
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL, func() { close(released) }
}

// awaitReport looks in a command's report and then in later ones, which get what a busy machine was too slow for.
func awaitReport(t *testing.T, user *bptest.User, first bptest.Result, wanted string) {
	t.Helper()
	report := first.Stderr
	browsertest.Eventually(t, wanted, func() bool {
		if !strings.Contains(report, wanted) {
			report += user.Expect(0, "", "eval", "0").Stderr
		}
		return strings.Contains(report, wanted)
	})
}

func TestAFaultyPageIsDiagnosed(t *testing.T) {
	t.Parallel()
	app, release := faultyApp(t)
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "headless": true}}}`).With("BP_PROFILE=work")

	t.Log("the error at load")
	user.Expect(0, `uncaught error: "ReferenceError: settings is not defined" at `+app+"/:5", "open", app)
	bptest.WantText(t, user.Run("console"), `\x1b[2Jstarted {"page": 1}`, "settings is not defined")
	errors := bptest.JSON[[]monitor.Message](user, "console", "--errors", "--clear")
	if !slices.ContainsFunc(errors, func(m monitor.Message) bool { return m.Line == 5 && m.URL == app+"/" && m.Level == "error" }) {
		t.Errorf("the errors are %v", errors)
	}
	if left := user.Run("console"); strings.Contains(left, "settings") {
		t.Errorf("after --clear, the console has %s", left)
	}

	t.Log("the slow request")
	bptest.WantText(t, user.Run("network", "--filter", "/api/"), "pending", "/api/report")
	user.Expect(1, "did not go idle", "wait", "--idle", "--timeout", "1s")
	release()
	user.Expect(0, "idle network", "wait", "--idle", "--selector", "#save")
	if slow := bptest.JSON[[]monitor.Request](user, "network", "--filter", "report"); len(slow) != 1 || slow[0].Millis < 900 || slow[0].Status != 200 {
		t.Errorf("the slow request is %v", slow)
	}

	t.Log("the 500")
	awaitReport(t, user, user.Expect(0, "", "click", "-q", "#save"), "request failed: POST "+app+"/api/save: HTTP 500")
	user.Run("wait", "--idle")
	id := bptest.JSON[[]monitor.Request](user, "network", "--failed", "--filter", "save")[0].ID
	bptest.WantText(t, user.Run("network", id), "cookie: sid=***", "no database")
	if revealed := bptest.JSON[monitor.Detail](user, "network", id, "--reveal"); revealed.RequestHeaders["cookie"] != "sid=hunter2" || revealed.Body != "no database\n" {
		t.Errorf("revealed %+v", revealed)
	}
	if err := os.WriteFile(filepath.Join(user.Dir, "ok.json"), []byte(`"stored"`), 0o600); err != nil {
		t.Fatal(err)
	}
	user.Run("mock", "*/api/save", "--file", "ok.json")
	user.Run("click", "#save")
	user.Run("wait", "--text", "stored")
	bptest.WantText(t, user.Run("mock"), "*/api/save", "hits: 1")
	user.Expect(0, "mocks ended: 1", "mock", "--clear")

	t.Log("the layout on a phone")
	const overflow = "document.documentElement.scrollWidth > innerWidth"
	bptest.WantText(t, user.Run("eval", overflow), "false")
	user.Run("emulate", "--device", "iPhone 15")
	user.Run("reload")
	user.Run("screenshot", "--full-page", "phone.png")
	bptest.WantText(t, user.Run("eval", "[innerWidth, "+overflow+"].join()"), "393,true")
	user.Run("click", "#save")
	user.Run("wait", "--text", "no database")
	user.Run("emulate", "--reset")
	bptest.WantText(t, user.Run("eval", overflow), "false")

	t.Log("a permission and a password")
	awaitReport(t, user, user.Expect(0, "", "click", "#paste"), "`bp grant clipboard-read`")
	user.Run("grant", "clipboard-read")
	user.Run("click", "#paste")
	user.Run("wait", "--text", "pasted")
	user.Expect(0, "`bp open "+app+"/staff --auth USER`", "open", app+"/staff")
	for _, password := range []string{"wrong", "hunter2"} {
		open := user.Command("open", app+"/staff", "--auth", "ann")
		open.Stdin = strings.NewReader(password + "\n")
		said, err := open.CombinedOutput()
		if bptest.WantText(t, string(said)); (err == nil) != (password == "hunter2") {
			t.Errorf("with the password %s: %v\n%s", password, err, said)
		}
	}

	t.Log("cookies")
	user.Run("cookies", "set", "theme", "dark")
	user.Run("cookies", "set", "kept", "1", "--site", "other.test", "--expires-in", "1h")
	user.Expect(1, "refused the cookie", "cookies", "set", "__Host-id", "1")
	bptest.WantText(t, user.Run("cookies")+user.Run("cookies", "--json"), "sid", "http-only", `"http_only":true`, "other.test")
	bptest.WantText(t, user.Run("eval", "document.cookie"), "theme=dark")
	if listed := bptest.JSON[[]struct{ Name, Value string }](user, "cookies", "--site", "127.0.0.1", "--reveal"); fmt.Sprint(listed) != "[{sid hunter2} {theme dark}]" {
		t.Errorf("the cookies are %v", listed)
	}
	user.Expect(2, "--site", "cookies", "clear", "--yes")
	user.Expect(2, "--yes", "cookies", "clear", "--site", "127.0.0.1")
	user.Expect(0, "cookies deleted: 2", "cookies", "clear", "--site", "127.0.0.1", "--yes")
	if listed := bptest.JSON[[]struct{ Name string }](user, "cookies"); fmt.Sprint(listed) != "[{kept}]" {
		t.Errorf("after the clear, the cookies are %v", listed)
	}

	t.Log("a local file")
	if err := os.WriteFile(filepath.Join(user.Dir, "a #1.html"), []byte("<title>Local</title>"), 0o600); err != nil {
		t.Fatal(err)
	}
	user.Expect(0, `now at "Local"`, "open", "a #1.html")
}
