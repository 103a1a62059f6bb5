package looker

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/segmentio/encoding/json"
)

type queryField struct {
	Alias          string `json:"name"`
	DatasetNS      string `json:"datasetNs"`
	TableNS        string `json:"tableNs"`
	Transformation struct {
		Source string `json:"sourceFieldName"`
	} `json:"dataTransformation"`
}

// query is a chart's request, widened to every dimension and Record Count.
type query struct {
	chart   chart
	spec    map[string]any
	aliases []string // of the dimensions, then of Record Count if there is one
	counted bool
}

func newQuery(c chart, fields schema) query {
	q := query{chart: c, spec: map[string]any{}, counted: fields.recordCount != ""}
	for key, value := range c.spec {
		q.spec[key] = withoutComparison(value)
	}
	var model queryField
	if len(c.Spec.Fields) > 0 {
		model = c.Spec.Fields[0]
	}
	var selected []queryField
	add := func(name string) queryField {
		// The chart's filters have aliases of their own, which these must not meet.
		field := queryField{Alias: "qt_bp" + strconv.Itoa(len(selected)), DatasetNS: cmp.Or(model.DatasetNS, "d0"), TableNS: cmp.Or(model.TableNS, "t0")}
		field.Transformation.Source = name
		selected, q.aliases = append(selected, field), append(q.aliases, field.Alias)
		return field
	}
	var order []any
	for _, dimension := range fields.dimensions {
		order = append(order, map[string]any{"sortColumn": add(dimension.Name), "sortDir": 0})
	}
	if q.counted {
		add(fields.recordCount)
	}
	maps.Copy(q.spec, map[string]any{"queryFields": selected, "sortData": order, "includeRowsCount": true, "contextNsCount": 1})
	return q
}

// withoutComparison drops the comparison period's entries from a list, and leaves anything else alone.
func withoutComparison(member json.RawMessage) any {
	var entries []json.RawMessage
	if json.Unmarshal(member, &entries) != nil {
		return member
	}
	return slices.DeleteFunc(entries, func(entry json.RawMessage) bool {
		var l limit
		return json.Unmarshal(entry, &l) == nil && l.isComparison()
	})
}

// body asks for size groups, after the first skip.
func (q query) body(skip int64, size int) map[string]any {
	spec := maps.Clone(q.spec)
	spec["paginateInfo"] = map[string]any{"startRow": skip + 1, "rowsCount": size}
	return q.chart.envelope.with("dataRequest", []any{q.chart.entry.with("datasetSpec", spec)})
}

func (o object) with(key string, value any) map[string]any {
	copied := make(map[string]any, len(o))
	for k, v := range o {
		copied[k] = v
	}
	copied[key] = value
	return copied
}
