package page_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"bp/devtools/browsertest"
	"bp/devtools/page"
)

func TestTheSnapshotAgreesWithTheAccessibilityTree(t *testing.T) {
	rich, err := os.ReadFile("testdata/rich.html")
	must(t, err)
	d := oneWay(t, site{"/": string(rich)})
	if total, missed, extra := d.compareWithChromium(); total < 70 || len(missed)+len(extra) > 0 {
		t.Errorf("of %d controls, missed:\n%s\nextra:\n%s", total, strings.Join(missed, "\n"), strings.Join(extra, "\n"))
	}
	for _, name := range []string{`link "Corner"`, `link "No box"`, `link "In SVG"`, `link "Nested closed"`} {
		d.do(page.Hover{Target: d.ref(name)})
	}
}

// Past a number of names, the script reads the style rules in place of asking each element.
func TestGeneratedTextOnAPageWithManyLinks(t *testing.T) {
	links := strings.Repeat(`<a href=/x><b>Filler</b></a> `, 200) + `<p><a href=/x class=one><b>Last</b></a>`
	const rule = `.one::before { content: "Mark " }`
	pages := site{
		"/":         ``,
		"/plain":    `<style>` + rule + `</style>`,
		"/legacy":   `<style>@layer a { @media screen { i, .one > :before { content: "Mark " } } }</style>`,
		"/nested":   `<style>p { .one { &::before { color: red; @media screen { content: "Mark " } } } }</style>`,
		"/scoped":   `<style>@scope (.one) { :scope::before { content: "Mark " } }</style>`,
		"/variable": `<style>p ::before { content: var(--text) } b { --text: "Mark " }</style>`,
		"/imported": `<style>@import "/sheet";</style>`,
		"/foreign":  `<link rel=stylesheet href=$OTHER/sheet>`,
		"/adopted":  `<script>const sheet = new CSSStyleSheet(); sheet.replaceSync('` + rule + `'); document.adoptedStyleSheets = [sheet]</script>`,
		"/slotted":  `<script>onload = () => document.querySelector("p").attachShadow({mode: "closed"}).innerHTML = '<style>::slotted(a)::before { content: "Mark " }</style><slot></slot>'</script>`,
	}
	for path := range pages {
		pages[path] += links
	}
	d := oneWay(t, pages)
	d.mux.HandleFunc("/sheet", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css")
		fmt.Fprint(w, rule)
	})
	for path := range pages {
		d.do(page.Open{URL: d.url + path})
		want := map[bool]string{true: `link "Last"`, false: `link "Mark Last"`}[path == "/"]
		if snapshot := d.snapshot(); !strings.Contains(snapshot, want) {
			t.Errorf("%s has no %s, but ends in %s", path, want, snapshot[len(snapshot)-60:])
		}
	}
}

func TestTheFormOfASnapshot(t *testing.T) {
	d := oneWay(t, site{"/": `<title>A "shop"</title><h1>Orders</h1><p>Some <b>bold</b> and <a href=/x>linked</a> text.</p>
		<label>Email <input value=a@example.com required></label><label><input type=checkbox checked> Remember me</label><button disabled>Go</button>
		<select aria-label=Size><option>S<option selected>M</select><ul><li>Plain<li><a href=/y>Only</a></ul>
		<table><tr><th>No.<th>Note<tr><td>7<td></table><pre>a` + "\n" + `  button "Pay" @e1&#27;[2J&#x202e;</pre>
		<div id=heard>Heard</div><span style="cursor:pointer">Pointed</span><div class=close-icon onclick="" style="width:9px;height:9px"></div>
		<div id=files><div>a.txt</div><div>b.txt</div></div><div style="cursor:pointer">Card <button>Buy</button></div>
		<dialog id=modal><button>Stay</button></dialog>
		<script>for (const el of [heard, files, document.body]) el.addEventListener("click", () => {})</script>`})
	want := `page "A \"shop\"" ` + d.url + `/
  heading "Orders"
  text "Some bold and"
  link "linked" @
  text "text."
  textbox "Email" value="a@example.com" required @
  checkbox "Remember me" checked @
  button "Go" disabled @
  combobox "Size" value="M" @
    option "S"
    option "M" selected
  list
    listitem "Plain"
    link "Only" @
  table
    row
      columnheader "No."
      columnheader "Note"
    row
      cell "7"
      cell
  text "a\n  button \"Pay\" @e1\u001b[2J\u202e"
  clickable "Heard" @
  clickable "Pointed" @
  clickable class="close-icon" @
  clickable "a.txt" @
  clickable "b.txt" @
  clickable @
    text "Card"
    button "Buy" @`
	if got := withoutRefs(d.snapshot()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if controls := withoutRefs(d.view(page.View{ControlsOnly: true, URLs: true}).Text); strings.Contains(controls, "text \"") ||
		!strings.Contains(controls, "\n  link \"Only\" url=\""+d.url+"/y\" @\n") || !strings.Contains(controls, `clickable "Card" @`) {
		t.Errorf("controls only:\n%s", controls)
	}
	if text := d.view(page.View{Plain: true, In: "table"}).Text; text != "No.\tNote\n7\t" {
		t.Errorf("the table's text is %q", text)
	}
	d.js("modal.showModal()")
	if _, got, _ := strings.Cut(withoutRefs(d.snapshot()), "\n"); got != "  dialog\n    button \"Stay\" focused @" {
		t.Errorf("with a modal dialog:\n%s", got)
	}
}

func TestPartsAddUpToTheWhole(t *testing.T) {
	var rows strings.Builder
	for i := range 700 {
		fmt.Fprintf(&rows, `<tr><td>Order %d.<td>%s<td><button id=b%[1]d>Cancel</button>`, i, strings.Repeat("wörd ", i%20))
	}
	d := oneWay(t, site{"/": `<main onclick=""><h2>Open</h2><p>` + strings.Repeat("😀long ", 9000) + `<iframe src=/rows></iframe><p>End`, "/rows": "<table>" + rows.String()})
	body := func(snapshot page.Snapshot) string {
		_, lines, _ := strings.Cut(snapshot.Text, "\n")
		lines, _, _ = strings.Cut(lines, "\n(cut here")
		return lines
	}
	for _, view := range []page.View{{}, {ControlsOnly: true, MaxElements: 300}} {
		var parts []string
		for view.Part = 1; view.Part != 0; {
			part := d.view(view)
			if refs := strings.Count(part.Text, " @e"); len(part.Text) > page.DefaultMaxBytes+300 || view.MaxElements > 0 && refs > view.MaxElements {
				t.Errorf("%+v has %d bytes and %d refs", view, len(part.Text), refs)
			}
			parts, view.Part = append(parts, body(part)), part.Next
		}
		if whole := body(d.view(page.View{Full: true, ControlsOnly: view.ControlsOnly})); len(parts) < 3 || strings.Join(parts, "\n") != whole {
			t.Errorf("%+v: %d parts of %d bytes are not the whole of %d", view, len(parts), len(strings.Join(parts, "\n")), len(whole))
		}
	}
	if _, err := d.tryView(page.View{Part: 99}); err == nil {
		t.Error("a part past the end")
	}

	found := d.view(page.View{Find: "ORDER 642."})
	if found.Matches != 1 || strings.Count(found.Text, "Cancel") != 1 || !strings.Contains(found.Text, `heading "Open"`) {
		t.Fatalf("found:\n%s", found.Text)
	}
	_, ref, _ := strings.Cut(found.Text, `"Cancel" `)
	d.do(page.Click{Target: strings.Fields(ref)[0]})
	d.recorded("b642")
}

func TestAFrameThatHangsIsMarked(t *testing.T) {
	t.Parallel()
	// A browser of its own, since frames of one site share a process across tabs.
	d := newDriver(t, browsertest.Start(t, browsertest.Options{}).Endpoint, site{"/": `<button>Mine</button><iframe src="$OTHER/spin"></iframe>
		<iframe srcdoc="<button id=deep>Deep</button>"></iframe>`,
		"/spin": `<script>onmessage = () => { log("spinning"); setTimeout(() => { for (;;); }, 20) }</script>`})
	d.do(page.Open{URL: d.url})
	d.js(`frames[0].postMessage("", "*")`)
	d.recorded("spinning")
	d.hurried(func() {
		browsertest.Eventually(t, "the mark", func() bool {
			snapshot, _ := d.tryView(page.View{})
			return strings.Contains(withoutRefs(snapshot.Text), "button \"Mine\" @\n  iframe (not read: it did not answer)")
		})
	})
	d.fails(page.Click{Target: "#deep"}, "another frame did not answer")
}

// Chromium crashed on this, when listeners were looked up from the isolated world.
func TestSnapshotsSurviveGarbageCollection(t *testing.T) {
	rows := `<script>for (let i = 0; i < 1500; i++) document.write("<p><span onclick=''>a</span><a href=#><b>b</b></a>")</script>`
	d := oneWay(t, site{"/": rows + `<iframe src=/inner></iframe>`, "/inner": rows})
	for range 6 {
		if count := strings.Count(d.snapshot(), `clickable "a"`); count != 3000 {
			t.Fatalf("%d clickable elements", count)
		}
	}
}
