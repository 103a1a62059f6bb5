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
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/launcher/process"
	"bp/switchboard"
	"bp/switchboard/liveview/liveviewtest"
	"bp/switchboard/verbs"
)

func TestSessionsLiveInTheKeeper(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/later" {
			<-release
		}
		fmt.Fprintf(w, `<!doctype html><title>%s</title><p id="note"></p><a href="/popup" target="_blank">More</a>`, r.URL.Path[1:])
	}))
	t.Cleanup(site.Close)
	defer close(release)
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`).With("BP_PROFILE=work")
	browser := devtools.Local(user.Port("PORT"))
	open := func(agent *bptest.User, name string) string {
		return bptest.JSON[struct{ Tab string }](agent, "open", site.URL+"/"+name).Tab
	}
	owners := func() map[string]string {
		byTab := map[string]string{}
		for _, tab := range bptest.JSON[[]switchboard.Tab](user, "tabs") {
			byTab[tab.ID] = tab.Owner
		}
		return byTab
	}

	// K4: agents that name no session get their conversation's.
	codex, claude := user.With("CODEX_THREAD_ID=one"), user.With("CLAUDE_CODE_SESSION_ID="+strings.Repeat("long", 30))
	plainTab, codexTab, claudeTab := open(user, "plain"), open(codex, "codex"), open(claude, "claude")
	for want, agent := range map[string]*bptest.User{"plain": user, "codex": codex, "claude": claude} {
		if title := agent.Run("eval", "document.title"); title != want {
			t.Errorf("%s works in the tab of %s", want, title)
		}
	}
	person := browsertest.Open(t, browser, site.URL+"/person")
	if got := owners(); got[plainTab] != "default" || got[codexTab] != "codex-one" || !strings.HasPrefix(got[claudeTab], "claude-") || got[person] != "" {
		t.Errorf("the owners are %v", got)
	}

	if clients := user.Run("clients"); !strings.Contains(clients, "codex-one") {
		t.Errorf("the clients are:\n%s", clients)
	}

	// A confirm that opens between two commands is quoted and can be accepted. That does not answer the next one.
	codex.Expect(0, "no dialog", "dialog")
	codex.Expect(1, "none was accepted", "dialog", "accept")
	codex.Run("eval", `void fetch("/later").then(() => setTimeout(() => note.textContent = [confirm("Delete it?"), prompt("Why?")]))`)
	release <- struct{}{}
	browsertest.Eventually(t, "the confirm", func() bool { return codex.Run("dialog") == `confirm "Delete it?"` })
	codex.Expect(1, `confirm "Delete it?"`, "snapshot")
	if got := codex.Run("dialog", "--json"); got != `{"kind":"confirm","message":"Delete it?"}` {
		t.Errorf("as JSON it is %s", got)
	}
	codex.Expect(0, `then a dialog blocks the tab: prompt "Why?"`, "dialog", "accept")
	codex.Expect(0, "accepted prompt", "dialog", "accept", "spam")
	if got := codex.Run("text", "#note"); got != "true,spam" {
		t.Errorf("the page got %q", got)
	}

	// A command that waits holds up no other in its tab.
	waiting := codex.Command("eval", `new Promise(done => { window.finish = done })`)
	if err := waiting.Start(); err != nil {
		t.Fatal(err)
	}
	liveviewtest.WaitFor(t, browser, codexTab, "!!window.finish")
	codex.Run("eval", "finish()")
	if err := waiting.Wait(); err != nil {
		t.Errorf("the waiting command: %v", err)
	}

	// A keeper says so when a newer bp asks for what it lacks, and runs no step of that request.
	for _, unknown := range []verbs.Step{{Verb: "teleport"}, {Verb: "reload", Args: verbs.Arguments{"harder": []byte("true")}}} {
		request := verbs.Request{Steps: []verbs.Step{{Verb: "close"}, unknown}}
		if err := user.Board().Keeper(user.Profile("work")).Ask(t.Context(), verbs.RunPath, request, nil); err == nil || !strings.Contains(err.Error(), "`bp restart work`") {
			t.Errorf("%v gave %v", unknown, err)
		}
	}

	// The next keeper finds each session's tab, also in the files of the previous release.
	popup := bptest.JSON[struct {
		NewTabs []struct{ ID string } `json:"new_tabs"`
	}](codex, "click", "a").NewTabs[0].ID
	pid := bptest.JSON[struct {
		PID int `json:"keeper_pid"`
	}](user, "status").PID
	keeper, _ := process.Identify(pid)
	killed, _ := os.FindProcess(pid)
	if err := killed.Kill(); err != nil || !keeper.Wait(t.Context(), browsertest.Patience) {
		t.Fatalf("the keeper lives on: %v", err)
	}
	if err := os.WriteFile(filepath.Join(user.Board().SessionsDir(user.Profile("work")), "tab-old+one"), []byte(person+" borrowed"), 0o600); err != nil {
		t.Fatal(err)
	}
	if old, own := user.Run("eval", "document.title", "--session", "old one"), codex.Run("eval", "document.title"); old != "person" || own != "codex" {
		t.Errorf("the sessions are in %q and %q", old, own)
	}

	// close takes the tabs that the session made, and none that it picked.
	closed := bptest.JSON[struct{ Closed []string }](codex, "close").Closed
	user.Run("close", "--session", "old one")
	if left := owners(); !slices.Equal(closed, []string{codexTab, popup}) || len(left) != 3 || left[person] != "" {
		t.Errorf("closed %v, and left %v", closed, left)
	}
	codex.Expect(1, "has no current tab", "click", "a")
}

func TestK3_SessionsTabsAreNotRestored(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "<title>%s</title>", r.URL.Path) }))
	t.Cleanup(site.Close)
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`).With("BP_PROFILE=work", "DISPLAY="+browsertest.Display(t))
	user.Run("open", site.URL+"/session", "--session", "agent")
	user.Run("open-tab", site.URL+"/shown")
	user.Run("wait", "--url", "/shown")
	user.Run("restart")
	var tabs string
	browsertest.Eventually(t, "the person's tab", func() bool {
		tabs = user.Run("tabs")
		return strings.Contains(tabs, "/shown")
	})
	if strings.Contains(tabs, "/session") {
		t.Errorf("the tabs are:\n%s", tabs)
	}
}
