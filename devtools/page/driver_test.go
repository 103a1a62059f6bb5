package page_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/devtools/page"
)

// shared is the one browser of this package's tests, which outlives each of them.
var shared struct {
	sync.Mutex
	browser   *browsertest.Browser
	downloads string
	cleanups  []func()
}

type lasting struct{ testing.TB }

func (lasting) Cleanup(undo func())      { shared.cleanups = append(shared.cleanups, undo) }
func (lasting) Context() context.Context { return context.Background() }

func TestMain(m *testing.M) {
	m.Run()
	for _, undo := range slices.Backward(shared.cleanups) {
		undo()
	}
}

func sharedBrowser(t *testing.T) *devtools.Endpoint {
	shared.Lock()
	defer shared.Unlock()
	if shared.browser == nil {
		dir := browsertest.TempDir(lasting{t})
		shared.downloads = browsertest.TempDir(lasting{t})
		must(t, os.Mkdir(filepath.Join(dir, "Default"), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, "Default", "Preferences"), fmt.Appendf(nil, `{"download": {"default_directory": %q}}`, shared.downloads), 0o600))
		shared.browser = browsertest.Start(lasting{t}, browsertest.Options{DataDir: dir, Args: []string{"--window-size=1200,900"}})
	}
	return shared.browser.Endpoint
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var lastRef atomic.Int64

func reserveRefs(_ context.Context, count int) (int, error) {
	return int(lastRef.Add(int64(count))) - count + 1, nil
}

// site maps paths to pages. In them, $OTHER is the same server as another site.
type site map[string]string

// recorder gives each page log(), which adds to a list in the top document, and logs clicks on elements with an id.
const recorder = `<!doctype html><meta charset=utf-8><script>
	const log = (what) => top === self ? seen.push(what) : top.postMessage(what, "*"); var seen = [];
	addEventListener("message", (e) => seen.push(e.data));
	addEventListener("click", (e) => e.target.id && log((e.isTrusted ? "" : "fake ") + e.target.id));
</script>`

// driver works in one tab as a command line does, with a new connection for
// each call, or as a server does, with one that it keeps.
type driver struct {
	*testing.T
	browser *devtools.Endpoint
	id      string
	url     string
	mux     *http.ServeMux
	options page.Options
	keep    bool
	kept    *page.Tab
	timeout time.Duration
	ctx     context.Context
	stalled chan struct{} // hears of a request for /hang or /stall
}

// bothWays runs a test on the site's "/" with fresh connections, then with a kept one.
func bothWays(t *testing.T, pages site, test func(d *driver)) {
	t.Parallel()
	bothWaysIn(t, sharedBrowser(t), pages, test)
}

func bothWaysIn(t *testing.T, browser *devtools.Endpoint, pages site, test func(d *driver)) {
	for _, way := range []string{"fresh", "kept"} {
		t.Run(way, func(t *testing.T) {
			d := newDriver(t, browser, pages)
			d.keep = way == "kept"
			d.do(page.Open{URL: d.url + "/"})
			test(d)
		})
	}
}

// oneWay is for tests of reading, which a kept connection does not change.
func oneWay(t *testing.T, pages site) *driver {
	t.Parallel()
	d := newDriver(t, sharedBrowser(t), pages)
	d.do(page.Open{URL: d.url + "/"})
	return d
}

func newDriver(t *testing.T, browser *devtools.Endpoint, pages site) *driver {
	d := &driver{T: t, browser: browser, mux: http.NewServeMux(), timeout: browsertest.Patience, ctx: t.Context(), stalled: make(chan struct{}, 1)}
	d.options = page.Options{Refs: reserveRefs, DownloadDir: func() string { return shared.downloads }, OwnsDownloads: func() bool { return true }}
	server := httptest.NewServer(d.mux)
	d.url = server.URL
	d.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		html, ok := pages[r.URL.Path]
		if !ok {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, recorder, strings.NewReplacer("$OTHER", d.other(), "$SITE", d.url).Replace(html))
	})
	stall := func(http.ResponseWriter, *http.Request) {
		select {
		case d.stalled <- struct{}{}:
		default:
		}
	}
	d.mux.HandleFunc("/stall", stall)
	d.mux.HandleFunc("/hang", func(w http.ResponseWriter, r *http.Request) {
		stall(w, r)
		<-r.Context().Done()
	})
	var err error
	d.id, err = browser.OpenBackgroundTab(t.Context())
	must(t, err)
	t.Cleanup(func() {
		if d.kept != nil {
			d.kept.Close()
		}
		_ = browser.CloseTabs(context.Background(), d.id)
		server.CloseClientConnections()
		server.Close()
	})
	return d
}

func (d *driver) other() string { return strings.Replace(d.url, "127.0.0.1", "localhost", 1) }

func (d *driver) with(patience time.Duration, work func(ctx context.Context, tab *page.Tab)) {
	d.Helper()
	tab := d.kept
	if tab == nil {
		var err error
		tab, err = page.Attach(d.Context(), d.browser, d.id, d.options)
		must(d, err)
		if d.keep {
			d.kept = tab
		} else {
			defer tab.Close()
		}
	}
	tab.SetPatience(patience)
	ctx, cancel := context.WithTimeout(d.ctx, d.timeout)
	defer cancel()
	work(ctx, tab)
}

func (d *driver) answering(answer page.Answer, action page.Action) (outcome page.Outcome) {
	d.Helper()
	var err error
	d.with(browsertest.Patience/4, func(ctx context.Context, tab *page.Tab) { outcome, err = tab.Do(ctx, action, answer) })
	if err != nil {
		d.Fatalf("%T%+v: %v\n%s", action, action, err, outcome)
	}
	return outcome
}

func (d *driver) do(action page.Action) page.Outcome {
	d.Helper()
	return d.answering(page.Answer{}, action)
}

func (d *driver) fails(action page.Action, reason string) {
	d.Helper()
	_ = d.failure(action, reason)
}

func (d *driver) failure(action page.Action, reason string) (err error) {
	d.Helper()
	var outcome page.Outcome
	d.with(50*time.Millisecond, func(ctx context.Context, tab *page.Tab) { outcome, err = tab.Do(ctx, action, page.Answer{}) })
	if err == nil || !regexp.MustCompile(reason).MatchString(err.Error()) {
		d.Fatalf("%T%+v: want an error like %q, got %v\n%s", action, action, reason, err, outcome)
	}
	return err
}

// stalling runs work whose deadline passes just after the page has asked for /hang or /stall.
func (d *driver) stalling(work func()) {
	d.Helper()
	ctx, expire := browsertest.LateDeadline(d.Context())
	defer expire()
	began := make(chan struct{})
	go func() {
		select {
		case <-d.stalled:
			close(began)
			time.AfterFunc(200*time.Millisecond, expire)
		case <-ctx.Done():
		}
	}()
	d.ctx = ctx
	work()
	d.ctx = d.Context()
	select {
	case <-began:
	default:
		d.Fatal("the page never stalled")
	}
}

// hurried runs work that would miss any deadline, so it gets a short one.
func (d *driver) hurried(work func()) {
	d.timeout = 1500 * time.Millisecond
	defer func() { d.timeout = browsertest.Patience }()
	work()
}

func (d *driver) tryView(view page.View) (snapshot page.Snapshot, err error) {
	d.with(browsertest.Patience/4, func(ctx context.Context, tab *page.Tab) { snapshot, err = tab.Snapshot(ctx, view) })
	return snapshot, err
}

func (d *driver) view(view page.View) page.Snapshot {
	d.Helper()
	snapshot, err := d.tryView(view)
	must(d, err)
	return snapshot
}

func (d *driver) snapshot() string {
	d.Helper()
	return d.view(page.View{Full: true}).Text
}

// ref returns the ref on the first line of a new snapshot that holds the text.
func (d *driver) ref(text string) string {
	d.Helper()
	snapshot := d.snapshot()
	found := regexp.MustCompile(`(?m)` + regexp.QuoteMeta(text) + `.* (@e\d+)$`).FindStringSubmatch(snapshot)
	if found == nil {
		d.Fatalf("no ref for %s in\n%s", text, snapshot)
	}
	return found[1]
}

// js asks the page itself, by a way that shares no code with the package.
func (d *driver) js(script string) string {
	d.Helper()
	value := browsertest.Eval[any](d, d.browser, d.id, script)
	if text, ok := value.(string); ok {
		return text
	}
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

// holds waits until a script gives the wanted value.
func (d *driver) holds(script, want string) {
	d.Helper()
	var got string
	if !browsertest.Await(func() bool { got = d.js(script); return got == want }) {
		d.Fatalf("%s is %q, want %q", script, got, want)
	}
}

// recorded checks what the page has logged since the last check.
func (d *driver) recorded(want string) {
	d.Helper()
	d.holds(`seen.join(" ")`, want)
	d.js(`seen.length = 0`)
}

func (d *driver) contains(got fmt.Stringer, wants ...string) {
	d.Helper()
	d.has(got.String(), wants...)
}

func (d *driver) has(got string, wants ...string) {
	d.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			d.Errorf("no %q in\n%s", want, got)
		}
	}
}

func withoutRefs(snapshot string) string {
	return regexp.MustCompile(`(?m) @e\d+$`).ReplaceAllString(snapshot, " @")
}
