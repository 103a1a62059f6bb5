//go:build unix

package keeper_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/switchboard/control"
)

// TestThePort runs every test that leaves a browser fit for the next, on one browser.
func TestThePort(t *testing.T) {
	t.Parallel()
	user, site := bptest.New(t, oneProfile), newSite(t)
	user.Run("switch", "work")
	bystander := dialRaw(t, port(user), "/devtools/page/"+browsertest.Open(t, port(user), site))
	for _, test := range []struct {
		name string
		run  func(t *testing.T, user *bptest.User, site string)
	}{
		{"AnswersAsChromiumDoes", answersAsChromiumDoes},
		{"RefusesWebPages", refusesWebPages},
		{"APageSeesNoAutomation", aPageSeesNoAutomation},
		{"JunkGetsAnError", junkGetsAnError},
		{"AMessageOverTheLimitEndsOnlyItsSender", oversizeEndsOnlyItsSender},
		{"AnotherClientsSessionIsOutOfReach", sessionsArePrivate},
		{"AClosedTabEndsItsSocket", closedTabEndsItsSocket},
		{"AClientThatNeverReadsIsDropped", neverReadingIsDropped},
		{"AClientThatDiesWhileInterceptingHangsNoPage", dyingInterceptorHangsNoPage},
		{"ClientsAreListed", clientsAreListed},
		{"RealClientsWorkAtOnce", realClientsWorkAtOnce},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.run(t, user, site)
			bptest.WantText(t, rawClient{bystander.Conn, t}.ask(`{"id":1,"method":"Runtime.evaluate","params":{"expression":"6*7"}}`), `"value":42`)
		})
	}
	user.Expect(0, fmt.Sprintf("(pid %d)", os.Getpid()), "stop")
}

func answersAsChromiumDoes(t *testing.T, user *bptest.User, _ string) {
	browser := port(user)
	first := browsertest.Open(t, browser, `data:text/html,<title>a <b> %26 "c"</title>`)
	second := browsertest.Open(t, browser, devtools.BlankPage)
	wantOrder := func(ids ...string) {
		t.Helper()
		tabs, err := browser.Tabs(t.Context())
		if bptest.Check(t, err); tabs[0].ID != ids[0] || tabs[1].ID != ids[1] {
			t.Errorf("want %v first, got %+v", ids, tabs)
		}
	}
	wantOrder(second, first)
	bptest.Check(t, browser.ActivateTab(t.Context(), first))
	wantOrder(first, second)
	dialRaw(t, browser, "/devtools/page/"+second).ask(`{"id":1,"method":"Page.bringToFront"}`)
	wantOrder(second, first)

	for _, ask := range []struct {
		method, path, inBody string
		status               int
	}{
		{"GET", "/json/version/", "WebKit-Version", 200},
		{"GET", "/json", `"a &lt;b&gt; &amp; &quot;c&quot;"`, 200},
		{"GET", "/json/protocol", `"domain": "Page"`, 200},
		{"GET", "/json/new", "only PUT", 405},
		{"GET", "/json/close/0000", "No such target id", 404},
		{"GET", "/json/what", "Unknown command", 404},
	} {
		reply, err := browser.Request(t.Context(), ask.method, ask.path, "")
		if bptest.Check(t, err); reply.Status != ask.status {
			t.Errorf("%s: got %d", ask.path, reply.Status)
		}
		bptest.WantText(t, string(reply.Body), ask.inBody)
	}
	if _, err := browser.OpenURL(t.Context(), browser.SocketURL("/devtools/browser/of-an-earlier-launch")); !errors.Is(err, devtools.ErrNoTarget) {
		t.Errorf("another browser's URL got %v", err)
	}
	bptest.Check(t, browser.CloseTabs(t.Context(), first, second))
}

func refusesWebPages(t *testing.T, user *bptest.User, _ string) {
	for name, value := range map[string]string{"Origin": "https://site.test", "Sec-Fetch-Site": "none", "Host": "site.test"} {
		page := port(user).Via(devtools.Route{Header: http.Header{name: {value}}})
		_, listErr := page.Tabs(t.Context())
		_, socketErr := page.OpenURL(t.Context(), page.SocketURL("/cdp"))
		bptest.WantText(t, fmt.Sprint(listErr), "no web page")
		bptest.WantText(t, fmt.Sprint(socketErr), "no web page")
	}
	// The channel for bp's commands takes nothing without its secret.
	keeper, _ := user.Board().Keeper(user.Profile("work")).Dir().Running()
	stranger, err := devtools.Parse("http://" + keeper.Address)
	bptest.Check(t, err)
	if tabs, err := stranger.Tabs(t.Context()); err == nil {
		t.Errorf("got %v", tabs)
	}
	keeper.KeeperSecret = strings.ToLower(keeper.KeeperSecret)
	if _, err := keeper.Dial(t.Context()); !errors.Is(err, control.ErrAbsent) {
		t.Errorf("a listener that does not know the keeper's secret is trusted: %v", err)
	}
}

func aPageSeesNoAutomation(t *testing.T, user *bptest.User, site string) {
	if browsertest.Eval[bool](t, port(user), browsertest.Open(t, port(user), site), "navigator.webdriver") {
		t.Error("navigator.webdriver is true")
	}
}

func junkGetsAnError(t *testing.T, user *bptest.User, _ string) {
	client := dialRaw(t, port(user), "/cdp")
	for _, junk := range []string{"", "hello", "[]", `{"id":"1","method":"A.b"}`, `{"method":"A.b"}`, `{"id":1}`, `{"id":1,"method":"No.such"}`,
		"{\"id\":1,\"method\":\"Browser.getVersion\"}\x00{\"id\":2,\"method\":\"Browser.close\"}", strings.Repeat("[", 1<<20)} {
		bptest.WantText(t, client.ask("%s", junk), `"error"`)
	}
	bptest.WantText(t, client.ask(`{"id":-2147483648,"method":"Browser.getVersion"}`), `{"id":-2147483648,"result"`)
}

func oversizeEndsOnlyItsSender(t *testing.T, user *bptest.User, _ string) {
	client := dialRaw(t, port(user), "/cdp")
	go func() {
		if w, err := client.NextWriter(websocket.TextMessage); err == nil {
			_, _ = io.WriteString(w, `{"id":1,"method":"A.b","params":"`+strings.Repeat("x", 105<<20)+`"}`)
			_ = w.Close()
		}
	}()
	if _, err := client.until("never"); !websocket.IsCloseError(err, websocket.CloseMessageTooBig) || !strings.Contains(err.Error(), "100 MB") {
		t.Errorf("want a close that names the limit, got %v", err)
	}
}

func sessionsArePrivate(t *testing.T, user *bptest.User, site string) {
	owner, other := dialRaw(t, port(user), "/cdp"), dialRaw(t, port(user), "/cdp")
	tab := browsertest.Open(t, port(user), site)
	session, own := owner.attach(tab), other.attach(tab)
	const evaluate = `{"id":2,"method":"Runtime.evaluate","params":{"expression":"1"},%s}`
	bptest.WantText(t, other.ask(evaluate, `"sessionId":"`+session+`"`), "Session with given id not found")
	bptest.WantText(t, other.ask(evaluate, `"sessionId":"`+own+`","session\u0049d":"`+session+`"`), "Session with given id not found")
	bptest.WantText(t, other.ask(`{"id":3,"method":"Target.detachFromTarget","params":{"sessionId":%q}}`, session), `"error"`)
	bptest.WantText(t, owner.ask(evaluate, `"sessionId":"`+session+`"`), `{"id":2,"result"`, session)
}

func closedTabEndsItsSocket(t *testing.T, user *bptest.User, site string) {
	tab := browsertest.Open(t, port(user), site)
	page, browser := dialRaw(t, port(user), "/devtools/page/"+tab), dialRaw(t, port(user), "/cdp")
	session := browser.attach(tab)
	bptest.Check(t, port(user).CloseTabs(t.Context(), tab))
	if _, err := page.until("never"); !websocket.IsCloseError(err, websocket.CloseGoingAway) {
		t.Errorf("got %v", err)
	}
	bptest.WantText(t, browser.ask(`{"id":5,"method":"Page.enable","sessionId":%q}`, session), `{"id":5,"error"`)
	if _, err := port(user).DialTarget(t.Context(), tab); !errors.Is(err, devtools.ErrNoTarget) {
		t.Errorf("got %v", err)
	}
}

func isListed(user *bptest.User, tab string) bool {
	return slices.ContainsFunc(bptest.JSON[[]control.Client](user, "clients"), func(c control.Client) bool { return slices.Contains(c.Tabs, tab) })
}

func neverReadingIsDropped(t *testing.T, user *bptest.User, site string) {
	tab := browsertest.Open(t, port(user), site)
	client := dialRaw(t, port(user), "/devtools/page/"+tab)
	for id := range 22 {
		client.send(`{"id":%d,"method":"Runtime.evaluate","params":{"expression":"'x'.repeat(8 << 20)"}}`, id)
	}
	browsertest.Eventually(t, "the client to be dropped", func() bool { return !isListed(user, tab) })
	bptest.Check(t, port(user).CloseTabs(t.Context(), tab))
}

// interceptAndStall has a client pause a page's request, and never answer.
func interceptAndStall(t *testing.T, user *bptest.User, site string) (client rawClient, tab string) {
	tab = browsertest.Open(t, port(user), site)
	client = dialRaw(t, port(user), "/cdp")
	session := client.attach(tab)
	client.ask(`{"id":2,"method":"Fetch.enable","sessionId":%q}`, session)
	browsertest.Eval[any](t, port(user), tab, `window.stalled = fetch("/who"), null`)
	_, err := client.until("Fetch.requestPaused")
	bptest.Check(t, err)
	return client, tab
}

func wantRequestsToPass(t *testing.T, user *bptest.User, tab string) {
	t.Helper()
	if !browsertest.Eval[bool](t, port(user), tab, `Promise.all([stalled, fetch("/who")]).then(all => all.every(r => r.ok))`) {
		t.Error("a request failed")
	}
}

func dyingInterceptorHangsNoPage(t *testing.T, user *bptest.User, site string) {
	client, tab := interceptAndStall(t, user, site)
	bptest.Check(t, client.Close())
	wantRequestsToPass(t, user, tab)
}

func clientsAreListed(t *testing.T, user *bptest.User, site string) {
	root, err := devtools.Parse(user.Run("cdp-url", "--follow"))
	bptest.Check(t, err)
	tab := browsertest.Open(t, port(user), site)
	dialRaw(t, root, "/cdp").attach(tab)
	clients := bptest.JSON[[]map[string]any](user, "clients", "--all")
	if len(clients) != 1 {
		t.Fatalf("want this process alone, got %v", clients)
	}
	got := clients[0]
	if got["profile"] != "work" || got["kind"] != "cdp" || got["name"] != "keeper.test" || got["pid"] != float64(os.Getpid()) || got["since"] == nil {
		t.Errorf("got %v", got)
	}
	bptest.WantText(t, fmt.Sprint(got["tabs"]), tab)
}

func realClientsWorkAtOnce(t *testing.T, user *bptest.User, site string) {
	node := browsertest.Node(t, "testdata/clients.js", site, user.Run("cdp-url"), user.Run("cdp-url", "--follow"))
	node.Env = append(node.Env, "HOME="+user.Dir, "CHROMEDRIVER="+browsertest.Program(t, "chromedriver"), "AGENT_BROWSER_SOCKET_DIR="+user.Dir)
	said, err := node.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	for _, client := range []string{"playwright", "puppeteer", "chrome-remote-interface", "playwright-mcp", "chrome-devtools-mcp", "agent-browser", "selenium"} {
		bptest.WantText(t, string(said), client+": the site, the site\n")
	}
}
