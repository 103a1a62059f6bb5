package page

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"bp/devtools"
)

// The script ends a line with one of these. Page text never holds them unescaped.
const (
	newRefMark = "\x01" // the element has no ref yet
	frameMark  = "\x02" // a frame, whose slot follows
)

// readOptions is what the script's read takes.
type readOptions struct {
	Budget       int    `json:"budget"`
	ControlsOnly bool   `json:"controlsOnly"`
	AllOptions   bool   `json:"allOptions"`
	URLs         bool   `json:"urls"`
	Plain        bool   `json:"plain"`
	Within       int    `json:"within"`
	Session      string `json:"session"`
	Named        *named `json:"named,omitempty"`  // only the items with this role and name
	InView       string `json:"inView,omitempty"` // only the controls that a picture of the "window" or the "page" shows
}

// document is what was read in one frame.
type document struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Loading bool   `json:"loading"`
	Cut     bool   `json:"cut"` // it, or one of its frames, was not read to the end
	Text    string `json:"text"`
	Handle  int    `json:"handle"`
	Needs   *needs `json:"needs"`
	// CustomTags is not nil if custom elements may have roles that the script cannot see.
	CustomTags []string `json:"customTags"`
	// Matches counts the items that readOptions.Named asked for, and Match is a handle on the first.
	Matches int `json:"matches"`
	Match   int `json:"match"`
	// Boxes has one for each line of Text, if readOptions.InView was set.
	Boxes []box `json:"boxes"`

	frame      *frame
	matchFrame *frame
	late       bool   // a frame did not answer
	lines      []line // with those of its frames in place
}

// line is a line of output, before any new ref is put on it.
type line struct {
	text  string
	depth int       // levels of indentation beyond those in text
	owner *document // set if the element needs a ref
	index int       // among the owner's elements that need one
	box   *box      // in the window of the document that has the line
}

// read reads the page, or the part that a target names, with all its frames.
func (r *run) read(within string, options readOptions) (*document, error) {
	var page *document
	err := r.persist(func() error {
		start, err := r.readFrom(within, &options)
		if err != nil {
			return err
		}
		if page, err = start.read(options); err == nil && page.Loading && within == "" {
			return passing{errStillLoading}
		}
		return err
	})
	if errors.Is(err, errStillLoading) && page != nil {
		return page, nil
	}
	return page, err
}

var errStillLoading = errors.New("the page is still loading")

func (r *run) readFrom(within string, options *readOptions) (*frame, error) {
	if within == "" {
		var document *devtools.Pending
		if !options.Plain && r.greet() == nil {
			document = askForDocument(r.ctx, r.link) // shares the round trip of top
		}
		top, err := r.top()
		if err == nil {
			top.document = document
		}
		return top, err
	}
	what, err := parseTarget(within)
	if err != nil {
		return nil, err
	}
	element, err := r.act(what, "hold", nil, nil)
	options.Within = element.Handle
	return element.frame, err
}

func (f *frame) read(options readOptions) (*document, error) {
	seen, err := f.lookForUnseen(!options.Plain)
	if err != nil {
		return nil, err
	}
	options.Session = f.options.Session
	doc := &document{frame: f, matchFrame: f}
	if err := f.call(doc, "read", options, seen); err != nil {
		return nil, err
	}
	if doc.Needs != nil {
		if err := f.handOver(seen, *doc.Needs); err != nil {
			return nil, orGone(err)
		}
		if err := f.call(doc, "read", options, nil); err != nil {
			return nil, err
		}
	}
	if doc.CustomTags != nil {
		changed, err := f.readInternals(doc.CustomTags)
		if err == nil && changed {
			err = f.call(doc, "read", options, nil)
		}
		if err != nil {
			return nil, orGone(err)
		}
	}
	options.Within = 0
	doc.split(options)
	return doc, nil
}

// split cuts the text into lines and puts each frame's lines under its own.
func (d *document) split(options readOptions) {
	if d.Text == "" {
		return
	}
	texts := strings.Split(d.Text, "\n")
	var slots []int
	for _, text := range texts {
		if _, slot, isFrame := strings.Cut(text, frameMark); isFrame {
			number, _ := strconv.Atoi(slot)
			slots = append(slots, number)
		}
	}
	inner := make([]*document, len(slots))
	failures := d.frame.eachChild(slots, func(i int, child *frame) (err error) {
		if inner[i], err = child.read(options); err == nil && options.InView != "" {
			err = inner[i].liftBoxes()
		}
		return err
	})
	d.lines = make([]line, 0, len(texts))
	fresh, frames := 0, 0
	for i, text := range texts {
		var place *box
		if i < len(d.Boxes) {
			place = &d.Boxes[i]
		}
		if bare, needsRef := strings.CutSuffix(text, newRefMark); needsRef {
			d.lines = append(d.lines, line{text: bare, owner: d, index: fresh, box: place})
			fresh++
		} else if bare, _, isFrame := strings.Cut(text, frameMark); isFrame {
			d.addFrame(bare, inner[frames], failures[frames], options.Plain)
			frames++
		} else {
			d.lines = append(d.lines, line{text: text, box: place})
		}
	}
}

func (d *document) addFrame(heading string, inner *document, failure error, plain bool) {
	if failure == nil && inner.URL == errorPage {
		failure = errors.New("it failed to load")
	}
	if failure != nil {
		d.late = d.late || errors.Is(failure, context.DeadlineExceeded)
		if plain {
			heading = "iframe"
		}
		d.lines = append(d.lines, line{text: heading + " (not read: " + whyUnread(failure) + ")"})
		return
	}
	d.Cut, d.late = d.Cut || inner.Cut, d.late || inner.late
	if inner.Matches > 0 {
		d.Matches, d.Match, d.matchFrame = d.Matches+inner.Matches, inner.Match, inner.matchFrame
	}
	depth := 0
	if !plain {
		d.lines = append(d.lines, line{text: heading})
		depth = line{text: heading}.level() + 1
	}
	for _, l := range inner.lines {
		l.depth += depth
		d.lines = append(d.lines, l)
	}
}

func whyUnread(failure error) string {
	if _, refused := errors.AsType[forbidden](failure); refused {
		return "its address is not allowed"
	}
	switch {
	case errors.Is(failure, context.DeadlineExceeded):
		return "it did not answer"
	case errors.Is(failure, errGone):
		return "it is loading"
	}
	return strings.ReplaceAll(failure.Error(), "\n", " ")
}

// level is how deeply the line is nested.
func (l line) level() int {
	return l.depth + (len(l.text)-len(strings.TrimLeft(l.text, " ")))/2
}

// cutRef returns the text before the line's ref, if it has or needs one.
func (l line) cutRef() (string, bool) {
	if l.owner != nil {
		return l.text, true
	}
	bare := strings.TrimRight(l.text, "0123456789")
	if before, hasRef := strings.CutSuffix(bare, " @e"); hasRef && bare != l.text {
		return before, true
	}
	return l.text, false
}
