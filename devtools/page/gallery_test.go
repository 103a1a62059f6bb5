package page_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bp/devtools/browsertest/toolbox"
	"bp/devtools/page"
)

// gallery opens a page of real widgets. Its source is in .ci/gallery.
func gallery(t *testing.T, name string) *driver {
	t.Parallel()
	bundles := filepath.Join(toolbox.Dir, "gallery", "pages", "current")
	if _, err := os.Stat(filepath.Join(bundles, name+".js")); err != nil {
		t.Fatal("the widget gallery is not installed; `make test` installs it")
	}
	d := newDriver(t, sharedBrowser(t), site{"/": fmt.Sprintf(`<html lang=en><link rel=stylesheet href=/bundles/%[1]s.css><body><script src=/bundles/%[1]s.js></script>`, name)})
	d.mux.Handle("/bundles/", http.StripPrefix("/bundles", http.FileServer(http.Dir(bundles))))
	d.keep = true
	d.do(page.Open{URL: d.url})
	d.do(page.Wait{Selector: "button, input, [role=textbox], [data-id]"})
	return d
}

// appHas does not wait: a value must have reached the application by the time that its action returns.
func (d *driver) appHas(key, want string) {
	d.Helper()
	if got := d.js("String(state." + key + ")"); got != want {
		d.Errorf("the application's %s is %.200q, want %.200q", key, got, want)
	}
}

// sets fills the control on a snapshot's line, and checks the application's own state.
func (d *driver) sets(line, value, key, want string) {
	d.Helper()
	d.do(page.Fill{Target: d.ref(line), Value: value})
	d.appHas(key, want)
}

// refuses checks that a fill fails and leaves the application's state alone.
func (d *driver) refuses(line, value, key, reason string) {
	d.Helper()
	before := d.js("String(state." + key + ")")
	d.fails(page.Fill{Target: d.ref(line), Value: value}, reason)
	d.appHas(key, before)
}

func TestGalleryRadix(t *testing.T) {
	d := gallery(t, "radix")
	d.do(page.Click{Target: d.ref(`button "Actions"`)})
	d.do(page.Click{Target: d.ref(`menuitem "Duplicate"`)})
	d.appHas("menu", "Duplicate")
	d.sets(`button "Actions"`, "Rename", "menu", "Rename")
	d.sets(`combobox "Item"`, "Item 50", "select", "Item 50")
	d.sets(`combobox "Item"`, "Item 5", "select", "Item 5")
	d.refuses(`combobox "Item"`, "Item 3", "select", "disabled")
	d.sets(`slider "Volume"`, "73", "slider", "73")
	d.sets(`textbox "Character 1`, "123456", "code", "123456")
	d.sets(`textbox "Character 1`, "654321", "code", "654321")
	d.sets(`switch "Alerts"`, "true", "switch", "true")
}

func TestGalleryAntDesign(t *testing.T) {
	d := gallery(t, "antd")
	d.do(page.Click{Target: d.ref(`button "Actions"`)})
	d.do(page.Wait{Text: "Rename"})
	d.do(page.Click{Target: d.ref(`menuitem "Rename"`)})
	d.appHas("menu", "Rename")
	d.sets(`combobox "Item"`, "Item 45", "virtual", "Item 45")
	d.sets(`combobox "Item"`, "Item 4", "virtual", "Item 4")
	d.sets(`combobox "Search"`, "Item 150", "search", "Item 150")
	d.sets(`combobox "By id"`, "Item 25", "byId", "24")
	d.refuses(`combobox "By id"`, "Item 31", "byId", "has no option")
	d.sets(`combobox "Basket"`, "Pear, Apple", "several", "Pear,Apple")
	d.sets(`combobox "Basket"`, "Plum", "several", "Plum")
	d.sets(`textbox "Due"`, "2030-12-31", "date", "2030-12-31")
	d.refuses(`textbox "Due"`, "2050-01-01", "date", "did not land")
	d.sets(`slider "Volume"`, "73", "slider", "73")
	d.sets(`spinbutton "Amount"`, "1234.5", "amount", "1234.5")
	d.refuses(`spinbutton "Amount"`, "9000", "amount", "5000")
	d.sets(`textbox "Character 1`, "123456", "code", "123456")
	d.sets(`combobox "Anything"`, "Quince", "free", "Quince")

	d.do(page.Click{Target: d.ref(`combobox "Item"`)})
	d.do(page.Wait{Selector: `[title="Item 5"]`})
	d.contains(d.do(page.Scroll{Direction: "bottom", Target: `[title="Item 5"]`}), "scrolled bottom")
	d.has(d.snapshot(), "Item 200")
}

func TestGalleryMUI(t *testing.T) {
	d := gallery(t, "mui")
	d.sets(`combobox "Fruit`, "Apple", "select", "Apple")
	d.refuses(`combobox "Fruit`, "Fig", "select", `no option "Fig"; it has "Apple", "Pineapple"`)
	d.sets(`combobox "Basket`, "Pear, Apple", "several", "Pear,Apple")
	d.sets(`combobox "Search"`, "Item 15", "search", "Item 15")
	d.sets(`spinbutton "Month"`, "2030-12-31", "date", "2030-12-31")
	d.do(page.Fill{Target: d.ref(`spinbutton "Month"`), Value: "02/03/2031", Keys: true})
	d.appHas("date", "2031-02-03")
	d.sets(`spinbutton "Hours"`, "17:05", "time", "17:05")
	d.sets(`slider "Volume"`, "73", "slider", "73")
	d.sets(`textbox "Phone"`, "5551234567", "mask", "5551234567")
}

func TestGalleryListsThatReplaceASelect(t *testing.T) {
	d := gallery(t, "selects")
	for _, library := range []string{"select2", "choices", "tom", "bare", "slim"} {
		one, several := library+"One", library+"Several"
		// A widget's own list is the target once, and the select that it hides once.
		d.do(page.Fill{Target: "#" + several + "Box [role=combobox]", Value: "Plum, Pear"})
		d.appHas(several, "Pear,Plum")
		d.do(page.Fill{Target: "#" + several, Value: "Fig"})
		d.appHas(several, "Fig")
		d.do(page.Fill{Target: "#" + one + "Box [role=combobox]", Value: "Fig"})
		d.appHas(one, "Fig")
		d.do(page.Fill{Target: "#" + one, Value: "Pear"})
		d.holds(`[...`+one+`Box.querySelectorAll("div, span")].some((el) => el.firstChild?.data === "Pear" && el.checkVisibility({visibilityProperty: true}))`, "true")
		d.appHas(one, "Pear")
	}
	d.fails(page.Fill{Target: "#select2Several", Value: "Kiwi"}, `no option "Kiwi".*"Apple", "Pear"`)
	d.appHas("select2Several", "Fig")
}

func TestGalleryCodeEditors(t *testing.T) {
	var long strings.Builder
	for i := range 300 {
		fmt.Fprintf(&long, "function f%d(a) {\n\tif (a) {\n      return [\"(\";\n", i)
	}
	for bundle, names := range map[string][]string{"monaco": {"Modern", "Classic"}, "codemirror": {"Source"}} {
		t.Run(bundle, func(t *testing.T) {
			d := gallery(t, bundle)
			for _, name := range names {
				line := `textbox "` + name
				d.do(page.Click{Target: d.ref(line)})
				d.sets(line, long.String(), name, long.String())
				if read := d.view(page.View{Plain: true, In: d.ref(line), Full: true}).Text; strings.TrimSpace(read) != strings.TrimSpace(long.String()) {
					t.Errorf("%s reads as %d bytes of %d: %.200q", name, len(read), long.Len(), read)
				}
				d.sets(line, "", name, "")
				d.sets(line, "(", name, "(")
				d.do(page.Paste{Text: "a", Target: d.ref(line)})
				d.do(page.Type{Text: "1"})
				d.appHas(name, "(a1")
			}
		})
	}
}

func TestGallerySortableJS(t *testing.T) {
	d := gallery(t, "sortable")
	for _, list := range []string{"native", "mouse"} {
		d.do(page.Drag{From: d.ref(list + " A"), To: d.ref(list + " C")})
		d.appHas(list, "BCAD")
		d.do(page.Drag{From: d.ref(list + " D"), To: d.ref(list + " B")})
		d.appHas(list, "DBCA")
	}
}
