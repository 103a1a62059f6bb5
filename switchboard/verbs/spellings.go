package verbs

import (
	"context"
	"fmt"
	"strings"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "dblclick", Group: Spellings, Effect: Destroys, Tab: sessions.Acting,
		Short: "The same as click --double", Example: "  bp dblclick e12",
		New: func() Args { return &doubleClick{} },
	})
	register(&Verb{
		Name: "select", Group: Spellings, Effect: Destroys, Tab: sessions.Acting,
		Short: "The same as fill, for a select", Example: "  bp select e4 Norway",
		New: func() Args { return &selectOptions{} },
	})
	register(&Verb{
		Name: "check", Group: Spellings, Effect: Destroys, Tab: sessions.Acting,
		Short: "Turn a checkbox, radio button or switch on", Example: "  bp check e3",
		New: func() Args { return &toggle{On: true} },
	})
	register(&Verb{
		Name: "uncheck", Group: Spellings, Effect: Destroys, Tab: sessions.Acting,
		Short: "Turn a checkbox or switch off", Example: "  bp uncheck e3",
		New: func() Args { return &toggle{} },
	})
}

type doubleClick struct {
	Target string `arg:"TARGET"`
	ActionFlags
}

func (a *doubleClick) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Click{Target: a.Target, Double: true}, a.ActionFlags)
}

type selectOptions struct {
	Target  string   `arg:"TARGET"`
	Options []string `arg:"OPTION..."`
	ActionFlags
}

func (a *selectOptions) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Fill{Target: a.Target, Value: strings.Join(a.Options, ",")}, a.ActionFlags)
}

type toggle struct {
	Target string `arg:"TARGET"`
	On     bool   `param:"on"`
	ActionFlags
}

func (a *toggle) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Fill{Target: a.Target, Value: fmt.Sprint(a.On), OnlyToggle: true}, a.ActionFlags)
}
