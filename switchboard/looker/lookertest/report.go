package lookertest

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/segmentio/encoding/json"
)

// Null stands for a null in a Source's rows.
const Null = "\x00null"

// RecordCount is the name of the field that counts a group's rows.
const RecordCount = "datastudio_record_count_system_field_id_98323387"

// Report is what a Server shows.
type Report struct {
	Name         string
	Sources      []Source
	Pages        []Page // by default, one page with a table of each source
	DownloadsOff bool
}

// Source is a table of data.
type Source struct {
	ID, Name      string
	Columns       []Column
	Rows          [][]string // each cell as the service spells it, or Null
	Metrics       []string   // besides Record Count
	NoRecordCount bool
}

// Column is a dimension. Its field name is "_c0_" for the first, and so on.
type Column struct {
	Label string
	Type  string // string (the default), long, double, date or bool
}

// Page is a page of the report. Its ID is "p_" and letters, or a number.
type Page struct {
	ID, Name string
	Hidden   bool
	Charts   []Chart
}

// Chart is a component, which asks for its data once it is in view.
type Chart struct {
	ID        string
	Type      string   // by default, simple-table
	Sources   []string // ids; several make a blend, and none a component that never asks
	BelowFold bool
	Late      time.Duration   // how long it, and those after it, take to appear
	Only      []string        // a filter: the values that the first column may have
	Body      json.RawMessage // the whole request, in place of one made from the above
}

// FieldName returns the name by which queries know a column.
func FieldName(column int) string { return "_c" + strconv.Itoa(column) + "_" }

// Sales returns a source named "sales.csv" of seeded rows in eight columns, with
// nulls, quotes and non-ASCII text. About one row in fifty repeats the one before.
func Sales(rows int) Source {
	random := rand.New(rand.NewPCG(uint64(rows), 1))
	pool := func(size int, value func(int) string) func() string {
		values := make([]string, size)
		for i := range values {
			values[i] = value(i)
		}
		return func() string { return values[random.IntN(size)] }
	}
	among := func(values ...string) func() string {
		return pool(len(values), func(i int) string { return values[i] })
	}
	day := pool(336, func(i int) string { return fmt.Sprintf("2026-%02d-%02d", i/28+1, i%28+1) })
	city := among("Lima", "Oslo", "São Paulo", "Zürich", "東京", "Washington, D.C.", "Nairobi", Null)
	product := pool(5000, func(i int) string { return fmt.Sprintf("Product %04d", i) })
	quantity := pool(40, func(i int) string { return strconv.Itoa(i - 3) })
	price := pool(20000, func(i int) string { return strconv.FormatFloat(float64(i)/100, 'f', -1, 64) })
	paid := among("true", "false")
	note := among(Null, Null, Null, "Leave at the door", `The 27" model`, "First line\nsecond line")
	source := Source{ID: "5a1e5000-0000-4000-8000-000000000001", Name: "sales.csv", Rows: make([][]string, rows), Columns: []Column{
		{"Order", "long"}, {"Day", "date"}, {"City", "string"}, {"Product", "string"},
		{"Quantity", "long"}, {"Price", "double"}, {"Paid", "bool"}, {"Note", "string"},
	}}
	for i := range source.Rows {
		if i > 0 && random.IntN(50) == 0 {
			source.Rows[i] = source.Rows[i-1]
			continue
		}
		source.Rows[i] = []string{strconv.Itoa(10_000_000 + i), day(), city(), product(), quantity(), price(), paid(), note()}
	}
	return source
}
