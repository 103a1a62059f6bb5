package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"bp/devtools"
	"bp/devtools/page"
	"bp/switchboard"
)

// openPage is the tab that a call works in.
type openPage struct {
	*page.Tab
	browser *switchboard.Browser
	fence   *fence
}

// page returns the connection's own tab.
func (c *call) page(use switchboard.Use) (tab openPage, err error) {
	var browser *switchboard.Browser
	if use == switchboard.Opening {
		browser, err = c.start(switchboard.AsConfigured)
	} else if browser = c.keptBrowser(); browser == nil {
		browser, err = c.connect()
	}
	if err != nil {
		return tab, err
	}
	return c.enter(browser, "", use)
}

// keptBrowser spares a call the look at the port. While the connection to the
// session's tab stands, that tab is in the browser that was vouched for.
func (c *call) keptBrowser() *switchboard.Browser {
	var last visit
	var fence *fence
	c.locked(func() { last, fence = c.visited[c.name], c.fence })
	profile, err := c.chosen()
	if err != nil || last.browser == nil || switchboard.NeedsHold(profile) || !reflect.DeepEqual(profile, last.browser.Profile) ||
		!fence.guards(c.board.CurrentTab(last.browser, c.session.Name)) {
		return nil
	}
	return last.browser
}

func (c *call) enter(browser *switchboard.Browser, id string, use switchboard.Use) (openPage, error) {
	tab, err := c.session.Page(c.ctx, c.board, browser, id, use)
	if err != nil {
		return openPage{}, err
	}
	fence, err := c.fenceIn(browser.Endpoint, tab.ID)
	if err != nil {
		return openPage{}, err
	}
	if refusal := fence.takeRefusal(); refusal != nil {
		c.sayf("since the last call, the page was stopped from leaving: %v", refusal)
	}
	return openPage{tab, browser, fence}, nil
}

// targetArgs names an element.
type targetArgs struct {
	Ref      string `json:"ref,omitempty"`
	Selector string `json:"selector,omitempty"`
}

// optional returns the target, or "" if there is none.
func (a targetArgs) optional() (string, error) {
	if a.Ref != "" && a.Selector != "" {
		return "", errors.New("give either ref or selector, not both")
	}
	return a.Ref + a.Selector, nil
}

func (a targetArgs) required() (string, error) {
	if a == (targetArgs{}) {
		return "", errors.New("give a ref from page_snapshot, such as e12, or a CSS selector")
	}
	return a.optional()
}

// dialogArgs answers a dialog that an action raises.
type dialogArgs struct {
	Accept     bool    `json:"accept,omitempty"`
	PromptText *string `json:"prompt_text,omitempty"`
}

func (a dialogArgs) answer() page.Answer {
	return page.Answer{Accept: a.Accept, Text: a.PromptText}
}

// act performs an action in the connection's tab, and tells what it caused and what changed on the page.
func (c *call) act(use switchboard.Use, action page.Action, dialog dialogArgs) error {
	tab, err := c.page(use)
	if err != nil {
		return err
	}
	return c.actIn(tab, action, dialog)
}

func (c *call) actIn(tab openPage, action page.Action, dialog dialogArgs) error {
	outcome, err := c.perform(tab, action, dialog)
	if err == nil {
		c.showChanges(tab, outcome)
	}
	return err
}

func (c *call) perform(tab openPage, action page.Action, dialog dialogArgs) (page.Outcome, error) {
	outcome, err := tab.Do(c.ctx, action, dialog.answer())
	return outcome, c.report(tab, outcome, err)
}

// report tells what an action caused. It fails one that led to a forbidden address.
func (c *call) report(tab openPage, outcome page.Outcome, err error) error {
	refusal := c.closeForbiddenTabs(tab, &outcome)
	if stopped := tab.fence.takeRefusal(); stopped != nil {
		refusal = fmt.Errorf("the tab stays where it was: %w", stopped)
	}
	c.remark(outcome.String())
	if len(outcome.NewTabs) > 0 {
		c.sayf("(you stay in your tab; tabs with action activate moves you)")
	}
	return cmp.Or(refusal, err)
}

// closeForbiddenTabs deals with pop-ups, which come with no fence.
func (c *call) closeForbiddenTabs(tab openPage, outcome *page.Outcome) (refusal error) {
	if len(outcome.NewTabs) == 0 {
		return nil
	}
	open, _ := tab.browser.Tabs(c.ctx)
	outcome.NewTabs = slices.DeleteFunc(outcome.NewTabs, func(popup page.NewTab) bool {
		now, _ := devtools.FindTab(open, popup.ID) // it may have been redirected
		err := cmp.Or(c.vetTab(popup.URL), c.vetTab(now.URL))
		if err != nil {
			refusal = errors.Join(fmt.Errorf("the new tab was closed: %w", err), tab.browser.CloseTabs(c.ctx, popup.ID))
		}
		return err != nil
	})
	return refusal
}
