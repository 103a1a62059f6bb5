package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "table", Group: Reading, Effect: Reads, Tab: sessions.Reading,
		Short: "Print a table or an ARIA grid as CSV",
		Long: `Print a table or an ARIA grid as CSV that is safe to open in a spreadsheet. TARGET is the table, or an element in or around it,
and may be left out if the page has only one.
` + targetHelp,
		Example: `  bp table > orders.csv
  bp table 'table "Prices"' --json`,
		Tools: []Tool{{Name: "page_snapshot", When: "table", Args: "in=target page full", Description: "table gives one as CSV."}},
		New:   func() Args { return &readTable{Page: 1} },
	})
}

type readTable struct {
	Target string `arg:"[TARGET]"`
	// An agent gets a long table in parts.
	Page int  `param:"page"`
	Full bool `param:"full"`
}

func (a *readTable) Run(ctx context.Context, c *Call) error {
	table, err := c.Tab.Table(ctx, a.Target)
	if err != nil {
		return err
	}
	if table.Note != "" {
		c.Reportf("%s", table.Note)
	}
	if c.Policy != nil && !a.Full {
		parts := splitRows(table.Rows)
		if a.Page < 1 || a.Page > len(parts) {
			return fault.Usage.Errorf("there is no page %d; the last is %d", a.Page, len(parts))
		}
		if a.Page < len(parts) {
			c.Reportf("this is page %d of %d of the table's %d rows; page_snapshot with table and page %d continues", a.Page, len(parts), len(table.Rows), a.Page+1)
		}
		table.Rows = parts[a.Page-1]
	}
	c.Result(struct {
		Place
		page.Table
	}{c.Place(), table}, table.CSV())
	return nil
}

// splitRows cuts rows into parts of about the size of a snapshot's.
func splitRows(rows [][]string) (parts [][][]string) {
	start, size := 0, 0
	for i, row := range rows {
		width := 0
		for _, cell := range row {
			width += len(cell) + len(`"",`)
		}
		if size+width > page.DefaultMaxBytes && i > start {
			parts, start, size = append(parts, rows[start:i]), i, 0
		}
		size += width
	}
	return append(parts, rows[start:])
}
