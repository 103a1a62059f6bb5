package page_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"bp/devtools/browsertest"
	"bp/devtools/page"
)

func TestP4_DialogsThatAnActionRaises(t *testing.T) {
	bothWays(t, site{"/": `<button class=alert onclick="alert('Hi'); log('past')">A</button><button class=confirm onclick="log(confirm('Delete?'))">C</button>
		<button class=prompt onclick="log(prompt('Name?', 'Ann'))">P</button><a href=/next onclick="onbeforeunload = (e) => e.preventDefault()">L</a>`,
		"/next": `<title>Next</title>`}, func(d *driver) {
		d.contains(d.do(page.Click{Target: ".alert"}), `accepted alert "Hi"`)
		d.fails(page.Click{Target: ".confirm"}, `confirm "Delete\?".*--accept`)
		d.answering(page.Answer{Accept: true}, page.Click{Target: ".confirm"})
		d.answering(page.Answer{Accept: true}, page.Click{Target: ".prompt"})
		d.answering(page.Answer{Accept: true, Text: new("Bob")}, page.Click{Target: ".prompt"})
		d.recorded("past false true Ann Bob")
		for _, leave := range []page.Action{page.Click{Target: "a"}, page.Open{URL: d.url + "/next"}, page.Reload{}, page.Back{}} {
			d.fails(leave, "leave-page")
			d.holds("location.pathname", "/")
		}
		d.contains(d.answering(page.Answer{Accept: true}, page.Click{Target: "a"}), "accepted leave-page", `now at "Next"`)
	})
}

func TestP4_ADialogFromBetweenCalls(t *testing.T) {
	t.Parallel()
	// While nobody is attached, the browser cancels a confirm as soon as another test's tab comes to the front.
	own := browsertest.Start(t, browsertest.Options{})
	bothWaysIn(t, own.Endpoint, site{"/": `<input id=field><script>onhashchange = () => log("hash")</script>`}, func(d *driver) {
		other := newDriver(d.T, d.browser, site{"/": "Elsewhere"})
		other.do(page.Open{URL: other.other()})
		d.do(page.Fill{Target: "#field", Value: "typed"})
		conn, err := d.browser.DialTarget(d.Context(), d.id)
		must(d, err)
		dialogs := conn.Listen("Page.javascriptDialogOpening")
		must(d, conn.Call(d.Context(), "Page.enable", nil, nil))
		conn.Send(d.Context(), "Runtime.evaluate", map[string]string{"expression": `setTimeout(() => log(confirm("Still there?")))`})
		_, err = dialogs.Next(d.Context())
		must(d, err)
		conn.Close()

		_, err = d.tryView(page.View{})
		if !errors.Is(err, page.ErrDialog) || d.keep != strings.Contains(err.Error(), `confirm "Still there?"`) {
			d.Fatalf("got %v", err)
		}
		d.fails(page.Eval{Script: `log("ran late")`}, "dialog blocks")
		d.fails(page.Open{URL: d.url + "/?away"}, "dialog blocks")
		other.has(other.snapshot(), "Elsewhere")
		for _, want := range []string{"dismissed", "no dialog is open"} {
			d.with(browsertest.Patience, func(ctx context.Context, tab *page.Tab) {
				outcome, err := tab.Dismiss(ctx, page.Answer{})
				must(d, err)
				d.contains(outcome, want)
			})
		}
		d.recorded("false")
		d.has(d.snapshot(), `value="typed"`, d.url+"/\n")
	})
}
