package verbs

import (
	"context"
	"strings"

	"bp/internal/fault"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "find", Group: Reading, Effect: Reads, Tab: sessions.Reading,
		Short:   "Print the snapshot's lines that hold a text",
		Long:    "Print the lines of the whole snapshot that hold a text, in any case, each with its row or neighbours. With no match it fails.",
		Example: "  bp find 'order 1042'",
		Tools:   []Tool{{Name: "page_snapshot", When: "find", Args: "find " + viewToolArgs}},
		New:     func() Args { return &find{viewFlags: viewFlags{Page: 1}} },
	})
}

type find struct {
	// Words are the command line's arguments, which Check joins into Text.
	Words []string `arg:"TEXT..."`
	Text  string   `param:"find" hint:"only lines with this text, and their rows"`
	viewFlags
}

func (a *find) Check(c *Client) error {
	a.Text = strings.TrimSpace(a.Text + strings.Join(a.Words, " "))
	if a.Text == "" {
		return fault.Usage.Errorf("the text to find is empty")
	}
	return a.viewFlags.Check(c)
}

func (a *find) Run(ctx context.Context, c *Call) error {
	view := a.view()
	view.Find = a.Text
	return c.showView(ctx, view)
}
