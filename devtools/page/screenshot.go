package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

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
	// Note states any scaling or cropping.
	Note string `json:"note,omitempty"`
}

type box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// layout is in CSS pixels.
type layout struct {
	Window box     `json:"window"`
	Page   box     `json:"page"`
	Ratio  float64 `json:"ratio"`
	Hidden bool    `json:"hidden"`
}

const measurePage = `{
	const root = document.scrollingElement ?? document.documentElement;
	({hidden: document.hidden, ratio: devicePixelRatio,
		window: {x: scrollX, y: scrollY, width: innerWidth, height: innerHeight},
		page: {width: root?.scrollWidth || innerWidth, height: Math.max(root?.scrollHeight ?? 0, innerHeight)}})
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
	var area box
	if framing.Target != "" {
		var err error
		if area, err = r.boxOf(framing.Target); err != nil {
			return err
		}
	}
	top, page, err := r.measure()
	if err != nil {
		return err
	}
	switch {
	case framing.Target != "":
		area.X, area.Y = area.X+page.Window.X, area.Y+page.Window.Y
	case framing.FullPage:
		area = page.Page
	default:
		area = page.Window
	}
	limit := cmp.Or(framing.MaxSide, maxSide)
	if image.Format == "webp" {
		limit = min(limit, 16383)
	}
	shown, scale := fit(area, page.Ratio, float64(limit), area != page.Window)
	args := params{"format": image.Format, "optimizeForSpeed": true}
	if shown != page.Window || scale != 1 {
		args["clip"] = params{"x": shown.X, "y": shown.Y, "width": shown.Width, "height": shown.Height, "scale": scale}
		args["captureBeyondViewport"] = shown.Y+shown.Height > page.Window.Y+page.Window.Height || shown.Y < page.Window.Y || shown.Width > page.Window.Width
	}
	var reply struct {
		Data []byte `json:"data"`
	}
	r.awaiting = "the browser to draw the page"
	if r.awake { // a tab behind another draws only now and then, unless it is being filmed
		r.link.Send(r.ctx, "Page.startScreencast", params{"format": "jpeg", "maxWidth": 1, "maxHeight": 1})
		r.afterwards(func(ctx context.Context) { r.link.Send(ctx, "Page.stopScreencast", nil) })
	}
	if err := r.link.Call(r.ctx, "Page.captureScreenshot", args, &reply); err != nil {
		return orGone(err)
	}
	image.Data = reply.Data
	image.Width, image.Height = int(math.Round(shown.Width*page.Ratio*scale)), int(math.Round(shown.Height*page.Ratio*scale))
	image.Note = fitNote(area, shown, scale)
	return top.vet() // it fails if another page has come since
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

// boxOf scrolls a target into view and returns its box in the window.
func (r *run) boxOf(text string) (area box, err error) {
	element, err := r.find(text, "reveal", params{"block": "nearest"}, &area)
	if err != nil {
		return area, err
	}
	if area.Width < 1 || area.Height < 1 {
		return area, fmt.Errorf("%s has no size", element.Label)
	}
	if element.frame.parent == nil {
		return area, nil
	}
	if err := element.frame.call(nil, "drawn"); err != nil {
		return area, err
	}
	near := shot{found: element, point: point{area.X, area.Y}}
	far := shot{found: element, point: point{area.X + area.Width, area.Y + area.Height}}
	err = errors.Join(near.lift(""), far.lift(""))
	return box{near.X, near.Y, far.X - near.X, far.Y - near.Y}, err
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

func fitNote(area, shown box, scale float64) string {
	var notes []string
	if scale < 1 {
		notes = append(notes, fmt.Sprintf("scaled to %.0f%%", 100*scale))
	}
	if shown.Height < math.Floor(area.Height) {
		notes = append(notes, fmt.Sprintf("cropped to the top %.0f of %.0f CSS px; scroll and take the window for the rest", shown.Height, area.Height))
	}
	return strings.Join(notes, ", ")
}
