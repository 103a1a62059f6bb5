package mcp

import (
	"cmp"
	"fmt"

	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/looker"
)

func lookerTools() []tool {
	return []tool{
		define("looker_export", destroys, "Export every row behind a Looker Studio report to CSV files, replacing earlier ones. May take minutes.", lookerExport),
	}
}

type lookerArgs struct {
	ReportURL string `json:"report_url"`
	OutDir    string `json:"out_dir,omitempty"`
	PageSize  int    `json:"page_size,omitempty"`
	Source    string `json:"source,omitempty"`
	Raw       bool   `json:"raw,omitempty" jsonschema:"leave formula-like cells unescaped"`
}

func lookerExport(c *call, args lookerArgs) error {
	address, err := c.addresses.VetTyped(args.ReportURL)
	if err != nil {
		return err
	}
	// With no out_dir the report names the folder, so that is vetted when it is known.
	request := looker.Request{URL: address, PageSize: args.PageSize, Raw: args.Raw, Place: c.allowedPath, Progress: c.reportExport}
	dir, err := c.allowedPath(cmp.Or(args.OutDir, "."))
	if err != nil {
		return err
	}
	if args.OutDir != "" {
		request.OutDir = dir
	}
	if args.Source != "" {
		request.Sources = []string{args.Source}
	}
	if err := request.Check(); err != nil {
		return err
	}
	if c.Timeout > 0 {
		c.limitTo(c.Timeout)
	}
	browser, err := c.start(switchboard.AsConfigured)
	if err != nil {
		return err
	}
	refusal := c.guardNewTabs()
	result, err := looker.Export(c.ctx, browser.Endpoint, request)
	if err != nil {
		return cmp.Or(refusal(), err)
	}
	for _, source := range result.Sources {
		if source.File != nil {
			c.sayf("%q: %d rows in %s", source.Source, *source.Rows, *source.File)
		}
		c.sayf("%q: %d distinct rows with their counts in %s", source.Source, source.Groups, source.GroupedFile)
	}
	for _, remark := range result.Remarks {
		c.remark(fault.Respell(remark, result.Advice, c.speller))
	}
	return nil
}

func (c *call) reportExport(progress looker.Progress) {
	message := progress.Step
	if progress.Total > 0 {
		message += fmt.Sprintf(": %d of %d groups", progress.Groups, progress.Total)
	}
	c.progress.report(message, float64(progress.Fetched))
}
