package looker

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"bp/internal/fault"
)

// source is a data source that the visible pages use.
type source struct {
	id, name string
	stem     string  // of its files
	charts   []chart // those that use it alone
}

func (s source) isCalled(name string) bool { return name == s.id || name == s.name || name == s.stem }

// sources lists them in an order that gives each the same files at every export.
func (f reportContents) sources() []source {
	byID := map[string]source{}
	for _, c := range f.charts {
		for _, dataset := range c.Spec.Datasets {
			s := byID[dataset.SourceID]
			s.id, s.name = dataset.SourceID, cmp.Or(f.names[dataset.SourceID], dataset.SourceID)
			if len(c.Spec.Datasets) == 1 {
				s.charts = append(s.charts, c)
			}
			byID[s.id] = s
		}
	}
	sources := slices.SortedFunc(maps.Values(byID), func(a, b source) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.id, b.id))
	})
	taken := nameSet{}
	for i := range sources {
		sources[i].stem = taken.claim(fileStem(sources[i].name), groupedSuffix)
	}
	return sources
}

func (e *exporter) exportSource(ctx context.Context, s source, out *folder) (Exported, error) {
	model := bestChart(s.charts)
	fields, err := e.schemaOf(ctx, s.id, model.pageURL)
	if err != nil {
		return Exported{}, err
	}
	q := newQuery(model, fields)
	rawPath := out.path(s.stem)
	done := Exported{Source: s.name, GroupedFile: out.path(s.stem + groupedSuffix)}
	grouped, err := out.create(done.GroupedFile)
	if err != nil {
		return Exported{}, err
	}
	files := &sheets{grouped: buffered(grouped), verbatim: e.Raw}
	if q.counted {
		raw, err := out.create(rawPath)
		if err != nil {
			return Exported{}, err
		}
		files.rows = buffered(raw)
	}
	files.writeHeader(fields.dimensions)
	received, err := e.copyPages(ctx, q, files)
	if err != nil {
		return Exported{}, out.cannotWrite(err)
	}
	done.Groups = received.groups
	if q.counted {
		done.Rows, done.File = &received.rows, &rawPath
	} else {
		e.remark("%q has no Record Count, so duplicate rows cannot be recovered: only its distinct rows were written, to the grouped file.", s.name)
		if _, err := os.Lstat(rawPath); err == nil {
			e.remark("%s is not from this export.", rawPath)
		}
	}
	if limits := model.limits(fields); len(limits) > 0 {
		e.remark("%q has only the rows that its chart %q may show, with %s.", s.name, model.componentID(), strings.Join(limits, ", "))
	}
	if len(fields.metrics) > 0 {
		e.remark("%q has metrics that were not exported: %s.", s.name, quoteAll(fields.metrics))
	}
	if files.guarded > 0 {
		raw := fault.Advice{Clause: "%s writes them as received.", Remedies: []fault.Remedy{fault.Retry("raw", "")}}
		e.remark("%q has cells that a spreadsheet could run as formulas, so they start with an added '; %s", s.name, raw)
		e.advice = append(e.advice, raw)
	}
	return done, nil
}

func (e *exporter) schemaOf(ctx context.Context, sourceID, pageURL string) (schema, error) {
	body, ok := e.tab.schemas[sourceID]
	if !ok {
		var err error
		if body, err = e.call(ctx, pageURL, callSchema, map[string]string{"datasourceId": sourceID}); err != nil {
			return schema{}, err
		}
	}
	return parseSchema(body)
}

// copyPages asks for the same number of groups every time, since another number can hit an older cached result.
func (e *exporter) copyPages(ctx context.Context, q query, files *sheets) (*tally, error) {
	received := newTally()
	for last := false; !last; {
		body, err := e.call(ctx, q.chart.pageURL, callData, q.body(received.groups, e.PageSize))
		if err != nil {
			return nil, err
		}
		page, err := parseTable(body, q)
		if err != nil {
			return nil, err
		}
		if last, err = received.add(page); err != nil {
			return nil, err
		}
		if err := files.writePage(ctx, page); err != nil {
			return nil, err
		}
		e.progress.Groups, e.progress.Total = received.groups, max(received.total, 0)
		e.progress.Fetched += int64(page.size)
		e.reportProgress(e.progress)
	}
	return received, files.flush()
}
