package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "text", Group: Reading, Effect: Reads, Tab: sessions.Reading,
		Short: "Print the readable text of the page or an element",
		Long:  "Print all the readable text of the page or an element, frames included, or the value of a field other than a password.\n" + targetHelp,
		Example: `  bp text
  bp text h1`,
		New: func() Args { return &readText{} },
	})
}

type readText struct {
	Target string `arg:"[TARGET]"`
}

func (a *readText) Run(ctx context.Context, c *Call) error {
	return c.showView(ctx, page.View{Plain: true, Full: c.Policy == nil, Part: 1, In: a.Target})
}
