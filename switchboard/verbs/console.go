package verbs

import (
	"context"

	"bp/devtools/monitor"
	"bp/internal/fault"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "console", Group: Observing, Effect: Reads, Tab: sessions.Reading,
		Short: "Print the page's messages, uncaught errors and failed loads",
		Long:  "Print what the tab has logged since its page loaded, with its frames and workers: console messages, uncaught errors and failed loads.",
		Example: `  bp console --errors
  bp console --clear`,
		Tools: []Tool{{Name: "console", Args: "errors clear inspect", Description: "The page's console messages, uncaught errors and failed loads."}},
		New:   func() Args { return &console{} },
	})
}

type console struct {
	Errors  bool `flag:"errors" help:"print only the errors"`
	Clear   bool `flag:"clear" help:"forget the messages once they are printed"`
	Inspect bool `flag:"inspect" help:"show what logged objects hold, and errors from before the session took the tab; the page can notice this"`
}

func (a *console) Run(ctx context.Context, c *Call) error {
	if err := c.vetPage(ctx); err != nil {
		return err
	}
	read := c.Tab.Monitor().Console(ctx, monitor.ConsoleOptions{ErrorsOnly: a.Errors, Clear: a.Clear, Inspect: a.Inspect, Allow: c.agentCheck()})
	listResult(c, read.Messages, "messages")
	if read.Dropped > 0 {
		c.Reportf("%d older messages were dropped; the first errors are kept longest", read.Dropped)
	}
	if read.Partial {
		c.Report(fault.Message{Text: "the contents of objects, and errors from before this session took the tab, are left out"}.
			Advise("%s shows them, but the page can notice that", fault.Retry("inspect", "")))
	}
	return nil
}

// agentCheck returns the check of the addresses that an agent may learn about, or nil for anyone else.
func (c *Call) agentCheck() func(url string) error {
	if c.Policy == nil {
		return nil
	}
	return c.Policy.VetDocument
}

// vetPage refuses a tab whose page the caller may not read. It is for verbs that do not go through the page itself.
func (c *Call) vetPage(ctx context.Context) error {
	allow := c.agentCheck()
	if allow == nil {
		return nil
	}
	address, err := c.Tab.Monitor().PageURL(ctx)
	if err != nil {
		return err
	}
	return allow(address)
}
