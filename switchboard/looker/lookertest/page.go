package lookertest

import (
	"cmp"
	_ "embed"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/segmentio/encoding/json"
)

//go:embed page.js
var pageScript string

type object = map[string]any

func (s *Server) servePage(w http.ResponseWriter, r *http.Request) {
	at := 0
	if code := r.PathValue("code"); code != "" {
		at = slices.IndexFunc(s.report.Pages, func(p Page) bool { return p.ID == pageID(code) })
	}
	if at < 0 {
		http.NotFound(w, r)
		return
	}
	page := s.report.Pages[at]
	var signInURL string
	s.locked(func() { signInURL, s.pagesServed = s.signInURL, append(s.pagesServed, page.ID) })
	if signInURL != "" {
		http.Redirect(w, r, signInURL, http.StatusFound)
		return
	}
	charts := []object{}
	for _, chart := range page.Charts {
		if len(chart.Sources) > 0 {
			charts = append(charts, object{"body": chart.request(page), "sourceId": chart.Sources[0], "belowFold": chart.BelowFold, "lateMs": chart.Late.Milliseconds()})
		}
	}
	setup, _ := json.Marshal(object{"reportId": ReportID, "token": s.Token(), "charts": charts})
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Value: "1", Path: "/", HttpOnly: true})
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(w, `<!doctype html><title>Report</title><body style="margin:0"><main style="height:100vh;overflow:auto"></main><script>%s;showReport(%s)</script>`, pageScript, setup)
}

// pageID reads a page's code in a URL, where a number is in base 62, lowest digit first.
func pageID(code string) string {
	if strings.HasPrefix(code, "p_") {
		return code
	}
	id := 0
	for _, digit := range slices.Backward([]byte(code)) {
		id = id*62 + strings.IndexByte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", digit)
	}
	return strconv.Itoa(id)
}

func (s *Server) isChartRequest(body []byte) bool {
	return slices.ContainsFunc(s.report.Pages, func(page Page) bool {
		return slices.ContainsFunc(page.Charts, func(chart Chart) bool { return chart.request(page) == string(body) })
	})
}

func (c Chart) displayType() string { return cmp.Or(c.Type, "simple-table") }

func (c Chart) request(page Page) string {
	if c.Body != nil {
		return string(c.Body)
	}
	var datasets []object
	for _, id := range c.Sources {
		datasets = append(datasets, object{"datasourceId": id, "revisionNumber": 0, "parameterOverrides": []any{}})
	}
	first := object{"sourceFieldName": FieldName(0)}
	filters := []object{}
	if c.Only != nil {
		filters = append(filters, object{
			"dataSubsetNs": object{"datasetNs": "d0", "tableNs": "t0", "contextNs": "c0"},
			"filterDefinition": object{"filterExpression": object{
				"include": true, "filterConditionType": "IN", "stringValues": c.Only,
				"queryTimeTransformation": object{"dataTransformation": first},
			}},
		})
	}
	body, _ := json.Marshal(object{"dataRequest": []object{{
		"role": "main",
		"requestContext": object{"reportContext": object{
			"reportId": ReportID, "pageId": page.ID, "mode": 1, "componentId": c.ID, "displayType": c.displayType(),
		}},
		"datasetSpec": object{
			"dataset": datasets, "filters": filters, "dateRanges": []any{}, "contextNsCount": 1,
			"queryFields":  []object{{"name": "qt_shown", "datasetNs": "d0", "tableNs": "t0", "dataTransformation": first}},
			"paginateInfo": object{"startRow": 1, "rowsCount": 10},
		},
	}}})
	return string(body)
}

func (r Report) config() object {
	var pages, menu []object
	for _, page := range r.Pages {
		components := []object{{"componentId": "cd-title", "type": "simple-description"}}
		for _, chart := range page.Charts {
			components = append(components, object{"componentId": chart.ID, "type": chart.displayType()})
		}
		pages = append(pages, object{"pageId": page.ID, "page": object{"componentConfig": components}})
		menu = append(menu, object{"page": object{"pageId": page.ID, "displayName": page.Name, "hiddenFromViewer": page.Hidden}})
	}
	return object{"reportConfig": object{
		"shareable": object{"name": r.Name, "downloadable": !r.DownloadsOff}, "page": pages, "navigationInfo": object{"items": menu},
	}}
}

func (r Report) claimedSources() object {
	var sources []object
	for _, source := range r.Sources {
		sources = append(sources, object{"basicEntityInfo": object{"id": source.ID, "name": source.Name}})
	}
	return object{"claimedDatasources": sources}
}
