package verbs

import (
	"context"
	"errors"

	"bp/devtools"
	"bp/internal/secrets"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "activate-tab", Group: Tabs, Effect: Acts,
		Short:   "Bring a tab to the front, and make it the current tab",
		Long:    "Bring a tab to the front, and make it the current tab. TAB is an id from `bp tabs`, or a unique prefix of one.",
		Example: "  bp activate-tab 7F3A",
		Tools:   []Tool{{Name: "tabs", When: "action=activate", Args: "tab!"}},
		New:     func() Args { return &activateTab{} },
	})
}

type activateTab struct {
	Tab string `arg:"TAB" hint:"id; close defaults to yours"`
}

func (a *activateTab) Run(ctx context.Context, c *Call) error {
	found, err := c.findTabs(ctx, a.Tab)
	if err != nil {
		return err
	}
	tab := found[0]
	if err := c.Session.Take(ctx, tab.ID, c.notify); err != nil {
		return err
	}
	if !c.staysOutOfSight() {
		if err := c.Browser.ActivateTab(ctx, tab.ID); err != nil {
			return err
		}
	}
	if c.Policy != nil {
		c.Reportf("your tab: %s", sessions.Describe(tab))
	}
	c.Result(tabData{tab.ID, secrets.URL(tab.URL)}, "")
	return nil
}

// findTabs returns the tabs with those ids or prefixes, if each names one that the caller may reach.
func (c *Call) findTabs(ctx context.Context, idPrefixes ...string) (found []devtools.Target, err error) {
	open, err := c.Browser.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	for _, idPrefix := range idPrefixes {
		tab, findErr := devtools.FindTab(open, idPrefix)
		if findErr == nil && c.Policy != nil && c.Policy.VetTab(tab.URL) != nil {
			findErr = errors.New("that tab is at an address that is off limits")
		} else if findErr == nil && !c.Session.MayUse(tab.ID) {
			findErr = sessions.ErrPersonsTab
		}
		found, err = append(found, tab), errors.Join(err, findErr)
	}
	return found, err
}
