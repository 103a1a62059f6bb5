package looker

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/segmentio/encoding/json"
)

// table is one page of a query's result.
type table struct {
	size    int
	total   int64      // groups in the whole result, or -1 if the reply does not say
	columns [][][]byte // a cell for each group, nil for null
	counts  []int64    // each group's Record Count, or nil without one
}

type dataSubset struct {
	IsTotals  bool `json:"isTotals"`
	IsCompare bool `json:"isCompare"`
	Tags      struct {
		IsTotals     bool `json:"isTotals"`
		IsMin        bool `json:"isMin"`
		IsMax        bool `json:"isMax"`
		CompareIndex int  `json:"compareIndex"`
	} `json:"viewTags"`
	Dataset struct {
		Table *tableDataset `json:"tableDataset"`
	} `json:"dataset"`
}

func (s dataSubset) isSummary() bool {
	return s.IsTotals || s.IsCompare || s.Tags.IsTotals || s.Tags.IsMin || s.Tags.IsMax || s.Tags.CompareIndex > 0
}

type tableDataset struct {
	Info    []field                      `json:"columnInfo"`
	Total   scalar                       `json:"totalCount"`
	Size    scalar                       `json:"size"`
	Columns []map[string]json.RawMessage `json:"column"`
}

// parseTable reads the reply to a query. The cells point into body.
func parseTable(body []byte, q query) (table, error) {
	reply, err := decodeReply[struct {
		Responses []struct {
			Refusal *refusal     `json:"errorStatus"`
			Subsets []dataSubset `json:"dataSubset"`
		} `json:"dataResponse"`
	}](body)
	if err != nil {
		return table{}, err
	}
	if len(reply.Responses) != 1 {
		return table{}, unknownShape("%d answers to one query", len(reply.Responses))
	}
	response := reply.Responses[0]
	if response.Refusal != nil {
		return table{}, response.Refusal.explain()
	}
	rows := slices.DeleteFunc(response.Subsets, dataSubset.isSummary)
	if len(rows) != 1 || rows[0].Dataset.Table == nil {
		return table{}, unknownShape("not exactly one table of rows")
	}
	return rows[0].Dataset.Table.read(q)
}

func (d *tableDataset) read(q query) (page table, err error) {
	page.total = -1
	if page.size, err = strconv.Atoi(string(d.Size)); err != nil || page.size < 0 {
		return table{}, unknownShape("no size")
	}
	if d.Total != "" {
		if page.total, err = strconv.ParseInt(string(d.Total), 10, 64); err != nil || page.total < 0 {
			return table{}, unknownShape("a totalCount that is no count")
		}
	}
	if page.size == 0 && len(d.Columns) == 0 {
		return page, nil
	}
	if len(d.Columns) != len(d.Info) {
		return table{}, unknownShape("%d columns under %d names", len(d.Columns), len(d.Info))
	}
	for _, alias := range q.aliases {
		at := slices.IndexFunc(d.Info, func(f field) bool { return f.Name == alias })
		if at < 0 {
			return table{}, unknownShape("a column is missing")
		}
		cells, err := readColumn(d.Columns[at], page.size)
		if err != nil {
			return table{}, err
		}
		page.columns = append(page.columns, cells)
	}
	if q.counted {
		last := len(page.columns) - 1
		page.counts, err = readCounts(page.columns[last])
		page.columns = page.columns[:last]
	}
	return page, err
}

// readColumn puts the nulls back among the values, which leave them out.
func readColumn(column map[string]json.RawMessage, size int) ([][]byte, error) {
	var nulls []int
	var typed struct {
		Values []json.RawMessage `json:"values"`
	}
	for key, member := range column {
		var err error
		switch {
		case key == "nullIndex":
			err = json.Unmarshal(member, &nulls)
		case strings.HasSuffix(key, "Column") && len(typed.Values) > 0:
			return nil, unknownShape("a column of two types")
		case strings.HasSuffix(key, "Column"):
			typed.Values = make([]json.RawMessage, 0, min(size, len(member)))
			_, err = json.Parse(member, &typed, json.DontCopyRawMessage)
		}
		if err != nil {
			return nil, unknownShape("an unreadable %q", key)
		}
	}
	values := typed.Values
	if len(values)+len(nulls) != size {
		return nil, unknownShape("%d values and %d nulls in a column of %d", len(values), len(nulls), size)
	}
	slices.Sort(nulls)
	cells := make([][]byte, size)
	for row := range cells {
		if len(nulls) > 0 && nulls[0] == row {
			nulls = nulls[1:]
			continue
		}
		if len(values) == 0 {
			return nil, unknownShape("a nullIndex that is repeated or out of range")
		}
		text, ok := scalarText(values[0])
		if !ok {
			return nil, unknownShape("a value that is no string, number or boolean")
		}
		cells[row], values = text, values[1:]
	}
	return cells, nil
}

func readCounts(cells [][]byte) ([]int64, error) {
	counts := make([]int64, len(cells))
	for i, cell := range cells {
		count, err := strconv.ParseFloat(string(cell), 64) // some sources count in doubles
		if err != nil || count < 1 || count > 1<<53 || count != math.Trunc(count) {
			return nil, unknownShape("a Record Count that is no count")
		}
		counts[i] = int64(count)
	}
	return counts, nil
}
