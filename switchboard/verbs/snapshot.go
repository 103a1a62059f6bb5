package verbs

import (
	"context"
	"fmt"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "snapshot", Group: Reading, Effect: Reads, Tab: sessions.Reading,
		Short: "Print the page as text, with a ref on whatever can be acted on",
		Long: `Print the page as text: a line for each item, with its role, name and states, and a ref on whatever can be acted on.
It covers frames and shadow roots, never shows a password, and is cut at about 28,000 characters.
From then on, the session's actions report how the page has changed.`,
		Example: `  bp snapshot
  bp snapshot -i
  bp snapshot --in main --page 2`,
		Tools: []Tool{{
			Name: "page_snapshot", Args: viewToolArgs,
			Description: "Read the page as an outline, with a ref (@e12) on whatever can be acted on. On a large page use find.",
		}},
		New: func() Args { return &snapshot{viewFlags: viewFlags{Page: 1}} },
	})
}

const viewToolArgs = "in interactive plain urls page full max_elements"

// viewFlags says how much of the page to show.
type viewFlags struct {
	Interactive bool   `flag:"interactive" short:"i" help:"keep the controls only" hint:"controls only"`
	In          string `flag:"in" help:"narrow it to this TARGET" hint:"only this ref or selector"`
	URLs        bool   `flag:"urls" help:"show each link's address" hint:"of links"`
	Page        int    `flag:"page" help:"continue a snapshot that was cut" hint:"continue a cut snapshot"`
	Full        bool   `flag:"full" help:"lift the cap on size" hint:"never cut"`
	Plain       bool   `param:"plain" hint:"readable text, no refs"`
	MaxElements int    `param:"max_elements"`
}

func (f viewFlags) view() page.View {
	return page.View{In: f.In, ControlsOnly: f.Interactive, URLs: f.URLs, Plain: f.Plain, Full: f.Full, MaxElements: f.MaxElements, Part: f.Page}
}

func (f viewFlags) Check(*Client) error {
	if f.Page < 1 {
		return fault.Usage.Errorf("there is no page %d; the first is 1", f.Page)
	}
	return nil
}

type snapshot struct{ viewFlags }

func (a *snapshot) Run(ctx context.Context, c *Call) error { return c.showView(ctx, a.view()) }

// showView makes a snapshot the verb's result.
func (c *Call) showView(ctx context.Context, view page.View) error {
	taken, err := c.Tab.Snapshot(ctx, view)
	if err != nil {
		return err
	}
	if view == (page.View{Full: view.Full, Part: 1}) && taken.Next == 0 {
		c.sawWhole(taken)
	} else if !view.Plain {
		c.sawPart()
	}
	if !view.Plain && view.Find == "" {
		c.setShown(taken.URL, taken.Text)
	}
	text := taken.Text
	if c.Policy != nil && taken.Next != 0 {
		text = fmt.Sprintf("%s\n(cut here; the same call with page %d continues, and find or in narrows it)", withoutLastLine(text), taken.Next)
	}
	c.Result(struct {
		Place
		page.Snapshot
	}{c.Place(), taken}, text)
	return nil
}
