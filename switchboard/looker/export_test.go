package looker

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"bp/switchboard/looker/lookertest"
)

func TestExport(t *testing.T) {
	r := newRig(t)
	t.Run("random tables come back row for row", r.randomTables)
	t.Run("both files", r.bothFiles)
	t.Run("every source on every visible page", r.everyPage)
	t.Run("filters and unknown keys are kept", r.keptFilters)
	t.Run("without Record Count", r.uncounted)
	t.Run("without totalCount", r.noTotal)
	t.Run("in a browser without IO.resolveBlob", r.noBlobs)
	t.Run("text stays text", r.formulas)
	t.Run("names stay in the folder", r.oddNames)
	t.Run("a chart that comes late, out of view", r.lateChart)
	t.Run("a component that never asks", r.silentComponent)
	if tabs, err := r.Tabs(t.Context()); err != nil || len(tabs) != 1 {
		t.Errorf("tabs left open: %v, %v", tabs, err)
	}
}

func randomSource() *rapid.Generator[lookertest.Source] {
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", " ", `say "hi"`, "a,b", "a\nb", "a\r\nb", "a\\b", "ไทย 東京 😀", "=1+1"}))
	values := map[string]*rapid.Generator[string]{
		"string": text,
		"long":   rapid.Map(rapid.OneOf(rapid.Int64(), rapid.Int64Range(1<<53, 1<<53+3)), func(n int64) string { return strconv.FormatInt(n, 10) }),
		"double": rapid.Map(rapid.Float64Range(-1e30, 1e30), func(f float64) string { return strconv.FormatFloat(f, 'g', -1, 64) }),
		"date":   rapid.SampledFrom([]string{"2026-01-31", "1999-12-01"}),
		"bool":   rapid.SampledFrom([]string{"true", "false"}),
		"empty":  rapid.Just(lookertest.Null),
	}
	return rapid.Custom(func(t *rapid.T) lookertest.Source {
		var source lookertest.Source
		for i, kind := range rapid.SliceOfN(rapid.SampledFrom([]string{"string", "long", "double", "date", "bool", "empty"}), 1, 7).Draw(t, "types") {
			source.Columns = append(source.Columns, lookertest.Column{Label: "Field " + strconv.Itoa(i), Type: kind})
		}
		for range rapid.IntRange(0, 60).Draw(t, "groups") {
			var row []string
			for _, column := range source.Columns {
				row = append(row, rapid.OneOf(values[column.Type], values[column.Type], rapid.Just(lookertest.Null)).Draw(t, "cell"))
			}
			source.Rows = append(source.Rows, slices.Repeat([][]string{row}, rapid.IntRange(1, 3).Draw(t, "copies"))...)
		}
		return source
	})
}

func (r rig) randomTables(t *testing.T) {
	sources := []lookertest.Source{lookertest.Sales(100)}
	for seed := range 30 {
		source := randomSource().Example(seed)
		source.ID, source.Name = strconv.Itoa(seed), fmt.Sprintf("table %02d", seed)
		sources = append(sources, source)
	}
	server := serve(t, reportOf(sources...))
	result := r.mustExport(t, Request{URL: server.URL, PageSize: 17, Raw: true})
	if len(result.Sources) != len(sources) {
		t.Fatalf("exported %d sources of %d", len(result.Sources), len(sources))
	}
	for i, source := range sources {
		got, err := parseCSV(readFile(t, *result.Sources[i].File))
		if err != nil {
			t.Fatal(err)
		}
		var want [][]string
		for _, row := range source.Rows {
			row = slices.Clone(row)
			for c := range row {
				row[c] = strings.TrimPrefix(row[c], lookertest.Null)
			}
			want = append(want, row)
		}
		slices.SortFunc(got[1:], slices.Compare)
		slices.SortFunc(want, slices.Compare)
		if !slices.EqualFunc(got[1:], want, slices.Equal) {
			t.Errorf("%s:\n got %q\nwant %q", source.Name, got[1:], want)
		}
		wantEqual(t, "rows", *result.Sources[i].Rows, int64(len(want)))
	}
	wantEqual(t, "queries at once", server.MostQueriesAtOnce(), 1)
}

func (r rig) bothFiles(t *testing.T) {
	const null = lookertest.Null
	server := serve(t, reportOf(lookertest.Source{
		ID: "s", Name: "sales.csv", Metrics: []string{"Margin"},
		Columns: []lookertest.Column{{Label: "City"}, {Label: "city", Type: "double"}, {Label: "record_count"}},
		Rows:    [][]string{{"Oslo", "12.0", null}, {"Lima", "4.5", null}, {"Oslo", null, null}, {"Lima", "4.5", null}},
	}))
	t.Chdir(t.TempDir())
	var steps []Progress
	result, err := r.export(t.Context(), Request{URL: server.ShortLink(), PageSize: 2, Progress: func(p Progress) { steps = append(steps, p) }})
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "raw file", readFile(t, "looker-Shop-0b5e55ed/sales.csv"), "City,city_2,record_count_2\nLima,4.5,\nLima,4.5,\nOslo,,\nOslo,12.0,\n")
	wantEqual(t, "grouped file", readFile(t, result.Sources[0].GroupedFile), "City,city_2,record_count_2,record_count\nLima,4.5,,2\nOslo,,,1\nOslo,12.0,,1\n")
	wantEqual(t, "last progress", steps[len(steps)-1], Progress{Step: `Exporting "sales.csv" (source 1 of 1)`, Groups: 3, Total: 3, Fetched: 3})
	wantRemark(t, result, `not exported: "Margin"`)
	var paging []string
	for _, query := range server.Queries() {
		_, after, _ := strings.Cut(string(query.Body), `"paginateInfo":`)
		paging = append(paging, after[:strings.IndexByte(after, '}')+1])
	}
	wantEqual(t, "paging", strings.Join(paging, " "), `{"rowsCount":2,"startRow":1} {"rowsCount":2,"startRow":3}`)
}

func (r rig) everyPage(t *testing.T) {
	report := reportOf(cities("top", "a"), cities("low", "b"), cities("second", "c"), cities("secret", "d"), cities("blended", "e"))
	report.Pages = []lookertest.Page{
		{ID: "p_one", Charts: []lookertest.Chart{{ID: "t", Sources: []string{"top"}}, {ID: "l", Sources: []string{"low"}, BelowFold: true}}},
		{ID: "p_hidden", Hidden: true, Charts: []lookertest.Chart{{ID: "h", Sources: []string{"secret"}}}},
		{ID: "24871631", Charts: []lookertest.Chart{{ID: "s", Type: "kpi-metric", Sources: []string{"second"}}, {ID: "b", Sources: []string{"top", "blended"}}}},
	}
	for start, wantPages := range map[string]string{"VPWqB": "24871631 p_one", "p_hidden": "p_hidden p_one 24871631"} {
		server, out := serve(t, report), t.TempDir()
		result := r.mustExport(t, Request{URL: server.URL + "/page/" + start, OutDir: out})
		wantEqual(t, "files", strings.Join(filesIn(t, out), " "), "low.csv low_grouped.csv second.csv second_grouped.csv top.csv top_grouped.csv")
		wantEqual(t, "pages loaded", strings.Join(server.PagesServed(), " "), wantPages)
		wantRemark(t, result, `Skipped "blended"`)
		wantRemark(t, result, "hidden from viewers")
	}
	server := serve(t, report)
	if result := r.mustExport(t, Request{URL: server.URL, Sources: []string{"low"}}); len(result.Sources) != 1 || result.Sources[0].Source != "low" {
		t.Errorf("asked for one source and got %v", result.Sources)
	}
	_, err := r.export(t.Context(), Request{URL: server.URL, Sources: []string{"secret"}, OutDir: t.TempDir()})
	wantError(t, err, `no source "secret"`)
}

func (r rig) keptFilters(t *testing.T) {
	// Long enough that the browser's event may leave the body out.
	unknown := `"futureKey":"` + strings.Repeat("ไทย", 30_000) + `"`
	body := strings.Replace(readFile(t, "testdata/filtered-table.json"), `"futureKey": 9007199254740993`, unknown, 1)
	report := reportOf(cities("s", "Lima", "Oslo", "Rome", "Oslo"))
	report.Pages = []lookertest.Page{{ID: "p_one", Charts: []lookertest.Chart{
		{ID: "cd-control", Type: "dimension-filter", Sources: []string{"s"}},
		{ID: "cd-table", Sources: []string{"s"}, Body: []byte(body)},
	}}}
	server := serve(t, report)
	result := r.mustExport(t, Request{URL: server.URL})
	wantEqual(t, "rows", readFile(t, *result.Sources[0].File), "City\nLima\nOslo\nOslo\n")
	wantRemark(t, result, `with a filter on "City", the date range "20260101 to 20260131", parameter values.`)
	if !strings.Contains(string(server.Queries()[0].Body), unknown) {
		t.Error("the unknown key was not passed on")
	}
}

func (r rig) uncounted(t *testing.T) {
	source := cities("s", "Oslo", "Oslo", lookertest.Null)
	source.NoRecordCount = true
	out := t.TempDir()
	result := r.mustExport(t, Request{URL: serve(t, reportOf(source)).URL, OutDir: out})
	wantEqual(t, "result", result.Sources[0], Exported{Source: "s", GroupedFile: filepath.Join(out, "s_grouped.csv"), Groups: 2})
	wantEqual(t, "files", strings.Join(filesIn(t, out), " "), "s_grouped.csv")
	wantEqual(t, "groups", readFile(t, result.Sources[0].GroupedFile), "City\n\"\"\nOslo\n")
	wantRemark(t, result, "duplicate rows cannot be recovered")
}

func (r rig) noTotal(t *testing.T) {
	server := serve(t, reportOf(cities("s", "a", "b", "c")))
	rewrite(server, func(lookertest.Call) bool { return true }, func(answer string) string {
		return `{"default":` + strings.Replace(answer, `"totalCount":3,`, "", 1) + "}"
	})
	result := r.mustExport(t, Request{URL: server.URL, PageSize: 2})
	wantEqual(t, "rows", readFile(t, *result.Sources[0].File), "City\na\nb\nc\n")
	wantEqual(t, "queries, up to an empty page", len(server.Queries()), 3)
}

func (r rig) noBlobs(t *testing.T) {
	defer func(method string) { resolveBlob = method }(resolveBlob)
	resolveBlob = "IO.removedMethod"
	server := serve(t, reportOf(cities("s", "東京", "Zürich")))
	wantEqual(t, "rows", readFile(t, *r.mustExport(t, Request{URL: server.URL}).Sources[0].File), "City\nZürich\n東京\n")
	wantEqual(t, "queries", len(server.Queries()), 1)
}

func (r rig) formulas(t *testing.T) {
	server := serve(t, reportOf(lookertest.Source{
		ID: "s", Columns: []lookertest.Column{{Label: "=Name"}, {Label: "Sum", Type: "double"}}, Rows: [][]string{{"=1+1", "-4.5"}},
	}))
	result := r.mustExport(t, Request{URL: server.URL})
	wantEqual(t, "rows", readFile(t, *result.Sources[0].File), "\"'=Name\",Sum\n\"'=1+1\",-4.5\n")
	wantRemark(t, result, "--raw")
}

func (r rig) oddNames(t *testing.T) {
	var sources []lookertest.Source
	for i, name := range []string{"../up", "/A.csv", "a", "a_grouped", "..", "NUL"} {
		sources = append(sources, cities(strconv.Itoa(i), "x"))
		sources[i].Name, sources[i].NoRecordCount = name, name != "a_grouped"
	}
	server, parent := serve(t, reportOf(sources...)), t.TempDir()
	out := filepath.Join(parent, "out")
	r.mustExport(t, Request{URL: server.URL, OutDir: out})
	wantEqual(t, "beside the folder", strings.Join(filesIn(t, parent), " "), "out")
	wantEqual(t, "files", strings.Join(filesIn(t, out), " "),
		"A_grouped.csv NUL__grouped.csv a_2_grouped.csv a_grouped_2.csv a_grouped_2_grouped.csv source_grouped.csv up_grouped.csv")

	outside, linked := filepath.Join(parent, "outside"), t.TempDir()
	if err := os.WriteFile(outside, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(linked, "up_grouped.csv")); err != nil {
		t.Fatal(err)
	}
	_, err := r.export(t.Context(), Request{URL: server.URL, OutDir: linked})
	wantError(t, err, "is a link")
	wantEqual(t, "the link's target", readFile(t, outside), "mine")
}

func (r rig) lateChart(t *testing.T) {
	report := reportOf(cities("early", "a"), cities("late", "b", "c"))
	report.Pages = []lookertest.Page{{ID: "p_one", Charts: []lookertest.Chart{
		{ID: "e", Sources: []string{"early"}},
		{ID: "l", Sources: []string{"late"}, BelowFold: true, Late: time.Second, Only: []string{"c"}},
	}}}
	out := t.TempDir()
	r.mustExport(t, Request{URL: serve(t, report).URL, OutDir: out})
	wantEqual(t, "rows", readFile(t, filepath.Join(out, "late.csv")), "City\nc\n")
}

func (r rig) silentComponent(t *testing.T) {
	report := reportOf(cities("s", "a"), cities("unused", "b"))
	report.Pages = []lookertest.Page{{ID: "p_one", Name: "Overview", Charts: []lookertest.Chart{{ID: "t", Sources: []string{"s"}}, {ID: "cd-mute"}}}}
	result := r.mustExport(t, Request{URL: serve(t, report).URL})
	wantRemark(t, result, `Page "Overview" has components that asked for no data: "cd-mute"`)
	wantRemark(t, result, `no visible page asked for: "unused"`)
}
