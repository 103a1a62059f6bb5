package mcp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"bp/internal/fault"
	"bp/switchboard/verbs"
)

// toolFor names the tool that stands in for a command that has no offer of its own, or returns "".
func toolFor(command string) string {
	switch command {
	case "list", "switch":
		return "browser_profile"
	case "status", "accounts":
		return "browser_status"
	case "start":
		return "browser_start"
	case "login":
		return "login_begin"
	case "health":
		return "health_check"
	case "dialog", "dismiss":
		return "the dialog tool"
	case "text":
		return "page_snapshot with plain true"
	}
	return ""
}

// spellCommand says a remedy that is a command. One that no tool can do is left for the agent to pass on to the user.
func spellCommand(remedy fault.Remedy) string {
	// A tool works in the connection's profile, so it needs no option to name that.
	hasOptions := slices.ContainsFunc(remedy.Options, func(option fault.Option) bool { return option.Name != "profile" })
	if name := toolFor(remedy.Verb); name != "" && !hasOptions {
		return name
	}
	verb := verbs.Find(remedy.Verb)
	if verb == nil || verb.Private {
		return remedy.String()
	}
	for _, listed := range verb.Tools {
		o := offer{verb, listed}
		if options, ok := o.spellOptions(remedy.Options); ok {
			if o.isDefault() {
				o.When = ""
			}
			if options == "" {
				return o.String()
			}
			return o.String() + " (" + options + ")"
		}
	}
	if slices.ContainsFunc(remedy.Options, func(option fault.Option) bool { return option.Name == "reveal" || option.Name == "auth" }) {
		return remedy.String()
	}
	return "batch with " + strings.Replace(remedy.String(), "bp ", "", 1)
}

// spell says a remedy to an agent that has called this offer's tool.
func (o offer) spell(remedy fault.Remedy) (string, bool) {
	if remedy.Verb != "" {
		return spellCommand(remedy), true
	}
	return o.spellOptions(remedy.Options)
}

// spellOptions reports false if the tool lacks one of the options.
func (o offer) spellOptions(options []fault.Option) (string, bool) {
	var words []string
	arguments, command := o.arguments(), o.verb.Command()
	for _, option := range options {
		at := slices.IndexFunc(arguments, func(arg argument) bool { return arg.param == argumentName(option) })
		if at < 0 {
			return "", false
		}
		words = append(words, spellOption(strings.Join(arguments[at].names, " or "), schemaOfArgument(command, arguments[at]), option))
	}
	return strings.Join(words, ", "), true
}

func argumentName(option fault.Option) string { return strings.ReplaceAll(option.Name, "-", "_") }

func spellOption(name string, schema *jsonschema.Schema, option fault.Option) string {
	if schema.Type == "boolean" {
		return name + " " + cmp.Or(option.Value, "true")
	}
	return strings.TrimSpace(name + " " + option.Value)
}

// spellerFor says remedies to an agent that has called a tool with that schema.
func spellerFor(schema *jsonschema.Schema) fault.Speller {
	return func(remedy fault.Remedy) (string, bool) {
		if remedy.Verb != "" {
			return spellCommand(remedy), true
		}
		var words []string
		for _, option := range remedy.Options {
			property := schema.Properties[argumentName(option)]
			if property == nil {
				return "", false
			}
			words = append(words, spellOption(argumentName(option), property, option))
		}
		return strings.Join(words, ", "), true
	}
}

// spellInBatch keeps an option as it is, since a batch's commands are written as on the command line.
func spellInBatch(remedy fault.Remedy) (string, bool) {
	if remedy.Verb != "" {
		return spellCommand(remedy), true
	}
	return remedy.String(), !slices.ContainsFunc(remedy.Options, func(option fault.Option) bool { return option.Name == "reveal" })
}
