package page_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/devtools/page"
)

func (d *driver) uploads(names ...string) page.Uploads {
	files, err := page.OpenUploads(names, d.options.Remote)
	must(d, err)
	return files
}

func (d *driver) cannotOpen(name, reason string) {
	d.Helper()
	_, err := page.OpenUploads([]string{name}, d.options.Remote)
	d.has(fmt.Sprint(err), reason)
}

func TestUpload(t *testing.T) {
	d := oneWay(t, site{"/": `<body onchange="for (const file of event.target.files) file.text().then((text) => log(file.name + ':' + text)); event.target.value = ''">
		<input id=one type=file><input id=many type=file multiple hidden><button class=ask onclick="many.showPicker()">Ask</button><button class=idle>Idle</button>`})
	path := filepath.Join(t.TempDir(), "é a.txt")
	must(t, os.WriteFile(path, []byte("ü"), 0o600))
	for _, remote := range []bool{false, true} {
		d.options.Remote = remote
		d.do(page.Upload{Target: "#one", Files: d.uploads(path)})
		d.recorded("é a.txt:ü")
		d.do(page.Upload{Target: ".ask", Files: d.uploads(path, path)})
		d.recorded("é a.txt:ü é a.txt:ü")
	}
	d.fails(page.Upload{Target: "#one", Files: d.uploads(path, path)}, "takes one file")
	d.cannotOpen(path+"x", "no such file")
	must(t, exec.Command("mkfifo", path+".pipe").Run())
	d.cannotOpen(path+".pipe", "not a regular file")
	d.fails(page.Upload{Target: ".idle", Files: d.uploads(path)}, "asked for no file")
	d.fails(page.Download{Target: "#one"}, "browser's machine")
	d.recorded("")
}

// picture takes a screenshot, and checks its size against what was stated.
func (d *driver) picture(framing page.Framing) (stated page.Image, middle string) {
	d.Helper()
	d.with(browsertest.Patience, func(ctx context.Context, tab *page.Tab) {
		var err error
		stated, err = tab.Screenshot(ctx, framing)
		must(d, err)
	})
	decoded, _, err := image.Decode(bytes.NewReader(stated.Data))
	must(d, err)
	if size := decoded.Bounds().Size(); size != image.Pt(stated.Width, stated.Height) {
		d.Errorf("the picture is %v, but is said to be %dx%d", size, stated.Width, stated.Height)
	}
	r, g, b, _ := decoded.At(stated.Width/2, stated.Height/2).RGBA()
	return stated, fmt.Sprintf("%x%x%x", r>>12, g>>12, b>>12)
}

func TestP7_ATabInTheBackground(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"headless", "headed"} {
		t.Run(mode, func(t *testing.T) {
			var browser *devtools.Endpoint
			if mode == "headed" {
				browser = browsertest.Start(t, browsertest.Options{Display: browsertest.Display(t)}).Endpoint
			} else {
				browser = browsertest.Start(t, browsertest.Options{}).Endpoint
			}
			d := newDriver(t, browser, site{"/red": `<body style="background:red"><button id=ok>OK</button><input id=field>`, "/blue": `<body style="background:blue">`})
			own := *d
			d.id = browsertest.Open(t, browser, d.url+"/red")
			front := *d
			front.id = browsertest.Open(t, browser, d.url+"/blue")
			d.holds("document.hidden", "true")
			own.do(page.Open{URL: d.url + "/red"})
			for _, behind := range []*driver{d, &own} {
				for range 12 { // the first few come even from a tab that has stopped drawing
					if _, colour := behind.picture(page.Framing{}); colour != "f00" {
						t.Errorf("the picture is #%s", colour)
					}
				}
				behind.do(page.Hover{Target: "#ok"})
				behind.do(page.Click{Target: "#ok"})
				behind.do(page.Fill{Target: "#field", Value: "a"})
				behind.do(page.Press{Key: "b"})
				behind.holds(`seen + field.value`, "okab")
			}
			d.holds("document.hidden", "true")
			front.holds("document.hidden", "false")
			var pdf bytes.Buffer
			d.with(browsertest.Patience, func(ctx context.Context, tab *page.Tab) { must(t, tab.PDF(ctx, &pdf)) })
			d.has(pdf.String(), "%PDF-", "%%EOF")
		})
	}
}

func TestP11_AHugePageIsBounded(t *testing.T) {
	t.Parallel()
	var links strings.Builder
	for i := range 20000 {
		fmt.Fprintf(&links, `<a href="/%d">Link %[1]d</a> `, i)
	}
	browser := browsertest.Start(t, browsertest.Options{Args: []string{"--force-device-scale-factor=2", "--window-size=1200,900"}})
	d := newDriver(t, browser.Endpoint, site{"/": `<body style="margin:0;height:30000px;font-size:6px">` + links.String() +
		`<div id=patch style="position:absolute;top:20000px;width:200px;height:100px;background:lime"></div>`})
	d.do(page.Open{URL: d.url})
	first := d.view(page.View{})
	if len(first.Text) > page.DefaultMaxBytes+300 || first.Next != 2 || !strings.Contains(first.Text, "--page 2") {
		t.Errorf("%d bytes, ending in %s", len(first.Text), first.Text[len(first.Text)-200:])
	}
	d.has(d.view(page.View{Find: "link 19999"}).Text, `link "Link 19999" @e`)
	for framing, note := range map[page.Framing]string{{FullPage: true}: "cropped to the top 2000 of 30000", {Format: "jpeg"}: "scaled to 83%"} {
		framing.MaxSide = page.AgentMaxSide
		if stated, _ := d.picture(framing); max(stated.Width, stated.Height) != page.AgentMaxSide || !strings.Contains(stated.Note, note) {
			t.Errorf("%+v: %dx%d, %s", framing, stated.Width, stated.Height, stated.Note)
		}
	}
	if stated, colour := d.picture(page.Framing{Target: "#patch"}); colour != "0f0" || stated.Width != 400 {
		t.Errorf("the element is %d px wide and #%s", stated.Width, colour)
	}
}
