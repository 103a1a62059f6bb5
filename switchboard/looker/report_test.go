package looker

import (
	"fmt"
	"testing"

	"bp/internal/fault"
)

const publishedReport = `{
	"reportConfig": {"shareable": {"name": "Shop"}, "page": [{"pageId": "p_draft"}],
		"navigationInfo": {"items": [{"pageId": 7, "displayName": "Seven"}, {"hiddenFromViewer": true, "items": [{"pageId": "p_in"}]}]}},
	"publishedReportRevision": {"reportConfig": {
		"report": {"componentConfig": [{"componentId": "everywhere", "type": "kpi-metric"}]},
		"page": [{"pageId": "p_in"}, {"pageId": 7, "page": {
			"componentConfig": [{"componentId": "words", "type": "simple-description"}],
			"groupConfig": [{"componentConfig": [{"componentId": "grouped", "type": "simple-table"}]}]}}]}}}`

func TestViewersGetThePublishedPages(t *testing.T) {
	for editing, want := range map[bool]string{
		false: "[{p_in p_in true [everywhere]} {7 Seven false [grouped everywhere]}]",
		true:  "[{p_draft p_draft false []}]",
	} {
		got, err := parseReport([]byte(publishedReport), address{editing: editing})
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, "pages", fmt.Sprint(got.pages), want)
	}
}

func TestAddressOfAnotherPage(t *testing.T) {
	for typed, want := range map[string]string{
		"looker.example/reporting/id":                           "https://looker.example/reporting/id/page/VPWqB",
		"https://looker.example/u/2/reporting/id/page/p_a/edit": "https://looker.example/u/2/reporting/id/page/VPWqB/edit",
		"http://127.0.0.1:1/embed/reporting/id/?params=%7B#top": "http://127.0.0.1:1/embed/reporting/id/page/VPWqB?params=%7B",
	} {
		at, err := parseAddress(typed)
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, typed, at.ofPage("24871631"), want)
	}
}

func TestBadRequestsAreUsageErrors(t *testing.T) {
	const good = "looker.example/reporting/id"
	for _, request := range []Request{
		{}, {URL: "looker.example"}, {URL: "looker.example/reporting/"}, {URL: "looker.example/reporting/create"}, {URL: "file:///reporting/id"},
		{URL: good, PageSize: -1}, {URL: good, PageSize: MaxPageSize + 1}, {URL: good, OutDir: "testdata/filtered-table.json"},
	} {
		wantEqual(t, fmt.Sprint(request), fault.KindOf(request.Check()), fault.Usage)
	}
}

func FuzzParseReport(f *testing.F) {
	f.Add([]byte(publishedReport))
	f.Add([]byte(`{"schema":{"dimensions":[{"name":"a"}]}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		if found, err := parseReport(body, address{}); err == nil && len(found.pages) == 0 {
			t.Fatal("a report with no pages")
		}
		if found, err := parseSchema(body); err == nil && len(found.dimensions) == 0 {
			t.Fatal("a schema with no dimensions")
		}
	})
}

func FuzzParseAddress(f *testing.F) {
	f.Add("looker.example/u/0/reporting/id/page/p_a/edit?x=1")
	f.Fuzz(func(t *testing.T, typed string) {
		at, err := parseAddress(typed)
		if err != nil || at.reportID == "" {
			return
		}
		other, err := parseAddress(at.ofPage("p_b"))
		if err != nil || other.url.Host != at.url.Host || other.reportID != at.reportID || other.pageCode != "p_b" {
			t.Fatalf("another page of %q is %+v, %v", typed, other, err)
		}
	})
}
