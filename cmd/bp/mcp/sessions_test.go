package mcp_test

import (
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/switchboard"
)

func TestK3_EndedConnectionsLeaveFiveTabs(t *testing.T) {
	count, err := strconv.Atoi(os.Getenv("BP_TEST_CONNECTIONS"))
	if err != nil {
		count = 8
	}
	u := newUser(t)
	u.User = u.With("BP_PROFILE=work")
	u.Run("open", u.url("/orders"))
	staying := u.goAgent(t, nil)
	staying.does("navigate", args{"url": u.url("/counter")})
	for i := range count {
		a := u.goAgent(t, nil)
		a.does("navigate", args{"url": u.url(fmt.Sprint("/counter?", i))})
		bptest.Check(t, a.session.Close())
	}
	var left []string
	for _, tab := range bptest.JSON[[]switchboard.Tab](u.User, "tabs") {
		if _, number, _ := strings.Cut(tab.URL, "?"); tab.Owner == "" {
			left = append(left, number)
		}
	}
	if want := fmt.Sprint([]int{count - 1, count - 2, count - 3, count - 4, count - 5}); fmt.Sprint(left) != want {
		t.Errorf("the tabs of %v are left, want %s", left, want)
	}
	staying.does("click", args{"selector": "#count"}, `button "1"`)
	u.Run("hover", "h1")
}

func TestRepliesSpeakOfTools(t *testing.T) {
	u := newUser(t)
	u.site.Page("/silent", `<title>Silent</title><form action="/never"><input id="q" aria-label="Query"></form>
		<input id="file" type="file" onchange="confirm('Send it?')">`)
	u.site.Mux.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	bptest.Check(t, os.WriteFile(u.work+"/a.txt", nil, 0o600))
	a := u.goAgent(t, nil, "--profile", "work")
	a.does("navigate", args{"url": u.url("/silent")})

	t.Run("K6_ARemedyNamesOnlyWhatTheToolTakes", func(t *testing.T) {
		a := a.in(t)
		upload := args{"selector": "#file", "paths": []string{"a.txt"}}
		a.fails("upload", upload, "with accept true")
		upload["accept"] = true
		a.does("upload", upload)
		a.fails("navigate", args{"url": u.url("/never"), "timeout": 0.5}, "a longer timeout")
		hurried := u.goAgent(t, nil, "--profile", "work", "--timeout", "2s")
		hurried.does("navigate", args{"url": u.url("/silent"), "timeout": 60})
		a.lacks(hurried.fails("type_text", args{"selector": "#q", "text": "x", "submit": true}, "in time"), "timeout")
		a.fails("mouse", args{"action": "hover", "selector": "#q", "direction": "up"}, "mouse with action hover takes no direction")
		a.fails("tabs", args{"action": "activate"}, "needs tab")
		a.does("mouse", args{"action": "hover", "selector": "#q", "ref": "", "to": ""})
	})
	t.Run("F10_AReloadIsANewPage", func(t *testing.T) {
		a := a.in(t)
		a.does("navigate", args{"url": u.url("/orders")})
		a.lacks(a.does("evaluate", args{"script": "location.reload()"}, `now at "Orders"`, `heading "Orders"`), "changes")
		a.does("press_key", args{"key": "Escape"}, "no change on the page")
		u.later(a, "location.reload()")
		var said string
		browsertest.Eventually(t, "the reload", func() bool {
			_, said = a.try("press_key", args{"key": "Escape"})
			return strings.Contains(said, `now at "Orders"`)
		})
		a.lacks(said, "changes")
	})
	t.Run("Batch", func(t *testing.T) {
		a := a.in(t)
		said := a.does("batch", args{"commands": []string{"fill #q blue --submit", "fill #q - --submit", "text h1"}}, `"Searched for -"`, "all 3 steps")
		a.lacks(said, "Searched for blue")
		a.fails("batch", args{"commands": []string{"text h1", "click #cancel", "text #note"}}, "step 2 of 3", "with --accept")
		for _, forbidden := range []string{"tabs --reveal", "open file:///etc/hostname", "open /etc/hostname", "screenshot ../a.png", "upload #attach ../config.jsonc"} {
			a.fails("batch", args{"commands": []string{"fill #q ran", forbidden}}, "nothing was run")
		}
		a.does("evaluate", args{"script": "q.value"}, "]\n-")
	})
	t.Run("W17_TwoSignInsAtOnceAreOne", func(t *testing.T) {
		results := make([]*sdk.CallToolResult, 2)
		var calls sync.WaitGroup
		for i := range results {
			calls.Go(func() {
				results[i], _ = a.send(t.Context(), &sdk.CallToolParams{Name: "login_begin", Arguments: args{"url": u.url("/counter")}})
			})
		}
		calls.Wait()
		if results[0] == nil || results[1] == nil || results[0].IsError == results[1].IsError {
			t.Errorf("want one sign-in and one refusal, got %+v and %+v", results[0], results[1])
		}
		a.in(t).try("login_finish", nil)
	})
}
