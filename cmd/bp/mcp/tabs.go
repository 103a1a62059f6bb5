package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"bp/devtools"
	"bp/devtools/page"
	"bp/switchboard"
)

const (
	// shortID is as much of a tab's id as a listing shows. Any unique prefix names a tab.
	shortID       = 8
	maxListedTabs = 200
)

func tabTools() []tool {
	return []tool{
		define("tabs", destroys, "List tabs (* is yours), open one, activate one to work in it, or close one. Other tabs are the user's or another agent's.", tabs),
		define("navigate", adds, "Load url in your tab (starting the browser if need be), or go through its history. Waits for the page and shows its start.", navigate),
	}
}

type tabsArgs struct {
	Action string `json:"action,omitempty" enum:"list open activate close"`
	URL    string `json:"url,omitempty"`
	Tab    string `json:"tab,omitempty" jsonschema:"id; close defaults to yours"`
	All    bool   `json:"all,omitempty" jsonschema:"list every running profile"`
}

func tabs(c *call, args tabsArgs) error {
	c.limit(deadline{}, args.Action == "open")
	switch {
	case args.Action == "open":
		return c.openTab(cmp.Or(args.URL, devtools.BlankPage))
	case args.Action == "activate" || args.Action == "close":
		return c.changeTab(args.Action, args.Tab)
	case args.URL != "" || args.Tab != "":
		return errors.New("url and tab go with an action: open, activate or close")
	case args.All && c.Profile == "":
		c.listTabs(slices.DeleteFunc(c.board.AllTabs(c.ctx, c.session.Name), func(tab switchboard.Tab) bool {
			return tab.Profile != c.name && !c.mayKnow(tab.Profile)
		}))
		return nil
	}
	browser, err := c.connect()
	if err != nil {
		return err
	}
	open, err := c.board.Tabs(c.ctx, browser, c.session.Name)
	if err == nil {
		c.listTabs(open)
	}
	return err
}

func (c *call) listTabs(open []switchboard.Tab) {
	allowed := slices.DeleteFunc(slices.Clone(open), func(tab switchboard.Tab) bool { return c.vetTab(tab.URL) != nil })
	for i, tab := range allowed {
		if i >= maxListedTabs && !tab.Current {
			continue
		}
		line := map[bool]string{true: "* ", false: "  "}[tab.Current] + describeTab(tab)
		if tab.Profile != "" {
			line += " (profile " + tab.Profile + ")"
		}
		c.sayf("%s", line)
	}
	if len(allowed) > maxListedTabs {
		c.sayf("(these are the %d last used of %d tabs)", maxListedTabs, len(allowed))
	}
	if hidden := len(open) - len(allowed); hidden > 0 {
		c.sayf("(%d more at addresses that are off limits)", hidden)
	} else if len(open) == 0 {
		c.sayf("no tab is open")
	}
}

// vetTab allows a tab that has no address yet.
func (c *call) vetTab(address string) error {
	return c.addresses.vet(cmp.Or(address, devtools.BlankPage))
}

func describeTab(tab switchboard.Tab) string {
	return fmt.Sprintf("%.*s %.100q %.300s", shortID, tab.ID, page.ShowURL(tab.Title), page.ShowURL(tab.URL))
}

func (c *call) sayCurrentTab(browser *switchboard.Browser) error {
	open, err := c.board.Tabs(c.ctx, browser, c.session.Name)
	switch i := slices.IndexFunc(open, func(tab switchboard.Tab) bool { return tab.Current }); {
	case err != nil:
	case i < 0:
		c.sayf("your tab: none yet; navigate makes one")
	case c.vetTab(open[i].URL) != nil:
		c.sayf("your tab: at an address that is off limits; navigate leaves it")
	default:
		c.sayf("your tab: %s", describeTab(open[i]))
	}
	return err
}

// openTab starts blank, so that the fence stands before the first request.
func (c *call) openTab(typed string) error {
	address, err := c.addresses.vetTyped(typed)
	if err != nil {
		return err
	}
	browser, err := c.start(switchboard.AsConfigured)
	if err != nil {
		return err
	}
	opened, err := c.board.OpenTab(c.ctx, browser, c.session.Name, devtools.BlankPage)
	if err != nil {
		return err
	}
	if c.sayf("opened tab %.*s, which is now yours", shortID, opened.ID); address == devtools.BlankPage {
		return nil
	}
	tab, err := c.enter(browser, opened.ID, switchboard.Acting)
	if err != nil {
		return err
	}
	return c.actIn(tab, page.Open{URL: address}, dialogArgs{})
}

func (c *call) changeTab(action, idPrefix string) error {
	browser, err := c.connect()
	if err != nil {
		return err
	}
	open, err := browser.Tabs(c.ctx)
	if err != nil {
		return err
	}
	if idPrefix == "" && action == "close" {
		idPrefix = c.board.CurrentTab(browser, c.session.Name)
	}
	tab, err := devtools.FindTab(open, idPrefix)
	if err != nil {
		return err
	}
	if c.vetTab(tab.URL) != nil {
		return errors.New("that tab is at an address that is off limits")
	}
	if action == "close" {
		if err = c.board.CloseTabs(c.ctx, browser, tab.ID); err == nil {
			c.sayf("closed tab %.*s", shortID, tab.ID)
		}
		return err
	}
	if _, err := c.board.ActivateTab(c.ctx, browser, c.session.Name, tab.ID); err != nil {
		return err
	}
	return c.sayCurrentTab(browser)
}

type navigateArgs struct {
	URL    string `json:"url,omitempty"`
	Go     string `json:"go,omitempty" enum:"back forward reload"`
	Accept bool   `json:"accept,omitempty" jsonschema:"a leave-page dialog"`
	deadline
}

func navigate(c *call, args navigateArgs) error {
	if (args.URL == "") == (args.Go == "") {
		return errors.New("give either url or go")
	}
	c.limit(args.deadline, args.URL != "")
	answer := dialogArgs{Accept: args.Accept}
	if args.Go != "" {
		return c.act(switchboard.Acting, map[string]page.Action{"back": page.Back{}, "forward": page.Forward{}, "reload": page.Reload{}}[args.Go], answer)
	}
	address, err := c.addresses.vetTyped(args.URL)
	if err != nil {
		return err
	}
	return c.act(switchboard.Opening, page.Open{URL: address}, answer)
}
