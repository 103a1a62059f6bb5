package looker

import (
	"bytes"
	"os"
	"testing"

	"github.com/segmentio/encoding/json"
)

func cityQuery(t testing.TB) query {
	body, err := os.ReadFile("testdata/filtered-table.json")
	if err != nil {
		t.Fatal(err)
	}
	charts, err := parseCharts(body)
	if err != nil {
		t.Fatal(err)
	}
	return newQuery(charts[0], schema{dimensions: []field{{Name: "_city_"}}, recordCount: "count"})
}

func sortedJSON(t *testing.T, text []byte) string {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}
	sorted, _ := json.Marshal(value)
	return string(sorted)
}

func TestQueryChangesOnlyWhatItMust(t *testing.T) {
	got, err := json.Marshal(cityQuery(t).body(100, 50))
	if err != nil {
		t.Fatal(err)
	}
	const city = `{"name":"qt_bp0","datasetNs":"d3","tableNs":"t0","dataTransformation":{"sourceFieldName":"_city_"}}`
	want := `{"futureEnvelopeKey":true,"dataRequest":[{"useDataColumn":true,"retryHints":{"retryCount":0},
		"requestContext":{"reportContext":{"reportId":"r","pageId":"p_one","mode":"VIEW","componentId":"cd-table","displayType":"simple-table"}},
		"datasetSpec":{"futureKey":9007199254740993,"features":[],"geoFieldMask":[1,2],
			"dataset":[{"datasourceId":"s","parameterOverrides":[{"name":"region","value":"north"}]}],
			"queryFields":[` + city + `,{"name":"qt_bp1","datasetNs":"d3","tableNs":"t0","dataTransformation":{"sourceFieldName":"count"}}],
			"sortData":[{"sortColumn":` + city + `,"sortDir":0}],
			"includeRowsCount":true,"contextNsCount":1,"paginateInfo":{"startRow":101,"rowsCount":50},
			"filters":[{"dataSubsetNs":{"contextNs":"c0"},"filterDefinition":{"filterExpression":
				{"include":true,"stringValues":["Lima","Oslo"],"queryTimeTransformation":{"dataTransformation":{"sourceFieldName":"_c0_"}}}}}],
			"dateRanges":[{"dataSubsetNs":{"contextNs":"c0"},"startDate":20260101,"endDate":"20260131"}]}}]}`
	wantEqual(t, "body", sortedJSON(t, got), sortedJSON(t, []byte(want)))
}

func FuzzParseCharts(f *testing.F) {
	seed, _ := json.Marshal(cityQuery(f).body(0, 1))
	f.Add(seed)
	f.Fuzz(func(t *testing.T, body []byte) {
		charts, _ := parseCharts(body)
		for _, c := range charts {
			c.limits(schema{})
			sent, err := json.Marshal(newQuery(c, schema{}).body(0, 1))
			if err != nil || !json.Valid(sent) {
				t.Fatalf("made %s, %v", sent, err)
			}
		}
	})
}
