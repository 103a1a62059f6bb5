package page_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mafredri/cdp/protocol/emulation"

	"bp/devtools/browsertest"
	"bp/devtools/page"
)

func (d *driver) pixels(framing page.Framing) (shot page.Image, pixels image.Image) {
	d.Helper()
	var err error
	d.with(browsertest.Patience/4, func(ctx context.Context, tab *page.Tab) { shot, err = tab.Screenshot(ctx, framing) })
	must(d, err)
	pixels, err = png.Decode(bytes.NewReader(shot.Data))
	must(d, err)
	if size := pixels.Bounds().Size(); abs(size.X-shot.Width) > 1 || abs(size.Y-shot.Height) > 1 {
		d.Errorf("a picture of %v is said to be %d by %d", size, shot.Width, shot.Height)
	}
	return shot, pixels
}

func abs(n int) int { return max(n, -n) }

// chart is an element whose red grows to the right and whose green grows downwards, so each pixel tells where it is from.
func chart(width, height int, style string) string {
	return fmt.Sprintf(`<div id=chart style="flex:none;width:%dpx;height:%dpx;background:linear-gradient(to right,#000,#f00),linear-gradient(#000,#0f0);background-blend-mode:screen;%s"></div>`, width, height, style)
}

// isChart checks that a picture is of the whole chart and of nothing else.
func (d *driver) isChart(name string, pixels image.Image, width, height int) {
	d.Helper()
	size := pixels.Bounds().Size()
	if abs(size.X-width) > 1 || abs(size.Y-height) > 1 {
		d.Errorf("%s: the picture is %v, want %d by %d", name, size, width, height)
	}
	for y := 3; y < size.Y-3; y++ {
		for x := 3 + y%7; x < size.X-3; x += 7 {
			got := color.RGBAModel.Convert(pixels.At(x, y)).(color.RGBA)
			if abs(int(got.R)-255*x/size.X) > 5 || abs(int(got.G)-255*y/size.Y) > 5 || got.B > 5 {
				d.Errorf("%s: the pixel at %d,%d is %v", name, x, y, got)
				return
			}
		}
	}
}

func TestAnElementsPictureHasItsPixels(t *testing.T) {
	const spacer = `<div style="height:1500px"></div>`
	const bar = `<div style="position:sticky;top:0;height:40px;background:blue"></div>`
	pane := func(style, content string) string {
		return `<div id=pane style="overflow:auto;width:400px;height:300px;border:5px solid blue;` + style + `">` + content + `</div>`
	}
	cases := []struct {
		name, html    string
		width, height int
	}{
		{"pane", spacer + pane("", bar+spacer+chart(500, 500, "")), 500, 500},
		{"tall", `<div style="position:fixed;inset:0 0 auto;height:50px;background:blue"></div>` + spacer + chart(200, 1100, "") + spacer, 200, 1100},
		{"scaled", pane("transform:scale(.5)", spacer+chart(300, 500, "")), 150, 250},
		{"zoomed", pane("zoom:1.5", spacer+chart(200, 400, "")), 300, 600},
		{"right-to-left", `<html dir=rtl>` + chart(1500, 200, ""), 1500, 200},
		{"escaped", pane("", chart(500, 400, "position:fixed;left:50px;top:50px")), 500, 400},
		{"frame", spacer + `<iframe src=$OTHER/inner style="width:400px;height:300px;transform:scale(.5)"></iframe>`, 150, 250},
	}
	pages := site{"/": "", "/inner": spacer + chart(300, 500, "")}
	for _, c := range cases {
		pages["/"+c.name] = c.html
	}
	d := oneWay(t, pages)
	for _, c := range cases {
		d.do(page.Open{URL: d.url + "/" + c.name})
		shot, pixels := d.pixels(page.Framing{Target: "#chart"})
		d.isChart(c.name, pixels, c.width, c.height)
		if scrolled := d.js(`scrollX + scrollY + (self.pane?.scrollTop ?? 0)`); shot.Note != "" || scrolled != "0" {
			t.Errorf("%s: scrolled by %s, with the note %q", c.name, scrolled, shot.Note)
		}
	}
}

func TestAnElementsPictureUnderAnotherToolsEmulation(t *testing.T) {
	d := oneWay(t, site{"/": `<meta name=viewport content="width=device-width"><div style="height:1500px"></div>` + chart(100, 100, "")})
	tool, err := d.browser.DialTarget(t.Context(), d.id)
	must(t, err)
	defer tool.Close()
	must(t, tool.Call(t.Context(), "Emulation.setDeviceMetricsOverride", emulation.NewSetDeviceMetricsOverrideArgs(400, 700, 2, true), nil))
	d.holds("innerWidth", "400")
	_, pixels := d.pixels(page.Framing{Target: "#chart"})
	d.isChart("a phone", pixels, 200, 200)
	must(t, tool.Call(t.Context(), "Emulation.setPageScaleFactor", emulation.NewSetPageScaleFactorArgs(2), nil))
	d.holds("visualViewport.scale", "2")
	_, pixels = d.pixels(page.Framing{Target: "#chart"})
	d.isChart("a pinch", pixels, 400, 400)
}

func TestAPictureSaysWhatItLacks(t *testing.T) {
	d := oneWay(t, site{"/": `<body style="margin:0;height:100vh;display:flex"><main style="flex:1;overflow:auto">` + chart(200, 3000, "") +
		`</main><div style="width:100px;overflow:clip"><p style="width:300px">Cut off</div>`})
	for framing, want := range map[page.Framing]string{
		{FullPage: true}: "body>main scrolls, and only",
		{Target: "main"}: "of its 3000 CSS px",
		{Target: "p"}:    "cannot be scrolled into view",
	} {
		shot, _ := d.pixels(framing)
		d.has(shot.Note, want)
	}
}

func TestPicturesOfAPageThatThePersonHasZoomed(t *testing.T) {
	t.Parallel()
	dir := browsertest.TempDir(t)
	must(t, os.Mkdir(filepath.Join(dir, "Default"), 0o700))
	zoom := fmt.Appendf(nil, `{"partition": {"default_zoom_level": {"x": %v}}}`, math.Log(1.5)/math.Log(1.2))
	must(t, os.WriteFile(filepath.Join(dir, "Default", "Preferences"), zoom, 0o600))
	const bare = `<style>body { margin: 0 } html { scrollbar-width: none }</style>`
	d := newDriver(t, browsertest.Start(t, browsertest.Options{DataDir: dir}).Endpoint, site{"/ltr": bare + chart(1000, 800, ""), "/rtl": `<html dir=rtl>` + bare + chart(1000, 800, "")})
	for _, path := range []string{"/ltr", "/rtl"} {
		d.do(page.Open{URL: d.url + path})
		d.holds(`scrollTo(document.dir ? -90 : 90, 200), devicePixelRatio`, "1.5")
		for _, framing := range []page.Framing{{FullPage: true}, {Target: "#chart"}} {
			_, pixels := d.pixels(framing)
			d.isChart(fmt.Sprint(path, framing), pixels, 1500, 1200)
		}
	}
	d.js(`chart.style.cssText += "position:fixed;inset:0;width:auto;height:auto"; document.body.style.height = "3000px"; scrollTo(0, 500)`)
	shot, pixels := d.pixels(page.Framing{MaxSide: 400})
	d.isChart("the window", pixels, 400, shot.Height)
}

func TestAnAnnotatedPictureShowsTheRefsInView(t *testing.T) {
	const place = `position:absolute;width:100px;height:40px;border:0;`
	d := oneWay(t, site{"/": `<button id=near style="` + place + `left:100px;top:100px">Near</button><button style="` + place + `top:2000px">Far</button>
		<button style="` + place + `left:600px;top:100px">Covered</button><div style="position:fixed;left:550px;top:50px;width:200px;height:200px;background:white"></div>
		<iframe src=$OTHER/inner style="position:absolute;left:200px;top:300px;border:0"></iframe>`,
		"/inner": `<button id=deep style="` + place + `left:50px;top:50px">Deep</button>`})
	d.js(`new MutationObserver(() => log("changed")).observe(document, {subtree: true, childList: true, attributes: true})`)
	isLabel := func(pixels image.Image, x, y int) bool {
		return color.RGBAModel.Convert(pixels.At(x, y)) == color.RGBA{R: 0xd4, B: 0x6a, A: 0xff}
	}
	shot, pixels := d.pixels(page.Framing{Annotate: true})
	if listed := withoutRefs(strings.Join(shot.Refs, "\n")); listed != "button \"Near\" @\nbutton \"Deep\" @" || !isLabel(pixels, 100, 87) || !isLabel(pixels, 250, 337) {
		t.Fatalf("the labels are of\n%s\nor in the wrong place", listed)
	}
	d.do(page.Click{Target: shot.Refs[1][strings.LastIndex(shot.Refs[1], "@"):]})
	d.recorded("deep")
	d.js(`scrollTo(0, 50)`)
	if shot, pixels := d.pixels(page.Framing{Annotate: true, FullPage: true}); len(shot.Refs) != 3 || !isLabel(pixels, 9, 1987) {
		t.Errorf("the whole page has %q", shot.Refs)
	}
	if shot, pixels := d.pixels(page.Framing{Annotate: true, Target: "iframe"}); len(shot.Refs) != 1 || !isLabel(pixels, 50, 37) {
		t.Errorf("the frame has %q", shot.Refs)
	}
}
