package mcp_test

import (
	"testing"

	"bp/devtools/browsertest"
)

func TestD2_AnAgentsTabsStayOutOfSight(t *testing.T) {
	u, desktop := newUser(t), browsertest.NewDesktop(t)
	u.User = u.With("BP_PROFILE=work", "DISPLAY="+desktop.Display)
	a := u.goAgent(t, nil)
	desktop.Undisturbed("an MCP agent", func() {
		a.does("browser_start", args{"headful": true}, "with a window")
		a.does("navigate", args{"url": u.url("/counter")})
		first := a.tab()
		a.does("tabs", args{"action": "open", "url": u.url("/orders")})
		a.does("tabs", args{"action": "activate", "tab": first})
		a.does("click", args{"selector": "#count"})
		a.does("page_snapshot", nil, `button "1"`)
		a.does("screenshot", nil)
	})
	if shown := desktop.Shown("bp-work"); len(shown) > 0 || desktop.Windows("bp-work") != 1 {
		t.Errorf("want one minimized window; shown are %v", shown)
	}
}
