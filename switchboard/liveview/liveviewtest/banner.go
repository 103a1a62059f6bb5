package liveviewtest

import (
	"slices"
	"testing"

	"bp/devtools"
	"bp/devtools/browsertest"
)

// PressInBanner clicks a button of the banner that shows an agent's request in the browser's own window.
func PressInBanner(t testing.TB, browser *devtools.Endpoint, tab, label string) {
	t.Helper()
	conn, err := browser.DialTarget(t.Context(), tab)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	p := &Person{t: t, browser: browser, tab: tab, conn: conn}
	type node struct {
		Role, Name       struct{ Value any }
		BackendDOMNodeID int
	}
	var button node
	browsertest.Eventually(t, "the banner's "+label+" button", func() bool { // no script can see into the banner
		var tree struct{ Nodes []node }
		p.Call("Accessibility.getFullAXTree", nil, &tree)
		i := slices.IndexFunc(tree.Nodes, func(n node) bool { return n.Role.Value == "button" && n.Name.Value == label })
		if i >= 0 {
			button = tree.Nodes[i]
		}
		return i >= 0
	})
	Middle(t, browser, tab, "body")
	var box struct{ Model struct{ Content []float64 } }
	p.Call("DOM.getBoxModel", map[string]int{"backendNodeId": button.BackendDOMNodeID}, &box)
	p.Photograph("banner")
	p.ClickAt(Point{X: box.Model.Content[0] + 4, Y: box.Model.Content[1] + 4})
}
