package page

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"path/filepath"
	"strings"

	cdppage "github.com/mafredri/cdp/protocol/page"

	"bp/internal/fault"
)

const (
	// AgentMaxSide is the longest side of an image that models take without loss.
	AgentMaxSide = 2000
	// maxPixels keeps a whole page within what the browser can encode and send.
	maxPixels = 160_000_000
	// maxSide is the most that a JPEG can hold, and most viewers too.
	maxSide = 65_000
)

// Framing says what a screenshot shows. The zero value is the window, as a PNG.
type Framing struct {
	FullPage bool
	Target   string // one element
	Format   string // png, jpeg or webp
	MaxSide  int    // scale and crop to this many pixels a side
	Annotate bool   // draw each control's ref on the picture
}

// FormatFor returns the format that a file's name asks for, or "" for the usual one.
func FormatFor(path string) string {
	return map[string]string{".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}[strings.ToLower(filepath.Ext(path))]
}

// Image is a screenshot.
type Image struct {
	Data   []byte `json:"-"`
	Format string `json:"format"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	// Note states any scaling, and whatever is missing.
	Note string `json:"note,omitempty"`
	// Refs has the snapshot's line for each ref that was drawn.
	Refs []string `json:"refs,omitempty"`
}

type box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// layout is in CSS pixels, from the corner of the window.
type layout struct {
	Window box     `json:"window"` // the part that is shown, which a pinch makes smaller
	Page   box     `json:"page"`
	Ratio  float64 `json:"ratio"`
	Pinch  float64 `json:"pinch"`
	Hidden bool    `json:"hidden"`
}

// A page that is written from the right overflows to the left.
const measurePage = `{
	const root = document.scrollingElement ?? document.documentElement;
	const {offsetLeft, offsetTop, scale, width, height} = visualViewport;
	const style = root && getComputedStyle(document.body ?? root);
	const overflowsLeft = style?.direction === "rtl" || style?.writingMode === "vertical-rl";
	const left = overflowsLeft ? Math.min(0, root.clientWidth - root.scrollWidth) : 0;
	({hidden: document.hidden, ratio: devicePixelRatio, pinch: scale,
		window: {x: offsetLeft, y: offsetTop, width: scale === 1 ? innerWidth : width, height: scale === 1 ? innerHeight : height},
		page: {x: left - scrollX, y: -scrollY, width: root?.scrollWidth || innerWidth, height: Math.max(root?.scrollHeight ?? 0, innerHeight)}})
}`

// Screenshot takes a picture, of a tab in the background too, and raises nothing.
func (t *Tab) Screenshot(ctx context.Context, framing Framing) (image Image, err error) {
	image.Format = cmp.Or(framing.Format, "png")
	if image.Format != "png" && image.Format != "jpeg" && image.Format != "webp" {
		return image, fault.Usage.Errorf("%q is not an image format; use png, jpeg or webp", image.Format)
	}
	if framing.MaxSide < 0 {
		return image, fault.Usage.Errorf("the longest side must be above zero")
	}
	if framing.FullPage && framing.Target != "" {
		return image, fault.Usage.Errorf("a screenshot is of the whole page or of one element, not both")
	}
	_, err = t.within(ctx, nil, func(r *run) error {
		return r.persist(func() error { return r.screenshot(framing, &image) })
	})
	return image, err
}

func (r *run) screenshot(framing Framing, image *Image) error {
	top, page, err := r.measure()
	if err != nil {
		return err
	}
	if r.awake || r.browser.IsOnDesktop() { // a tab behind another draws only now and then, unless it is being filmed
		r.link.Send(r.ctx, "Page.startScreencast", cdppage.NewStartScreencastArgs().SetFormat("jpeg").SetMaxWidth(1).SetMaxHeight(1))
		r.afterwards(func(ctx context.Context) { r.link.Send(ctx, "Page.stopScreencast", nil) })
	}
	p := &picture{top: top, page: page, framing: framing, Image: Image{Format: image.Format}}
	switch {
	case framing.Target != "":
		err = p.takeElement()
	case framing.FullPage:
		err = p.takePage()
	default:
		err = p.takeWindow()
	}
	if err != nil {
		return err
	}
	*image = p.Image
	if header := image.Data; image.Format == "png" && len(header) >= 24 { // the browser has the last word on the size
		image.Width, image.Height = int(binary.BigEndian.Uint32(header[16:])), int(binary.BigEndian.Uint32(header[20:]))
	}
	image.Note = strings.Join(p.notes, "; ")
	if framing.Target != "" { // scrolling may have loaded more frames
		if err := top.vetFrames(); err != nil {
			return err
		}
	}
	return top.vet() // it fails if another page has come since
}

func (p *picture) takeWindow() (err error) {
	window := p.page.Window
	p.size(window, p.page.Ratio*p.page.Pinch, false)
	if p.scale == 1 && !p.framing.Annotate {
		p.Data, err = p.capture(cdppage.NewCaptureScreenshotArgs().SetFormat(p.Format))
		return err
	}
	if err := p.drawWindow(window, window); err != nil {
		return err
	}
	return p.finish()
}

func (p *picture) takePage() error {
	var metrics cdppage.GetLayoutMetricsReply
	var hidden string
	if err := errors.Join(p.top.link.Call(p.top.ctx, "Page.getLayoutMetrics", nil, &metrics), p.top.call(&hidden, "hiddenInPanes")); err != nil {
		return orGone(err)
	}
	shown := p.size(p.page.Page, p.page.Ratio, true)
	if hidden != "" {
		p.notes = append(p.notes, "incomplete: "+hidden+"; a screenshot of an element in it shows all of that element")
	}
	// The clip is in the pixels of a page that the person has not zoomed.
	zoom := 1.0
	if metrics.CSSVisualViewport.Zoom != nil {
		zoom = *metrics.CSSVisualViewport.Zoom
	}
	clip := cdppage.Viewport{Width: shown.Width * zoom, Height: shown.Height * zoom, Scale: p.scale}
	args := cdppage.NewCaptureScreenshotArgs().SetClip(clip).SetCaptureBeyondViewport(true)
	if !p.framing.Annotate {
		var err error
		p.Data, err = p.capture(args.SetFormat(p.Format))
		return err
	}
	if err := p.label("page", shown, shown); err != nil {
		return err
	}
	png, err := p.capture(args)
	if err == nil {
		err = p.draw(png, shown.from(shown), p.ratio*p.scale, shown.from(shown))
	}
	if err != nil {
		return err
	}
	return p.finish()
}

// measure readies the page to be pictured.
func (r *run) measure() (top *frame, page layout, err error) {
	if top, err = r.top(); err == nil {
		err = top.vetFrames()
	}
	if err == nil {
		err = top.decode(top.evaluate(measurePage), &page)
	}
	if err == nil && page.Hidden && !r.awake {
		err = r.wake()
	}
	return top, page, err
}

// fit scales an area to a limit in device pixels. A long page is cropped
// rather than shrunk below CSS size, where its text could not be read.
func fit(area box, ratio, limit float64, mayCrop bool) (shown box, scale float64) {
	area.Width, area.Height = math.Floor(area.Width), math.Floor(area.Height)
	scale = min(1, limit/(max(area.Width, area.Height)*ratio))
	if mayCrop {
		scale = max(scale, min(1, 1/ratio, limit/(area.Width*ratio)))
		pixels := ratio * scale
		area.Height = min(area.Height, math.Floor(limit/pixels), math.Floor(maxPixels/(area.Width*pixels*pixels)))
	}
	return area, scale
}
