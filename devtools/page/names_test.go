package page_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"bp/devtools/page"
)

func TestHardNamesAgreeWithTheAccessibilityTree(t *testing.T) {
	names, err := os.ReadFile("testdata/names.html")
	must(t, err)
	d := oneWay(t, site{"/": string(names)})
	if total, missed, extra := d.compareWithChromium(); total < 25 || len(missed)+len(extra) > 0 {
		t.Errorf("of %d controls, missed:\n%s\nextra:\n%s", total, strings.Join(missed, "\n"), strings.Join(extra, "\n"))
	}
	d.do(page.Click{Target: `switch "Night"`})
	d.has(d.snapshot(), `switch "Night" checked`)
	d.do(page.Fill{Target: d.ref(`switch "Night"`), Value: "false"})
	d.holds("dark.aria.ariaChecked", "false")
}

func TestWhatIsListedAndWhatGetsARef(t *testing.T) {
	d := oneWay(t, site{"/": `<body>`})
	d.mux.HandleFunc("/pictures/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/svg+xml")
		_, _ = w.Write([]byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`))
	})
	d.show(`<img src="/pictures/check.svg?token=1" width=90 height=30><img src=/pictures/rule.svg alt="" width=90 height=30><img src=/pictures/dot.svg width=1 height=1>
		<div style="cursor:pointer"><img src=/pictures/icon.svg width=16 height=16>Open</div>
		<div role=listbox style="height:0;width:0;overflow:hidden"><div role=option>Stand-in</div></div>
		<div style="height:0;overflow:hidden"><a href=#>Folded</a><button style="position:fixed;top:200px">Escaped</button></div>`)
	want := `  img src="check.svg"
  clickable "Open" @
  listbox
    option "Stand-in"
  link "Folded"
  button "Escaped" @`
	if _, got, _ := strings.Cut(withoutRefs(d.snapshot()), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTheTextOfAnEditorThatDrawsItBesideItsField(t *testing.T) {
	d := oneWay(t, site{"/": `<style>.editor { position: relative; height: 90px; overflow: hidden } .editor * { position: absolute; white-space: pre }</style>
		<div class=editor><div id=keys role=textbox aria-label=Code style="width:0;height:20px"></div><div aria-hidden=true><div>1</div></div>
		<div id=lines aria-hidden=true style="cursor:text;left:40px;width:300px;height:90px"><div style="top:20px">  return 1</div><div style="top:0">def f():</div></div></div>
		<script>keys.editContext = new EditContext()</script>`})
	d.has(d.snapshot(), `textbox "Code" value="def f():\n  return 1" @`)
	d.js(`lines.insertAdjacentHTML("beforeend", "<div style='top:80px'>f()</div>")`)
	d.has(d.view(page.View{Plain: true, In: "#keys"}).Text, "def f():\n  return 1\nf()\n(the editor may hold more")
}
