package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	cdppage "github.com/mafredri/cdp/protocol/page"

	"bp/internal/plaintext"
)

// maxWebPSide is the most that the format can hold.
const maxWebPSide = 16383

// picture is a screenshot in the making. Unless the browser can take it in one
// go, the script puts it together on a canvas, where it also draws the refs.
type picture struct {
	Image
	top     *frame
	page    layout
	framing Framing
	ratio   float64 // device pixels for each CSS pixel
	scale   float64 // the picture's pixels for each device pixel
	canvas  int     // the script's handle, once there is one
	labels  []label
	notes   []string
}

// label is a ref, and its element's box in CSS pixels from the picture's corner.
type label struct {
	Ref string `json:"ref"`
	Box box    `json:"box"`
}

// size settles the picture's size, and returns as much of the area as it will hold.
func (p *picture) size(area box, ratio float64, mayCrop bool) (shown box) {
	limit := cmp.Or(p.framing.MaxSide, maxSide)
	if p.Format == "webp" {
		limit = min(limit, maxWebPSide)
	}
	p.ratio = ratio
	shown, p.scale = fit(area, ratio, float64(limit), mayCrop)
	p.Width = max(1, int(math.Round(shown.Width*ratio*p.scale)))
	p.Height = max(1, int(math.Round(shown.Height*ratio*p.scale)))
	if p.scale < 1 {
		p.notes = append(p.notes, fmt.Sprintf("scaled to %.0f%%", 100*p.scale))
	}
	if shown.Height < math.Floor(area.Height) {
		p.notes = append(p.notes, fmt.Sprintf("cropped to the top %.0f of %.0f CSS px; scroll and take the window for the rest", shown.Height, area.Height))
	}
	return shown
}

func (p *picture) capture(args *cdppage.CaptureScreenshotArgs) ([]byte, error) {
	var reply cdppage.CaptureScreenshotReply
	p.top.awaiting = "the browser to draw the page"
	err := p.top.link.Call(p.top.ctx, "Page.captureScreenshot", args.SetOptimizeForSpeed(true), &reply)
	return reply.Data, orGone(err)
}

// drawWindow draws a part of the window. Both boxes are in the window: the area that the picture is of, and the part.
// The whole window is taken, since a clip would mean other pixels under each kind of zoom.
func (p *picture) drawWindow(area, part box) error {
	if p.framing.Annotate {
		if err := p.label("window", area, part); err != nil {
			return err
		}
	}
	png, err := p.capture(cdppage.NewCaptureScreenshotArgs())
	if err != nil {
		return err
	}
	return p.draw(png, p.page.Window.from(area), p.ratio, part.from(area))
}

func (p *picture) draw(png []byte, area box, ratio float64, part box) error {
	if p.canvas == 0 {
		if err := p.top.call(&p.canvas, "newPicture", p.Width, p.Height, p.ratio*p.scale); err != nil {
			return err
		}
	}
	return p.top.call(nil, "drawPart", p.canvas, png, area, ratio, part)
}

func (p *picture) finish() error {
	err := p.top.call(&p.Data, "finishPicture", p.canvas, append([]label{}, p.labels...), p.Format)
	if err == nil && len(p.Data) == 0 {
		err = fmt.Errorf("the browser cannot make a picture of %d by %d pixels; ask for a smaller one", p.Width, p.Height)
	}
	return err
}

// label gives a ref to each control in a part of the area, and notes where to draw it.
func (p *picture) label(extent string, area, part box) error {
	page, err := p.top.read(readOptions{Budget: unlimited, InView: extent})
	if err != nil {
		return err
	}
	lines := slices.DeleteFunc(page.lines, func(l line) bool { return l.box == nil || !l.box.meets(part) })
	first, err := p.top.giveRefs(lines)
	if err != nil {
		return err
	}
	for i, text := range flatLines(lines, first) {
		ref := text[strings.LastIndexByte(text, '@')+1:]
		if !slices.ContainsFunc(p.labels, func(known label) bool { return known.Ref == ref }) {
			p.labels = append(p.labels, label{Ref: ref, Box: lines[i].box.from(area)})
			p.Refs = append(p.Refs, plaintext.Line(text))
		}
	}
	return nil
}

// liftBoxes carries the boxes of a frame's lines into the window of its parent.
func (d *document) liftBoxes() error {
	boxes := []*box{}
	for _, l := range d.lines {
		if l.box != nil {
			boxes = append(boxes, l.box)
		}
	}
	var lifted []box
	if err := d.frame.parent.call(&lifted, "boxesOutOfFrame", d.frame.slot, boxes); err != nil {
		return err
	}
	for i := range lifted {
		*boxes[i] = lifted[i]
	}
	return nil
}

// from is the box as seen from another's corner.
func (b box) from(origin box) box {
	return box{X: b.X - origin.X, Y: b.Y - origin.Y, Width: b.Width, Height: b.Height}
}

func (b box) meets(other box) bool {
	return min(b.X+b.Width, other.X+other.Width) > max(b.X, other.X) && min(b.Y+b.Height, other.Y+other.Height) > max(b.Y, other.Y)
}
