package page

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/internal/secrets"
)

const (
	// DefaultMaxBytes is the size of one part of a snapshot. With its first and last lines
	// it is under 28,000, since agents' shells cut output that is a little longer.
	DefaultMaxBytes = 27_000
	// These bound the first line.
	maxHeadingTitle, maxHeadingURL = 200, 600
	// refWidth is counted for every ref, so that parts end at the same lines whatever the numbers.
	refWidth = 9
	// readAhead is how far the script reads past the last line wanted. How an
	// element is shown depends on no more of its content than that.
	readAhead = 8000
	maxPart   = 1 << 20
	// unlimited is a budget that reads the whole page.
	unlimited = math.MaxInt32
)

// View says what a snapshot shows. The zero value is the first part of the whole page.
type View struct {
	In           string // a target to narrow it to
	ControlsOnly bool
	URLs         bool   // the address of each link
	Find         string // only the lines that hold this text, with their surroundings
	Plain        bool   // readable text in place of roles and refs

	Full        bool // no cap on size
	MaxBytes    int  // replaces DefaultMaxBytes
	MaxElements int  // a cap on the lines with a ref in each part
	Part        int  // which part of a capped snapshot, from 1
}

// Snapshot is a page as text.
type Snapshot struct {
	Title string `json:"title"`
	URL   string `json:"url"`
	// Text is safe for a terminal. Unless the view was Plain, its first line names the page.
	Text string `json:"text"`
	// Next is the part that continues this one, or 0 if nothing was cut.
	Next    int `json:"next_page,omitempty"`
	Matches int `json:"matches,omitempty"` // of View.Find
}

// Snapshot reads the page. Each element that it shows for the first time gets a ref.
func (t *Tab) Snapshot(ctx context.Context, view View) (snapshot Snapshot, err error) {
	if view.Part < 0 || view.Part > maxPart || view.MaxElements < 0 {
		return snapshot, fault.Usage.Errorf("the page number and the most elements must be positive")
	}
	view.Part = max(view.Part, 1)
	_, err = t.within(ctx, nil, func(r *run) error {
		return r.persist(func() (err error) {
			snapshot, err = r.snapshot(view)
			return err
		})
	})
	return snapshot, err
}

func (r *run) snapshot(view View) (Snapshot, error) {
	options := readOptions{Budget: unlimited, ControlsOnly: view.ControlsOnly, URLs: view.URLs, Plain: view.Plain, AllOptions: true}
	if !view.Full && view.Find == "" {
		options.Budget, options.AllOptions = view.Part*cmp.Or(view.MaxBytes, DefaultMaxBytes)+readAhead, false
	}
	page, err := r.read(view.In, options)
	if err == nil && page.Cut {
		// The script only estimates sizes, and must not be what ends a part.
		if _, more, _ := partOf(page.lines, view); !more {
			options.Budget = unlimited
			page, err = r.read(view.In, options)
		}
	}
	if err != nil {
		return Snapshot{}, err
	}
	snapshot := Snapshot{Title: secrets.Title(page.Title), URL: ShowURL(page.URL)}
	lines := page.lines
	if view.URLs {
		maskLinks(lines)
	}
	if view.Find != "" {
		if lines, snapshot.Matches = matching(lines, view.Find); snapshot.Matches == 0 {
			return snapshot, fault.Advise(fmt.Errorf("nothing in %s holds %s", snapshot.URL, quote(view.Find)), "%s shows what is there", fault.Run("snapshot"))
		}
	}
	lines, more, err := partOf(lines, view)
	if err != nil {
		return snapshot, err
	}
	first, err := r.giveRefs(lines)
	if err != nil {
		return snapshot, err
	}
	var text strings.Builder
	text.Grow(len(page.Text) + len(lines)*8)
	indent := 0
	if !view.Plain {
		fmt.Fprintf(&text, "page %s %s\n", quote(shorten(snapshot.Title, maxHeadingTitle)), shorten(snapshot.URL, maxHeadingURL))
		indent = 1
	}
	writeLines(&text, lines, indent, first)
	if page.Loading && !view.Plain {
		text.WriteString("(the page is still loading)\n")
	}
	if more {
		snapshot.Next = view.Part + 1
		fmt.Fprintf(&text, "(cut here; --page %d continues, --full shows all, and `find` or --in narrows)\n", snapshot.Next)
	}
	snapshot.Text = plaintext.Block(strings.TrimSuffix(text.String(), "\n"))
	return snapshot, nil
}

// maskLinks masks the secrets in each link's address, which is the last of its states.
func maskLinks(lines []line) {
	const state = ` url="`
	for i, l := range lines {
		start, end := strings.LastIndex(l.text, state)+len(state), strings.LastIndexByte(l.text, '"')
		if start >= len(state) && start < end {
			lines[i].text = l.text[:start] + secrets.URL(l.text[start:end]) + l.text[end:]
		}
	}
}

func writeLines(text *strings.Builder, lines []line, indent, nextRef int) {
	for _, l := range lines {
		for range l.depth + indent {
			text.WriteString("  ")
		}
		text.WriteString(l.text)
		if l.owner != nil {
			text.WriteString(" @e")
			text.WriteString(strconv.Itoa(nextRef))
			nextRef++
		}
		text.WriteByte('\n')
	}
}

// partOf returns the lines of the view's part, and whether more follow.
func partOf(lines []line, view View) (part []line, more bool, err error) {
	number, start, size, elements := 1, 0, 0, 0
	for i, l := range lines {
		text, hasRef := l.cutRef()
		width, count := len(text)+2*l.depth+3, 0
		if hasRef {
			width, count = width+refWidth, 1
		}
		full := !view.Full && size+width > cmp.Or(view.MaxBytes, DefaultMaxBytes) || view.MaxElements > 0 && elements+count > view.MaxElements
		if full && i > start {
			if number == view.Part {
				return lines[start:i], true, nil
			}
			number, start, size, elements = number+1, i, 0, 0
		}
		size, elements = size+width, elements+count
	}
	if number < view.Part {
		return nil, false, fault.Usage.Errorf("there is no page %d; the last is %d", view.Part, number)
	}
	return lines[start:], false, nil
}
