package page

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/segmentio/encoding/json"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/internal/secrets"
)

// Outcome is what an action did and what that caused.
type Outcome struct {
	Did        string      `json:"did,omitempty"`
	Navigation *Navigation `json:"navigation,omitempty"`
	NewTabs    []NewTab    `json:"new_tabs,omitempty"`
	Downloads  []Saved     `json:"downloads,omitempty"`
	Dialogs    []Dialog    `json:"dialogs,omitempty"`
	Notes      []string    `json:"notes,omitempty"`
	// OpenText says that the action entered a text, and that the field was no password's.
	OpenText bool `json:"-"`
	// Advice holds the remedies that the notes name.
	Advice []fault.Advice `json:"-"`
	// Value is the result of an Eval, as JSON. It is nil for undefined.
	Value json.RawMessage `json:"value,omitempty"`
}

// Navigation is the page that a tab has come to.
type Navigation struct {
	URL    string `json:"url"`
	Title  string `json:"title"`
	Status int    `json:"status,omitempty"` // of HTTP; 0 within a document and for other schemes
}

// NewTab is a tab that the page opened.
type NewTab struct {
	ID  string `json:"id"`
	URL string `json:"url"`
}

// String has a line for each thing that happened, safe for a terminal. It leaves Value out.
func (o Outcome) String() string {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, plaintext.Line(fmt.Sprintf(format, args...))) }
	if o.Did != "" {
		add("%s", o.Did)
	}
	for _, dialog := range o.Dialogs {
		if dialog.Accepted {
			add("accepted %s", dialog)
		} else {
			add("dismissed %s", dialog)
		}
	}
	if page := o.Navigation; page != nil && page.Status >= 400 {
		add("now at %s %s (HTTP %d)", quote(page.Title), page.URL, page.Status)
	} else if page != nil {
		add("now at %s %s", quote(page.Title), page.URL)
	}
	for _, tab := range o.NewTabs {
		add("new tab %s %s", tab.ID, tab.URL)
	}
	for _, file := range o.Downloads {
		switch {
		case file.Path != "":
			add("downloaded %s (%d bytes)", file.Path, file.Bytes)
		case file.State == downloadComplete:
			add("downloaded %s (%d bytes) to the browser's download folder", quote(file.Name), file.Bytes)
		default:
			add("download of %s: %s", quote(file.Name), file.State)
		}
	}
	for _, note := range o.Notes {
		add("%s", note)
	}
	return strings.Join(lines, "\n")
}

// ValueText is Value for a terminal or a model: a string bare, anything else as JSON.
func (o Outcome) ValueText() string {
	var text string
	if len(o.Value) > 0 && o.Value[0] == '"' && json.Unmarshal(o.Value, &text) == nil {
		return text
	}
	return string(o.Value)
}

const quoteLimit = 500

// quote keeps a page's text from posing as ours.
func quote(text string) string {
	return strconv.Quote(shorten(text, quoteLimit))
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// ShowURL masks an address's secrets and cuts it to a length that can be shown.
func ShowURL(address string) string {
	if strings.HasPrefix(address, "data:") {
		return shorten(strings.ReplaceAll(address, " ", "%20"), 60)
	}
	return shorten(secrets.URL(address), 2000)
}
