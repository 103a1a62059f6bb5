package verbs

import (
	"context"

	"bp/devtools/monitor"
	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "network", Group: Observing, Effect: Reads, Tab: sessions.Reading,
		Short: "List the page's requests, or print one",
		Long: `List the requests of the tab's page, with its frames and workers, pending ones too.
With an ID from the list, print that request's headers and bodies. Cookies, authorization and passwords are masked.`,
		Example: `  bp network --failed
  bp network --filter /api/
  bp network 12`,
		Tools: []Tool{{Name: "network", Args: "failed filter id", Description: "List the page's requests, or with id show one's headers and bodies."}},
		New:   func() Args { return &network{} },
	})
}

type network struct {
	ID     string `arg:"[ID]"`
	Failed bool   `flag:"failed" help:"list only those that failed, or got a status of 400 or above"`
	Filter string `flag:"filter" help:"list only those whose URL holds this text"`
	Reveal bool   `flag:"reveal" help:"with an ID, show cookies, authorization and passwords"`
}

func (a *network) Check(*Client) error {
	switch {
	case a.ID != "" && (a.Failed || a.Filter != ""):
		return fault.Usage.Errorf("give either a request's id or a filter, not both")
	case a.ID == "" && a.Reveal:
		return fault.Usage.Errorf("only one request can be revealed; give its id")
	}
	return nil
}

func (a *network) Run(ctx context.Context, c *Call) error {
	if err := c.vetPage(ctx); err != nil {
		return err
	}
	if a.ID != "" {
		return a.showOne(ctx, c)
	}
	read := c.Tab.Monitor().Requests(ctx, monitor.RequestFilter{FailedOnly: a.Failed, Text: a.Filter})
	listResult(c, read.Requests, "requests")
	if read.Dropped > 0 {
		c.Reportf("%d older requests were dropped; pending ones and the first failures are kept longest", read.Dropped)
	}
	if read.Partial {
		c.Report(fault.Message{Text: "the page made its first requests before this list began"}.Advise("%s records them all", fault.Run("reload")))
	}
	return nil
}

func (a *network) showOne(ctx context.Context, c *Call) error {
	options := monitor.DetailOptions{Reveal: a.Reveal, Allow: c.agentCheck()}
	if c.step.WantsText {
		options.BodyLimit = page.DefaultMaxBytes / 2
	}
	detail, err := c.Tab.Monitor().Detail(ctx, a.ID, options)
	if err != nil {
		return err
	}
	for _, remark := range detail.Remarks {
		c.Reportf("%s", remark)
	}
	c.Result(detail, detail.String())
	return nil
}
