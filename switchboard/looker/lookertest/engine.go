package lookertest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/segmentio/encoding/json"
)

// engine answers queries. Like the service, it keeps a result for the pages that follow.
type engine struct {
	sources []Source
	results sync.Map // of []group, by query
}

type group struct {
	row   int // one of its rows
	count int
}

type queryField struct {
	Alias          string `json:"name"`
	Transformation struct {
		Source string `json:"sourceFieldName"`
	} `json:"dataTransformation"`
}

// selection is the part of a query that decides its result.
type selection struct {
	Datasets []struct {
		SourceID string `json:"datasourceId"`
	} `json:"dataset"`
	Fields []queryField `json:"queryFields"`
	Order  []struct {
		Field      queryField `json:"sortColumn"`
		Descending int        `json:"sortDir"`
	} `json:"sortData"`
	Filters []struct {
		Definition struct {
			Expression struct {
				Include bool       `json:"include"`
				Values  []string   `json:"stringValues"`
				Field   queryField `json:"queryTimeTransformation"`
			} `json:"filterExpression"`
		} `json:"filterDefinition"`
	} `json:"filters"`
}

type datasetSpec struct {
	selection
	WantsTotal bool `json:"includeRowsCount"`
	Page       struct {
		Start int `json:"startRow"`
		Size  int `json:"rowsCount"`
	} `json:"paginateInfo"`
}

func (e *engine) source(id string) (Source, error) {
	at := slices.IndexFunc(e.sources, func(s Source) bool { return s.ID == id })
	if at < 0 {
		return Source{}, errors.New("no such source")
	}
	return e.sources[at], nil
}

func (e *engine) schema(body []byte) (object, error) {
	var asked struct {
		SourceID string `json:"datasourceId"`
	}
	if err := json.Unmarshal(body, &asked); err != nil {
		return nil, err
	}
	source, err := e.source(asked.SourceID)
	var dimensions, metrics []object
	for i, column := range source.Columns {
		dimensions = append(dimensions, object{"name": FieldName(i), "displayName": column.Label})
	}
	for i, label := range source.Metrics {
		metrics = append(metrics, object{"name": "_m" + strconv.Itoa(i) + "_", "displayName": label})
	}
	if !source.NoRecordCount {
		metrics = append(metrics, object{"name": RecordCount, "displayName": "Record Count"})
	}
	return object{"schema": object{"dimensions": dimensions, "metrics": metrics}}, err
}

func (e *engine) answer(body []byte) (string, error) {
	var request struct {
		Entries []struct {
			Spec datasetSpec `json:"datasetSpec"`
		} `json:"dataRequest"`
	}
	if err := json.Unmarshal(body, &request); err != nil || len(request.Entries) != 1 || len(request.Entries[0].Spec.Datasets) == 0 {
		return "", errors.New("not one query")
	}
	spec := request.Entries[0].Spec
	source, err := e.source(spec.Datasets[0].SourceID)
	if err != nil {
		return "", err
	}
	for _, field := range spec.Fields {
		if field.column(source) < 0 && (field.Transformation.Source != RecordCount || source.NoRecordCount) {
			return Refusal(`{"code":3,"reasonStr":"INVALID_FIELD"}`), nil
		}
	}
	key := fmt.Sprint(spec.selection)
	result, ok := e.results.Load(key)
	if !ok {
		result = spec.run(source)
		e.results.Store(key, result)
	}
	return spec.encode(source, result.([]group)), nil
}

// column returns the field's place in the source, or -1.
func (f queryField) column(source Source) int {
	for i := range source.Columns {
		if FieldName(i) == f.Transformation.Source {
			return i
		}
	}
	return -1
}

func (s selection) run(source Source) []group {
	groups := make([]group, len(source.Rows))
	for i := range groups {
		groups[i] = group{row: i, count: 1}
	}
	for _, filter := range s.Filters {
		if rule := filter.Definition.Expression; rule.Field.column(source) >= 0 {
			column := rule.Field.column(source)
			groups = slices.DeleteFunc(groups, func(g group) bool { return slices.Contains(rule.Values, source.Rows[g.row][column]) != rule.Include })
		}
	}
	type sortKey struct{ column, sign int }
	var keys []sortKey
	for _, order := range s.Order {
		keys = append(keys, sortKey{order.Field.column(source), 1 - 2*order.Descending})
	}
	for _, field := range s.Fields {
		keys = append(keys, sortKey{field.column(source), 1})
	}
	keys = slices.DeleteFunc(keys, func(k sortKey) bool { return k.column < 0 })
	compare := func(a, b group) int {
		for _, key := range keys {
			if order := source.Columns[key.column].compare(source.Rows[a.row][key.column], source.Rows[b.row][key.column]); order != 0 {
				return order * key.sign
			}
		}
		return 0
	}
	slices.SortFunc(groups, compare)
	merged := groups[:0]
	for _, g := range groups {
		if last := len(merged) - 1; last >= 0 && compare(merged[last], g) == 0 {
			merged[last].count++
		} else {
			merged = append(merged, g)
		}
	}
	return merged
}

// compare puts nulls first, and numbers in their own order.
func (c Column) compare(a, b string) int {
	switch {
	case a == b:
		return 0
	case a == Null:
		return -1
	case b == Null:
		return 1
	case c.Type == "long" || c.Type == "double":
		x, _ := strconv.ParseFloat(a, 64)
		y, _ := strconv.ParseFloat(b, 64)
		return cmp.Or(cmp.Compare(x, y), strings.Compare(a, b))
	default:
		return strings.Compare(a, b)
	}
}
