package devtools

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/target"
)

// stripTab is a tab as its window has it. An older browser leaves Strip empty.
type stripTab struct {
	ID    target.ID `json:"targetId"`
	URL   string
	Strip struct {
		IsActive bool `json:"tabActive"`
		Position int  `json:"tabStripIndex"`
	} `json:"embedderData"`
}

func listStripTabs(ctx context.Context, conn *Conn) ([]stripTab, error) {
	var reply struct {
		Tabs []stripTab `json:"targetInfos"`
	}
	err := conn.Call(ctx, "Target.getTargets", target.NewGetTargetsArgs().SetFilter(target.Filter{{Type: new("tab")}}), &reply)
	return reply.Tabs, err
}

// selectTab does nothing if several windows have a tab at that position. The first tab is a good enough fallback.
func selectTab(ctx context.Context, conn *Conn, position int) {
	tabs, _ := listStripTabs(ctx, conn)
	tabs = slices.DeleteFunc(tabs, func(tab stripTab) bool { return tab.Strip.Position != position })
	if len(tabs) == 1 {
		_ = conn.Call(ctx, "Target.activateTarget", target.NewActivateTargetArgs(tabs[0].ID), nil)
	}
}

// FrontTab picks from a listing the last used of the tabs that their windows show, so that raising it changes no window's tab.
// A browser too old to say which those are gets the last used of all.
func (e *Endpoint) FrontTab(ctx context.Context, tabs []Target) (id string, err error) {
	conn, err := e.DialBrowser(ctx)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	inWindows, err := listStripTabs(ctx, conn)
	if err != nil {
		return "", err
	}
	// A stripTab does not name its page, so the two are matched by their address.
	shown := map[string]bool{}
	for _, tab := range inWindows {
		shown[tab.URL] = shown[tab.URL] || tab.Strip.IsActive
	}
	at := slices.IndexFunc(tabs, func(tab Target) bool { return shown[tab.URL] })
	return tabs[max(0, at)].ID, nil
}
