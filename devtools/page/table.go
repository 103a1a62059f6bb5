package page

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bp/internal/plaintext"
	"bp/internal/spreadsheet"
)

// Table is a table or an ARIA grid. Each row has a cell for every column.
type Table struct {
	Columns []string   `json:"columns"` // empty if it has no headings
	Rows    [][]string `json:"rows"`
	// Note says so if the page has drawn only a part of the table.
	Note string `json:"note,omitempty"`
}

// Table reads the table that a target is, holds or is in. With no target, the page must have exactly one.
func (t *Tab) Table(ctx context.Context, target string) (Table, error) {
	var drawn struct {
		Table
		DrawnRows     int `json:"drawnRows"`
		StatedRows    int `json:"statedRows"`
		StatedColumns int `json:"statedColumns"`
	}
	_, err := t.within(ctx, nil, func(r *run) error {
		return r.persist(func() error {
			top, err := r.top()
			if err == nil {
				_, err = top.adoptClosedRoots()
			}
			if err != nil {
				return err
			}
			what, err := parseTarget(cmp.Or(target, ":root"))
			if err == nil {
				_, err = r.act(what, "readTable", nil, &drawn)
			}
			return err
		})
	})
	table := drawn.Table
	switch {
	case drawn.StatedRows > drawn.DrawnRows:
		table.Note = fmt.Sprintf("the page has drawn %d of the table's %d rows; scroll it or turn its page for the rest", drawn.DrawnRows, drawn.StatedRows)
	case drawn.StatedRows < 0:
		table.Note = "the table may have more rows than the page has drawn; scroll it for the rest"
	case len(table.Rows) > 0 && drawn.StatedColumns > len(table.Rows[0]):
		table.Note = fmt.Sprintf("the page has drawn %d of the table's %d columns; scroll it for the rest", len(table.Rows[0]), drawn.StatedColumns)
	}
	return table, err
}

// CSV is the table as text that is safe in a spreadsheet and in a terminal, with no line break at its end.
func (t Table) CSV() string {
	var lines []string
	if len(t.Columns) > 0 {
		lines = append(lines, spreadsheet.Line(t.Columns))
	}
	for _, row := range t.Rows {
		lines = append(lines, spreadsheet.Line(row))
	}
	return plaintext.Block(strings.Join(lines, "\n"))
}
