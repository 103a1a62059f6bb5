package looker

import (
	"fmt"
	"testing"

	"bp/switchboard/looker/lookertest"
)

const bothColumns = `"columnInfo":[{"name":"qt_bp0"},{"name":"qt_bp1"}],`

func replyOf(members string) []byte {
	return []byte(")]}'\n\n" + `{"dataResponse":[{"dataSubset":[{"isCompare":true},{"viewTags":{"compareIndex":1}},{"dataset":{"tableDataset":{` + members + `}}}]}]}`)
}

// pairOf is a reply of two groups.
func pairOf(column, counts string) []byte {
	return replyOf(bothColumns + `"size":2,"column":[` + column + `,{"longColumn":{"values":[` + counts + `]}}]`)
}

func TestParseTableTakesEitherSpelling(t *testing.T) {
	page, err := parseTable(replyOf(bothColumns+`"size":3,"totalCount":"7","column":[
		{"nullIndex":[1],"futureColumn":{"values":[9007199254740993, "\u00e9\n"]}},{"doubleColumn":{"values":[2.0,"3",1e3]}}]`), cityQuery(t))
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "page", fmt.Sprintf("%q %v %d", page.columns, page.counts, page.total), `[["9007199254740993" "" "é\n"]] [2 3 1000] 7`)
}

func TestParseTableRefuses(t *testing.T) {
	const two = `{"stringColumn":{"values":["a","b"]}}`
	refusal := func(status string) []byte { return []byte(lookertest.Refusal(status)) }
	for _, c := range []struct {
		want  string
		reply []byte
	}{
		{"ask the owner for edit access", refusal(`{"reasonStr":"PREFETCH_VALIDATION"}`)},
		{"no access to the report or its source", refusal(`{"reasonStr":"PERMISSION_DENIED"}`)},
		{"no access to the report or its source", []byte(`{"errorStatus":{"reasonStr":"PERMISSION_DENIED"}}`)},
		{"quota is spent", refusal(`{"category":4}`)},
		{"smaller --page-size", refusal(`{"reason":40}`)},
		{"smaller --page-size", refusal(`{"reason":98}`)},
		{"smaller --page-size", refusal(`{"reason":"157"}`)},
		{`"BAD\x1b[2J"`, refusal(`{"code":3,"reasonStr":"BAD\u001b[2J"}`)},
		{`"code 13"`, refusal(`{"code":13}`)},
		{"not a JSON object", []byte("<html>")},
		{"not a JSON object", pairOf(two, "1,1")[:200]},
		{"0 answers", []byte("{}")},
		{"not exactly one table", []byte(`{"dataResponse":[{"dataSubset":[{}]}]}`)},
		{"no size", replyOf(`"rows":[["a",1]]`)},
		{"a column is missing", replyOf(`"size":1`)},
		{"totalCount", replyOf(`"size":0,"totalCount":"many"`)},
		{"in a column of 0", replyOf(bothColumns + `"size":0,"column":[` + two + `,{}]`)},
		{"1 values and 0 nulls", pairOf(`{"stringColumn":{"values":["a"]}}`, "1,1")},
		{"0 values and 0 nulls", pairOf(`{"cells":["a","b"]}`, "1,1")},
		{"repeated or out of range", pairOf(`{"nullIndex":[0,0]}`, "1,1")},
		{"repeated or out of range", pairOf(`{"nullIndex":[2],"stringColumn":{"values":["a"]}}`, "1,1")},
		{"no string, number or boolean", pairOf(`{"geoColumn":{"values":[{},{}]}}`, "1,1")},
		{"two types", pairOf(`{"aColumn":{"values":[1,2]},"bColumn":{"values":[1,2]}}`, "1,1")},
		{"Record Count", pairOf(two, "1,0")},
		{"Record Count", pairOf(two, "1,1.5")},
		{"Record Count", pairOf(two, `1,"NaN"`)},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := parseTable(c.reply, cityQuery(t))
			wantError(t, err, c.want)
		})
	}
}

func TestPagesMustMakeOneResult(t *testing.T) {
	page := func(total, count int64, cell string) table {
		return table{size: 1, total: total, columns: [][][]byte{{[]byte(cell)}}, counts: []int64{count}}
	}
	for want, second := range map[string]table{
		"changed during the export": page(3, 1, "b"),
		"stopped after 1 of 2":      {total: 0},
		"repeated rows":             page(2, 1, "a"),
		"which is the limit":        page(2, maxRows, "b"),
		"3 groups in a result of 2": {size: 2, total: 2},
	} {
		received := newTally()
		if last, err := received.add(page(2, 1, "a")); last || err != nil {
			t.Fatal(last, err)
		}
		_, err := received.add(second)
		wantError(t, err, want)
	}
}

func FuzzParseTable(f *testing.F) {
	f.Add(pairOf(`{"nullIndex":[1],"stringColumn":{"values":["\"a"]}}`, `"1",2`))
	f.Add([]byte(lookertest.Refusal(`{"code":3}`)))
	q := cityQuery(f)
	f.Fuzz(func(t *testing.T, body []byte) {
		page, err := parseTable(body, q)
		if err == nil && page.size > 0 && (len(page.columns) != 1 || len(page.columns[0]) != page.size || len(page.counts) != page.size) {
			t.Fatalf("a ragged page: %v", page)
		}
	})
}
