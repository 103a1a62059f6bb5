package verbs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mattn/go-runewidth"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "tabs", Group: Tabs, Effect: Reads,
		Short: "List the browser's tabs, the last used first",
		Long:  "List the browser's tabs, the last used first. A * marks the tab that page commands work in, and a tab of another session names its owner.",
		Example: `  bp tabs
  bp tabs --all --json`,
		Tools: []Tool{{
			Name: "tabs", When: "action=list", Default: true, Args: "all",
			Description: "List tabs (* is yours), open, activate (to work in) or close one. Others are the user's or another agent's.",
		}},
		New: func() Args { return &tabs{} },
	})
}

const (
	// maxAgentTabs bounds the list in an agent's reply.
	maxAgentTabs = 200
	// titleWidth is the most of a title that a terminal shows.
	titleWidth = 50
)

type tabs struct {
	All    bool `flag:"all" help:"cover every running profile" hint:"of every profile"`
	Reveal bool `flag:"reveal" help:"print the passwords and tokens in URLs"`
}

func (a *tabs) Check(c *Client) error {
	a.All = a.All && !c.Confined
	return nil
}

func (a *tabs) Run(ctx context.Context, c *Call) error {
	open, err := c.Browser.Tabs(ctx)
	if err != nil {
		return err
	}
	current, owners := c.Session.CurrentTab(), c.host.Sessions.Owners()
	listed := make([]switchboard.Tab, 0, len(open))
	for _, target := range open {
		if c.Policy != nil && c.Policy.VetTab(target.URL) != nil || !c.Session.MayUse(target.ID) {
			continue
		}
		tab := switchboard.Tab{ID: target.ID, Title: target.Title, URL: target.URL, Current: target.ID == current}
		if owner, owned := owners[target.ID]; owned {
			tab.Owner = cmp.Or(owner, sessions.DefaultLabel)
		}
		if !a.Reveal {
			tab = tab.Masked()
		}
		listed = append(listed, tab)
	}
	if hidden := len(open) - len(listed); hidden > 0 {
		c.Reportf("(%d more that are off limits)", hidden)
	}
	c.Result(listed, "")
	return nil
}

func (a *tabs) Finish(c *Client, result *Result) error {
	if c.JSON {
		return nil
	}
	var listed []switchboard.Tab
	if err := json.Unmarshal(result.Data, &listed); err != nil {
		return err
	}
	if c.Agent != nil {
		result.SetText(tabsForAgent(listed))
		return nil
	}
	result.Table = &Table{Heading: []string{"  TAB", "TITLE", "URL"}}
	if a.All {
		result.Table.Heading = slices.Insert(result.Table.Heading, 0, "PROFILE")
	}
	for _, tab := range listed {
		if c.Terminal {
			tab.ID = fmt.Sprintf("%.8s", tab.ID) // any unique prefix names a tab
			tab.Title = runewidth.Truncate(plaintext.Line(tab.Title), titleWidth, "…")
		}
		row := []string{currentMark(tab) + tab.ID, tab.Title, tab.URL + ownerNote(tab)}
		if a.All {
			row = slices.Insert(row, 0, tab.Profile)
		}
		result.Table.Rows = append(result.Table.Rows, row)
	}
	return nil
}

func currentMark(tab switchboard.Tab) string {
	if tab.Current {
		return "* "
	}
	return "  "
}

func ownerNote(tab switchboard.Tab) string {
	if tab.Owner == "" || tab.Current {
		return ""
	}
	return fmt.Sprintf("  (session %s)", tab.Owner)
}

func tabsForAgent(listed []switchboard.Tab) string {
	var lines []string
	for i, tab := range listed {
		if i >= maxAgentTabs && !tab.Current {
			continue
		}
		line := currentMark(tab) + sessions.Describe(devtools.Target{ID: tab.ID, Title: tab.Title, URL: tab.URL})
		if tab.Profile != "" {
			line += " (profile " + tab.Profile + ")"
		}
		lines = append(lines, plaintext.Line(line+ownerNote(tab)))
	}
	if len(listed) > maxAgentTabs {
		lines = append(lines, fmt.Sprintf("(these are the %d last used of %d tabs)", maxAgentTabs, len(listed)))
	}
	return cmp.Or(strings.Join(lines, "\n"), "no tab is open")
}

// isEverywhere reports whether a command goes to every running profile's keeper.
func isEverywhere(command *Command) bool {
	listing, ok := command.Args.(*tabs)
	return ok && listing.All
}

// tabsEverywhere lists the tabs of every running profile. One that fails to answer is a notice, not an error.
func (c *Client) tabsEverywhere(ctx context.Context, command *Command) (result Result) {
	step, err := c.stepOf(command)
	if err != nil {
		result.fail(err)
		return result
	}
	statuses := slices.DeleteFunc(c.Board.List(ctx), func(status switchboard.Status) bool {
		return status.State != switchboard.Running && status.State != switchboard.Unreachable || !c.mayKnow(status.Name)
	})
	listed := make([][]switchboard.Tab, len(statuses))
	var listings sync.WaitGroup
	for i, status := range statuses {
		if status.State == switchboard.Running {
			listings.Go(func() { listed[i], statuses[i].Err = c.tabsOf(ctx, status.Profile, step) })
		}
	}
	listings.Wait()
	all := []switchboard.Tab{}
	for i, status := range statuses {
		if status.Err != nil {
			result.Notices = append(result.Notices, fault.Message{Text: fmt.Sprintf("The tabs of %q are left out: %v.", status.Name, status.Err), Advice: fault.AdviceOf(status.Err)})
		}
		for _, tab := range listed[i] {
			tab.Profile = status.Name
			all = append(all, tab)
		}
	}
	result.fail(result.SetData(all))
	return result
}

func (c *Client) tabsOf(ctx context.Context, profile *config.Profile, step Step) (listed []switchboard.Tab, err error) {
	ctx, cancel := context.WithTimeout(ctx, switchboard.ListTimeout)
	defer cancel()
	results, err := c.ask(ctx, profile, Request{Steps: []Step{step}})
	if err != nil {
		return nil, err
	}
	if err := results[0].Err(); err != nil {
		return nil, err
	}
	err = json.Unmarshal(results[0].Data, &listed)
	return listed, err
}
