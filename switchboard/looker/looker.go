// Package looker exports the rows behind a Looker Studio report to CSV. It
// loads the report in a tab, learns the report's own data requests, and sends
// them again from that tab, widened to every dimension.
package looker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bp/devtools"
	"bp/internal/fault"
)

// The number of groups that one call asks for.
const (
	DefaultPageSize = 50_000
	MaxPageSize     = 1_000_000
)

// Request says what to export, and how. Only URL is required.
type Request struct {
	URL      string
	OutDir   string   // by default, a folder named after the report in the working directory
	PageSize int      // by default, DefaultPageSize
	Raw      bool     // write cells as received, even those that a spreadsheet would run
	Sources  []string // names or ids; by default, every source
	// Place, if set, vets the folder once it is known, and returns its path.
	Place func(dir string) (string, error)
	// Progress is called on Export's own goroutine.
	Progress func(Progress)
}

// Progress is how far an export has come.
type Progress struct {
	Step    string // such as `Exporting "sales.csv" (source 1 of 2)`; safe for a terminal
	Groups  int64  // received for this source so far
	Total   int64  // groups in this source, or 0 while that is unknown
	Fetched int64  // groups received for all sources; it never falls
}

// Result is a finished export.
type Result struct {
	Sources []Exported `json:"sources"`
	// Remarks name what was filtered or left out. They are safe for a terminal.
	Remarks []string `json:"remarks"`
	// Advice holds the remedies that the remarks name.
	Advice []fault.Advice `json:"-"`
}

// Exported is one data source on disk. Rows and File are nil for a source
// without Record Count, whose raw rows cannot be recovered.
type Exported struct {
	Source      string  `json:"source"`
	Rows        *int64  `json:"rows"`
	File        *string `json:"file"`
	GroupedFile string  `json:"grouped_file"`
	Groups      int64   `json:"groups"`
}

// timeouts holds the waits of an export.
type timeouts struct {
	settled   time.Duration // for stragglers, once every chart of a page has asked
	lateChart time.Duration // for a chart that has not asked, or a redirect that has not come
	firstCall time.Duration // for a loaded report's first call
	step      time.Duration // for one page to load, or one call to be answered
	backoff   time.Duration // before the first retry
}

func defaultTimeouts() timeouts {
	return timeouts{settled: 150 * time.Millisecond, lateChart: 4 * time.Second, firstCall: 30 * time.Second, step: 5 * time.Minute, backoff: time.Second}
}

// Check finds what is wrong with a request without a browser.
func (r Request) Check() error {
	if r.PageSize < 0 || r.PageSize > MaxPageSize {
		return fault.Usage.Errorf("the page size must be from 1 to %d, not %d", MaxPageSize, r.PageSize)
	}
	if _, err := parseAddress(r.URL); err != nil {
		return err
	}
	return checkFolder(r.OutDir)
}

// Export writes every source on the report's visible pages. It replaces no
// file until all of them are complete, and leaves none behind when it fails.
func Export(ctx context.Context, browser *devtools.Endpoint, request Request) (Result, error) {
	return export(ctx, browser, request, defaultTimeouts())
}

// exporter is one export under way.
type exporter struct {
	Request
	tab      *tab
	progress Progress
	remarks  []string
	advice   []fault.Advice
}

func export(ctx context.Context, browser *devtools.Endpoint, request Request, timeouts timeouts) (Result, error) {
	if err := request.Check(); err != nil {
		return Result{}, err
	}
	request.PageSize = cmp.Or(request.PageSize, DefaultPageSize)
	e := &exporter{Request: request, remarks: []string{}}
	out := &folder{}
	defer out.discard()
	var exported []Exported
	err := browser.WithScratchTab(ctx, func(conn *devtools.Conn) error {
		e.tab = &tab{conn: conn, timeouts: timeouts}
		return withoutHangs(ctx, conn, func(ctx context.Context) (err error) {
			exported, err = e.run(ctx, out)
			return err
		})
	})
	if err == nil {
		err = out.commit(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	return Result{Sources: exported, Remarks: e.remarks, Advice: e.advice}, nil
}

func (e *exporter) run(ctx context.Context, out *folder) ([]Exported, error) {
	found, err := e.readPages(ctx)
	if err != nil {
		return nil, err
	}
	sources, err := e.choose(found.sources())
	if err != nil {
		return nil, err
	}
	if len(e.Sources) == 0 {
		e.remarkOnUnused(found)
	}
	dir := cmp.Or(e.OutDir, found.report.folderName())
	if e.Place != nil {
		if dir, err = e.Place(dir); err != nil {
			return nil, err
		}
	}
	if err := out.open(dir); err != nil {
		return nil, err
	}
	var exported []Exported
	for i, source := range sources {
		e.begin(fmt.Sprintf("Exporting %q (source %d of %d)", source.name, i+1, len(sources)))
		one, err := e.exportSource(ctx, source, out)
		if err != nil {
			if len(sources) > 1 && ctx.Err() == nil && fault.KindOf(err) == fault.Failed {
				err = fault.Advise(fmt.Errorf("%w (nothing was written)", err), "%s exports one source alone", fault.Retry("source", "NAME"))
			}
			return nil, fmt.Errorf("cannot export source %q: %w", source.name, err)
		}
		exported = append(exported, one)
	}
	return exported, nil
}

// choose keeps the sources that were asked for and can be queried alone.
func (e *exporter) choose(all []source) ([]source, error) {
	names := make([]string, len(all))
	for i, source := range all {
		names[i] = source.name
	}
	for _, wanted := range e.Sources {
		if !slices.ContainsFunc(all, func(s source) bool { return s.isCalled(wanted) }) {
			return nil, fault.Usage.Errorf("the report's visible pages use no source %q; they use %s", wanted, quoteAll(names))
		}
	}
	var chosen []source
	for _, source := range all {
		switch {
		case len(e.Sources) > 0 && !slices.ContainsFunc(e.Sources, source.isCalled):
		case len(source.charts) > 0:
			chosen = append(chosen, source)
		case len(e.Sources) > 0:
			return nil, fmt.Errorf("source %q is used only in blends, which bp cannot take apart; add a table of it alone to the report", source.name)
		default:
			e.remark("Skipped %q: the report uses it only in blends.", source.name)
		}
	}
	switch {
	case len(chosen) > 0:
		return chosen, nil
	case len(all) > 0:
		return nil, fmt.Errorf("the report uses %s only in blends, which bp cannot take apart; add a table of one source alone to the report", quoteAll(names))
	default:
		return nil, errors.New("no visible page of the report asked for data; check in a browser that its charts load")
	}
}

func (e *exporter) begin(step string) {
	e.progress = Progress{Step: step, Fetched: e.progress.Fetched}
	e.reportProgress(e.progress)
}

func (e *exporter) reportProgress(progress Progress) {
	if e.Progress != nil {
		e.Progress(progress)
	}
}

func (e *exporter) remark(format string, args ...any) {
	e.remarks = append(e.remarks, fmt.Sprintf(format, args...))
}

// quoteAll lists names from the report, with their control characters spelled out.
func quoteAll(names []string) string {
	const most = 12
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return cmp.Or(strings.Join(quoted, ", "), "none")
}
