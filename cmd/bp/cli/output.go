package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/segmentio/encoding/json"
	"golang.org/x/term"

	"bp/internal/plaintext"
)

// noticef writes a remark to standard error. It is safe for concurrent use.
func (a *app) noticef(format string, args ...any) {
	a.noticeMu.Lock()
	defer a.noticeMu.Unlock()
	fmt.Fprintln(a.stderr, plaintext.Block(fmt.Sprintf(format, args...)))
}

// result prints value under --json, and otherwise text, if there is any, with a newline.
func (a *app) result(value any, text string) error {
	if a.json {
		return a.printJSON(value)
	}
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(a.stdout, plaintext.Block(text))
	return err
}

// printJSON prints one value. It also escapes the controls that JSON lets
// through and a terminal would obey, which leaves the value the same.
func (a *app) printJSON(value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if isTerminal(a.stdout) {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(a.stdout, plaintext.JSON(encoded.String()))
	return err
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// colour is an ANSI foreground code. The basic palette suits light and dark terminals.
type colour string

const (
	plain  colour = ""
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
)

// table lines up rows of text that may come from pages. On a terminal it has a heading and colour.
type table struct {
	heading []string
	rows    [][]string
	// tint picks a cell's colour, and may be nil.
	tint func(column int, text string) colour
}

// maxPadding keeps one long title from pushing every row's later columns off the screen.
const maxPadding = 50

func (a *app) printTable(t table) error {
	terminal := isTerminal(a.stdout)
	if terminal && len(t.rows) > 0 && t.heading != nil {
		t.rows = append([][]string{t.heading}, t.rows...)
	}
	var widths []int
	cellWidths := make([][]int, len(t.rows))
	for i, row := range t.rows {
		cellWidths[i] = make([]int, len(row))
		for column, text := range row {
			row[column] = plaintext.Line(text)
			if column == len(widths) {
				widths = append(widths, 0)
			}
			if column < len(row)-1 { // nothing follows the last
				cellWidths[i][column] = runewidth.StringWidth(row[column])
			}
			widths[column] = max(widths[column], min(maxPadding, cellWidths[i][column]))
		}
	}
	coloured := terminal && t.tint != nil && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	var out strings.Builder
	for i, row := range t.rows {
		var line strings.Builder
		for column, text := range row {
			padding := strings.Repeat(" ", max(0, widths[column]-cellWidths[i][column])+2)
			if coloured && t.tint(column, text) != plain {
				text = "\x1b[" + string(t.tint(column, text)) + "m" + text + "\x1b[0m"
			}
			line.WriteString(text + padding)
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	_, err := io.WriteString(a.stdout, out.String())
	return err
}

func mark(marked bool) string {
	if marked {
		return "*"
	}
	return " "
}
