package mcp_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestATableInPartsAndAnAnnotatedPicture(t *testing.T) {
	u := newUser(t)
	var rows strings.Builder
	for i := range 400 {
		fmt.Fprintf(&rows, `<tr><td>%d<td>%s`, i, strings.Repeat("x", 100))
	}
	u.site.Page("/long", `<button>Refresh</button><table><tr><th>Order<th>Note`+rows.String()+`</table>`)
	a := u.goAgent(t, nil, "--profile", "work")
	a.does("navigate", args{"url": u.url("/long")})
	first := a.does("page_snapshot", args{"table": true}, "Order,Note\n0,xx", "page 2 continues")
	second := a.does("page_snapshot", args{"table": true, "in": "table", "page": 2}, "Order,Note\n", "\n399,xx")
	if count := strings.Count(first+second, ",xx"); count != 400 {
		t.Errorf("the parts have %d rows", count)
	}
	a.fails("page_snapshot", args{"table": true, "page": 3}, "the last is 2")
	a.does("screenshot", args{"annotate": true}, `button "Refresh" @e`)
}
