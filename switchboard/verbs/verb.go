// Package verbs holds everything that can be done in a browser's tabs, one verb to a file.
//
// A verb is a struct of arguments with a Run method, and a Verb that describes it. The command
// line, MCP and batch turn their input into a Command, and give it to a Client. The Client sends
// it to the profile's keeper, where a Host runs it.
package verbs

import (
	"context"
	"slices"

	"bp/switchboard/sessions"
)

// Verb describes a verb to the front ends.
type Verb struct {
	Name    string
	Aliases []string
	Group   Group
	// Short is one line for a list, Long the paragraph of its help, and Example some indented command lines.
	Short, Long, Example string

	Effect Effect
	// Tab says how it uses the session's tab. Every verb that uses one takes --tab.
	Tab sessions.Use
	// Launches says that it starts a stopped browser.
	Launches bool
	// Private keeps it from agents that are connected by MCP, in a batch too.
	Private bool
	// Tools lists the MCP tools that offer it.
	Tools []Tool
	// New returns its arguments, with their defaults.
	New func() Args
}

// Group is a heading in the help.
type Group string

// The groups, in the order of the help.
const (
	Tabs       Group = "Tabs"
	Navigating Group = "Opening pages"
	Reading    Group = "Reading pages"
	Acting     Group = "Acting on pages"
	Observing  Group = "Observing and emulating"
	Spellings  Group = "Spellings from other tools"
)

// Effect is the worst that a verb can do. MCP clients use it to decide when to ask the user.
type Effect int

// The effects, the mildest first.
const (
	Reads    Effect = iota
	Acts            // it changes something, and nothing is lost by that
	Destroys        // it may submit, delete or overwrite
)

// Tool offers a verb through MCP. Several verbs may share a tool, which then takes the arguments of them all.
type Tool struct {
	Name string
	// When picks this verb within a shared tool: "action=hover" if that argument has that value, and "find" if that one is given.
	When string
	// Default picks it when no other verb of the tool is picked. A Tool with no When is the default anyway.
	Default bool
	// Args lists the arguments, with spaces between. Each is the name of a parameter, or TOOLNAME=parameter to
	// rename it, or ref|selector=parameter for a target. A final ! makes it required. "timeout" is always there to be listed.
	Args string
	// Description is this verb's part of the tool's description.
	Description string
}

// Args is a pointer to a struct whose tagged fields are a verb's parameters; see Param.
// It may also be a Checker, a Preparer or a Finisher.
type Args interface {
	// Run does the verb's work, in the keeper.
	Run(ctx context.Context, c *Call) error
}

// Checker judges the arguments, and may tidy them. It runs in the front end, before anything is done or launched.
type Checker interface {
	Check(c *Client) error
}

// Preparer reads the caller's files, in the front end, just before the verb is sent.
type Preparer interface {
	Prepare(c *Client) error
}

// Finisher completes a successful result in the front end, as by saving a file. It always gets the result's Data.
type Finisher interface {
	Finish(c *Client, result *Result) error
}

// tabUser is a verb whose use of a tab depends on its arguments.
type tabUser interface {
	tabUse() sessions.Use
}

// all is filled by each verb's file. A Verb is static data, so that costs a command nothing that can be measured.
var all = make([]*Verb, 0, 64)

func register(verb *Verb) { all = append(all, verb) }

// All returns every verb, in the order of their files' names.
func All() []*Verb { return all }

// Find returns the verb with that name or alias, or nil.
func Find(name string) *Verb {
	for _, verb := range all {
		if verb.Name == name || slices.Contains(verb.Aliases, name) {
			return verb
		}
	}
	return nil
}

const targetHelp = "TARGET is a ref from `bp snapshot`, such as e12; a role and a quoted name, such as 'button \"Save\"'; or a CSS selector. It must match exactly one element."
