package looker

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// reportContents is what a walk through the report's visible pages has shown.
type reportContents struct {
	report report
	charts []chart
	names  map[string]string // of sources, by their id
}

// readPages loads each visible page by its own address: a page asks only for its
// own sources, and moving within the app would reuse its cached answers.
func (e *exporter) readPages(ctx context.Context) (reportContents, error) {
	e.begin("Opening the report")
	start, err := parseAddress(e.URL)
	if err != nil {
		return reportContents{}, err
	}
	if err := e.tab.open(ctx, start.String()); err != nil {
		return reportContents{}, err
	}
	at := e.tab.document.at
	found := reportContents{names: e.tab.names}
	if found.report, err = e.readReport(ctx, at); err != nil {
		return reportContents{}, fmt.Errorf("cannot export the report: %w", err)
	}
	visible := slices.DeleteFunc(slices.Clone(found.report.pages), func(p reportPage) bool { return p.hidden })
	if hidden := len(found.report.pages) - len(visible); hidden > 0 {
		e.remark("Pages hidden from viewers were skipped: %d of %d.", hidden, len(found.report.pages))
	}
	shown, err := e.tab.findShown(ctx, visible, found.report)
	if err != nil {
		return reportContents{}, err
	}
	if shown > 0 {
		visible[0], visible[shown] = visible[shown], visible[0]
	}
	for i, page := range visible {
		e.begin(fmt.Sprintf("Reading page %d of %d", i+1, len(visible)))
		if i > 0 || shown < 0 {
			err = e.tab.open(ctx, at.ofPage(page.id))
		}
		if err == nil {
			err = e.readPage(ctx, page, found.report)
		}
		if err != nil {
			return reportContents{}, fmt.Errorf("cannot read page %q: %w", page.name, err)
		}
		for _, key := range slices.Sorted(maps.Keys(e.tab.document.charts)) {
			found.charts = append(found.charts, e.tab.document.charts[key])
		}
	}
	return found, e.tab.stopListening(ctx)
}

func (e *exporter) readReport(ctx context.Context, at address) (report, error) {
	doc := &e.tab.document
	err := e.tab.awaitFor(ctx, e.tab.timeouts.lateChart, func() bool {
		return doc.report != nil || len(doc.charts) > 0 && len(doc.pending) == 0
	})
	body := doc.report
	if err == nil && body == nil {
		body, err = e.call(ctx, at.String(), callReport, map[string]string{"reportId": at.reportID})
	}
	if err != nil {
		return report{}, err
	}
	return parseReport(body, at)
}

// findShown returns which of the pages the tab shows already, or -1.
func (t *tab) findShown(ctx context.Context, pages []reportPage, whole report) (int, error) {
	doc := &t.document
	if doc.at.pageCode == "" && len(whole.pages) == 1 && len(pages) == 1 {
		return 0, nil
	}
	err := t.awaitFor(ctx, t.timeouts.settled, func() bool { return doc.at.pageCode != "" || len(doc.charts) > 0 })
	return slices.IndexFunc(pages, func(p reportPage) bool {
		return pageCode(p.id) == doc.at.pageCode || doc.at.pageCode == "" && doc.shows(p)
	}), err
}

// shows reports whether a chart has asked on the page's behalf.
func (doc *document) shows(page reportPage) bool {
	for _, c := range doc.charts {
		if string(c.Context.Report.PageID) == page.id {
			return true
		}
	}
	return false
}

// chartsWithoutData returns the page's charts that have not asked for data.
func (doc *document) chartsWithoutData(page reportPage) []string {
	asked := map[string]bool{}
	for _, c := range doc.charts {
		asked[c.componentID()] = true
	}
	return slices.DeleteFunc(slices.Clone(page.charts), func(id string) bool { return asked[id] })
}

func (e *exporter) readPage(ctx context.Context, page reportPage, whole report) error {
	doc := &e.tab.document
	// A page that lists no charts may list them in a way that bp does not know.
	err := e.tab.watch(ctx, func() bool { return len(page.charts) > 0 && len(doc.chartsWithoutData(page)) == 0 })
	if err != nil {
		return err
	}
	if doc.at.reportID == "" {
		return e.tab.diagnose(ctx, nil)
	}
	if silent := doc.chartsWithoutData(page); len(silent) > 0 {
		if !doc.shows(page) && slices.ContainsFunc(whole.pages, doc.shows) {
			return errors.New("its address showed another page; export again with the address that the browser shows for it")
		}
		e.remark("Page %q has components that asked for no data: %s. A source that only they use was not exported.", page.name, quoteAll(silent))
	}
	return nil
}

func (e *exporter) remarkOnUnused(found reportContents) {
	unused := maps.Clone(found.names)
	for _, source := range found.sources() {
		delete(unused, source.id)
	}
	if len(unused) > 0 {
		e.remark("Skipped sources that no visible page asked for: %s.", quoteAll(slices.Sorted(maps.Values(unused))))
	}
}
