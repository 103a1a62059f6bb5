package looker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
)

// object is a JSON object whose members bp can pass on unread.
type object map[string]json.RawMessage

// chart is one dataRequest entry that the report sent for itself.
type chart struct {
	envelope, entry, spec object // the body, the entry in it, and the entry's datasetSpec
	pageURL               string
	chartFacts
}

// chartFacts is the part of an entry that bp understands.
type chartFacts struct {
	Context struct {
		Report struct {
			PageID      scalar `json:"pageId"`
			ComponentID string `json:"componentId"`
			DisplayType string `json:"displayType"`
		} `json:"reportContext"`
	} `json:"requestContext"`
	Role string `json:"role"`
	Spec struct {
		Datasets []struct {
			SourceID   string            `json:"datasourceId"`
			Parameters []json.RawMessage `json:"parameterOverrides"`
		} `json:"dataset"`
		Fields     []queryField `json:"queryFields"`
		Filters    []limit      `json:"filters"`
		DateRanges []limit      `json:"dateRanges"`
	} `json:"datasetSpec"`
}

// limit is a filter or a date range.
type limit struct {
	Subset struct {
		Context string `json:"contextNs"`
	} `json:"dataSubsetNs"`
	Start  scalar `json:"startDate"`
	End    scalar `json:"endDate"`
	Filter struct {
		Expression struct {
			Field queryField `json:"queryTimeTransformation"`
		} `json:"filterExpression"`
	} `json:"filterDefinition"`
}

func (l limit) isComparison() bool { return l.Subset.Context == "c1" }

// parseCharts reads the body of a batchedDataV2 call.
func parseCharts(body []byte) ([]chart, error) {
	unreadable := fmt.Errorf("the report's own %s request has an unknown shape; Looker Studio's endpoints are unofficial and may have changed", callData)
	var envelope object
	var entries []json.RawMessage
	if json.Unmarshal(body, &envelope) != nil || json.Unmarshal(envelope["dataRequest"], &entries) != nil {
		return nil, unreadable
	}
	charts := make([]chart, len(entries))
	for i, entry := range entries {
		c := &charts[i]
		c.envelope = envelope
		if json.Unmarshal(entry, &c.entry) != nil || json.Unmarshal(entry, &c.chartFacts) != nil ||
			json.Unmarshal(c.entry["datasetSpec"], &c.spec) != nil || len(c.spec) == 0 || len(c.Spec.Datasets) == 0 {
			return nil, unreadable
		}
		c.Spec.Filters = slices.DeleteFunc(c.Spec.Filters, limit.isComparison)
		c.Spec.DateRanges = slices.DeleteFunc(c.Spec.DateRanges, limit.isComparison)
	}
	return charts, nil
}

func (c chart) componentID() string { return c.Context.Report.ComponentID }

// key is the same for a chart's repeated requests, of which the last has the filters that people see.
func (c chart) key() string {
	key := []string{c.componentID(), c.Context.Report.DisplayType, c.Role}
	for _, dataset := range c.Spec.Datasets {
		key = append(key, dataset.SourceID)
	}
	return strings.Join(key, "\n")
}

// rank is lowest for the chart that is nearest to showing rows. A filter
// control comes last, because it leaves out its own filter to list its choices.
func (c chart) rank() int {
	switch kind := c.Context.Report.DisplayType; {
	case strings.Contains(kind, "filter") || strings.Contains(kind, "control"):
		return 3
	case c.Role != "" && c.Role != "main":
		return 2
	case strings.Contains(kind, "table"):
		return 0
	default:
		return 1
	}
}

// bestChart picks the request to copy: a table if there is one, and the least filtered of its kind.
func bestChart(charts []chart) chart {
	return slices.MinFunc(charts, func(a, b chart) int {
		return cmp.Or(
			cmp.Compare(a.rank(), b.rank()),
			cmp.Compare(len(a.Spec.Filters)+len(a.Spec.DateRanges), len(b.Spec.Filters)+len(b.Spec.DateRanges)),
			cmp.Compare(a.componentID(), b.componentID()))
	})
}

// limits describes what narrows the chart's rows.
func (c chart) limits(fields schema) []string {
	var limits []string
	for _, filter := range c.Spec.Filters {
		if name := filter.Filter.Expression.Field.Transformation.Source; name != "" {
			limits = append(limits, fmt.Sprintf("a filter on %q", fields.labelOf(name)))
		} else {
			limits = append(limits, "a filter")
		}
	}
	slices.Sort(limits)
	limits = slices.Compact(limits)
	for _, dates := range c.Spec.DateRanges {
		limits = append(limits, fmt.Sprintf("the date range %q", dates.Start+" to "+dates.End))
	}
	if len(c.Spec.Datasets[0].Parameters) > 0 {
		limits = append(limits, "parameter values")
	}
	return limits
}
