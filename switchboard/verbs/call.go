package verbs

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bp/devtools"
	"bp/devtools/monitor"
	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/policy"
	"bp/switchboard/sessions"
)

// Call is one run of a verb in the keeper.
type Call struct {
	Board   *switchboard.Board
	Browser *switchboard.Browser
	Session *sessions.Session
	// Tab is set for a verb that uses one.
	Tab *sessions.Tab
	// Policy is set if the caller is an agent that is connected by MCP. Tab's methods apply it by themselves.
	Policy *policy.Addresses

	host         *Host
	request      *Request
	step         Step
	guard        *policy.NavigationGuard
	action       *monitor.Action
	place        *devtools.Pending
	result       Result
	encodeErr    error
	sessionEnded bool
}

// Result sets what the verb returns: data for --json, and a text for everyone else.
func (c *Call) Result(data any, text string) {
	if c.step.WantsText {
		c.result.SetText(text)
	}
	if c.step.WantsData {
		c.encodeErr = c.result.SetData(data)
	}
}

// Table is Result for a text in columns.
func (c *Call) Table(data any, heading []string, rows [][]string) {
	c.Result(data, "")
	if c.step.WantsText {
		c.result.Table = &Table{heading, rows}
	}
}

// Reportf adds a line to the report of what happened. The command line prints that on standard error.
func (c *Call) Reportf(format string, args ...any) {
	c.Report(fault.Message{Text: fmt.Sprintf(format, args...)})
}

// Report is Reportf for a line with remedies.
func (c *Call) Report(line fault.Message) {
	if line.Text != "" {
		c.result.Report = append(c.result.Report, line)
	}
}

func (c *Call) notify(notice fault.Message) { c.result.Notices = append(c.result.Notices, notice) }

// Place starts the data of a result that is about one tab.
type Place struct {
	Profile string `json:"profile"`
	Tab     string `json:"tab"`
}

// Place names the profile and the tab that the verb works in.
func (c *Call) Place() Place { return Place{c.Browser.Profile.Name, c.Tab.ID} }

// allow returns the check on the documents that the caller reads or acts in, or nil if it may reach all.
func (c *Call) allow() func(url string) error {
	switch sites := c.sites(); {
	case c.Policy != nil:
		return func(url string) error { return cmp.Or(c.Policy.VetDocument(url), sites.VetDocument(url)) }
	case len(sites.Allowed) > 0:
		return sites.VetDocument
	}
	return nil
}

func (c *Call) enterTab(ctx context.Context, use sessions.Use) (err error) {
	choice := sessions.Choice{Use: use, ID: c.step.Tab, Launched: c.request.Launched, Allow: c.allow(), Notify: c.notify}
	if c.Tab, err = c.Session.Tab(ctx, choice); err != nil {
		return err
	}
	c.result.Tab = c.Tab.ID
	c.notePlace(ctx)
	if c.Policy == nil {
		return nil
	}
	if c.guard, err = sessions.Value[sessionGuards](&c.Session.Values).cover(ctx, c); err != nil {
		return err
	}
	if refusal := c.guard.TakeRefusal(); refusal != nil {
		c.notify(fault.Message{Text: "since the last call, the page was stopped from leaving: " + refusal.Error()})
	}
	return nil
}

func (c *Call) leaveTab() {
	if c.Tab != nil {
		c.Tab.Release()
	}
}

// withoutLastLine drops the line by which a cut snapshot tells a person at a shell how to go on.
func withoutLastLine(text string) string { return text[:max(0, strings.LastIndexByte(text, '\n'))] }
