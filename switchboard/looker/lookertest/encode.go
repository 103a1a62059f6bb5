package lookertest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/segmentio/encoding/json"
)

// encode writes one page of a result. It takes the liberties that the service
// may: a summary comes first, and columns and nulls come in reverse order.
func (s datasetSpec) encode(source Source, result []group) string {
	page := result[min(max(s.Page.Start-1, 0), len(result)):]
	page = page[:min(cmp.Or(s.Page.Size, len(page)), len(page))]
	out := []byte(`{"dataResponse":[{"dataSubset":[{"viewTags":{"isTotals":true},"dataset":{"tableDataset":{"size":1}}},` +
		`{"viewTags":{"role":"main","compareIndex":0},"dataset":{"tableDataset":{`)
	if s.WantsTotal {
		out = fmt.Appendf(out, `"totalCount":%d,`, len(result))
	}
	if len(page) > 0 {
		var names []object
		out = append(out, `"column":[`...)
		for _, field := range slices.Backward(s.Fields) {
			if len(names) > 0 {
				out = append(out, ',')
			}
			names = append(names, object{"ns": "t0", "name": field.Alias})
			if at := field.column(source); at >= 0 {
				out = appendColumn(out, source.Columns[at].Type, page, func(g group) string { return source.Rows[g.row][at] })
			} else {
				out = appendColumn(out, "long", page, func(g group) string { return strconv.Itoa(g.count) })
			}
		}
		out, _ = json.Append(append(out, `],"columnInfo":`...), names, 0)
		out = append(out, ',')
	}
	return string(fmt.Appendf(out, `"size":%d}}}]}]}`, len(page)))
}

func appendColumn(out []byte, kind string, page []group, cell func(group) string) []byte {
	nulls := []int{}
	values := 0
	out = append(out, '{')
	for row, g := range page {
		value := cell(g)
		switch {
		case value == Null:
			nulls = append(nulls, row)
			continue
		case values == 0:
			out = fmt.Appendf(out, `"%sColumn":{"values":[`, cmp.Or(kind, "string"))
		default:
			out = append(out, ',')
		}
		values++
		if kind == "double" || kind == "bool" {
			out = append(out, value...)
		} else {
			out = json.AppendEscape(out, value, 0)
		}
	}
	if values > 0 {
		out = append(out, "]},"...)
	}
	slices.Reverse(nulls)
	out, _ = json.Append(append(out, `"nullIndex":`...), nulls, 0)
	return append(out, '}')
}
