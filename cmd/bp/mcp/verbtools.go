package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/segmentio/encoding/json"

	"bp/internal/fault"
	"bp/switchboard/verbs"
)

const (
	timeoutName = "timeout"
)

// offer is one verb's share in a tool.
type offer struct {
	verb *verbs.Verb
	verbs.Tool
}

// argument is one entry of an offer's Args.
type argument struct {
	names    []string // in the tool
	param    string   // in the verb
	required bool
}

func (o offer) arguments() (arguments []argument) {
	for entry := range strings.FieldsSeq(o.Args) {
		entry, required := strings.CutSuffix(entry, "!")
		names, param, _ := strings.Cut(entry, "=")
		arguments = append(arguments, argument{strings.Split(names, "|"), cmp.Or(param, names), required})
	}
	return arguments
}

func (o offer) isDefault() bool { return o.Default || o.When == "" }

// verbTools makes the tools that the verbs ask for.
func verbTools() (tools []tool) {
	byName := map[string][]offer{}
	for _, verb := range verbs.All() {
		for _, listed := range verb.Tools {
			if o := (offer{verb, listed}); o.isDefault() {
				byName[o.Name] = slices.Insert(byName[o.Name], 0, o)
			} else {
				byName[o.Name] = append(byName[o.Name], o)
			}
		}
	}
	for name, offers := range byName {
		var descriptions []string
		worst := verbs.Reads
		for _, o := range offers {
			if worst = max(worst, o.verb.Effect); o.Description != "" {
				descriptions = append(descriptions, o.Description)
			}
		}
		tools = append(tools, newTool(name, worst, strings.Join(descriptions, " "), schemaOfOffers(offers), func(c *call, given arguments) error {
			return c.runOffer(offers, given)
		}))
	}
	return tools
}

// schemaOfOffers takes the arguments of all the verbs, and requires those that each of them needs.
func schemaOfOffers(offers []offer) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	property := func(name string, fresh *jsonschema.Schema) *jsonschema.Schema {
		if known := schema.Properties[name]; known != nil {
			known.Description = cmp.Or(known.Description, fresh.Description)
			return known
		}
		schema.Properties[name] = fresh
		return fresh
	}
	needs := map[string]int{}
	for _, o := range offers {
		if name, value, hasValue := strings.Cut(o.When, "="); hasValue {
			chooser := property(name, &jsonschema.Schema{Type: "string"})
			chooser.Enum = append(chooser.Enum, value)
			if !o.Default {
				needs[name]++
			}
		}
		command := o.verb.Command()
		for _, arg := range o.arguments() {
			for _, name := range arg.names {
				property(name, schemaOfArgument(command, arg))
			}
			if arg.required && len(arg.names) == 1 {
				needs[arg.names[0]]++
			}
		}
		if o.When != "" && !strings.Contains(o.When, "=") {
			property(o.When, &jsonschema.Schema{Type: "boolean"})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(needs)) {
		if needs[name] == len(offers) {
			schema.Required = append(schema.Required, name)
		}
	}
	return schema
}

func schemaOfArgument(command *verbs.Command, arg argument) *jsonschema.Schema {
	if arg.param == timeoutName {
		return &jsonschema.Schema{Type: "number", Description: "seconds"}
	}
	param, ok := command.Param(arg.param)
	if !ok {
		panic(fmt.Sprintf("the tool of %s lists %s, which is not one of its parameters", command.Verb.Name, arg.param))
	}
	schema := &jsonschema.Schema{}
	if len(arg.names) == 1 { // the description of click explains ref and selector, once for all
		schema.Description = param.Tag.Get("hint")
	}
	for value := range strings.FieldsSeq(param.Tag.Get("enum")) {
		schema.Enum = append(schema.Enum, value)
	}
	switch param.Value.Interface().(type) {
	case bool, *bool:
		schema.Type = "boolean"
	case int:
		schema.Type = "integer"
	case float64, time.Duration:
		schema.Type = "number"
	case []string:
		schema.Type, schema.Items = "array", &jsonschema.Schema{Type: "string"}
	default:
		schema.Type = "string"
	}
	return schema
}

// isBlank reports whether a value says nothing. Some models fill in every argument of a tool.
func isBlank(value any) bool {
	if list, ok := value.([]any); ok {
		return len(list) == 0
	}
	text, _ := value.(string)
	return value == nil || reflect.ValueOf(value).IsZero() || text != "" && strings.TrimSpace(text) == ""
}

// pick returns the offer that the arguments ask for.
func pick(offers []offer, given arguments) offer {
	for _, o := range offers {
		name, value, hasValue := strings.Cut(o.When, "=")
		if hasValue && given[name] == value || !hasValue && !isBlank(given[name]) {
			return o
		}
	}
	return offers[0] // the default; without one, the schema has required a choice
}

// command turns a call's arguments into the verb's.
func (o offer) command(given arguments) (*verbs.Command, error) {
	command := o.verb.Command()
	unused := maps.Clone(given)
	chooser, _, _ := strings.Cut(o.When, "=")
	delete(unused, chooser)
	for _, arg := range o.arguments() {
		value, err := o.valueOf(arg, given)
		for _, name := range arg.names {
			delete(unused, name)
		}
		if err == nil && value != nil {
			err = setArgument(command, arg, value)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		if !isBlank(unused[name]) {
			return nil, fault.Usage.Errorf("nothing was done: %s takes no %s", o, name)
		}
	}
	return command, nil
}

// valueOf returns nil for an argument that was left out.
func (o offer) valueOf(arg argument, given arguments) (any, error) {
	if len(arg.names) == 1 {
		value := given[arg.names[0]]
		if value == nil && arg.required {
			return nil, fault.Usage.Errorf("nothing was done: %s needs %s", o, arg.names[0])
		}
		return value, nil
	}
	named := slices.DeleteFunc(slices.Clone(arg.names), func(name string) bool { return isBlank(given[name]) })
	switch {
	case len(named) > 1:
		return nil, fault.Usage.Errorf("give either %s, not both", strings.Join(arg.names, " or "))
	case len(named) == 1:
		return given[named[0]], nil
	case arg.required:
		return nil, fault.Usage.Errorf("give a ref from page_snapshot, such as e12, or a CSS selector")
	}
	return nil, nil
}

func setArgument(command *verbs.Command, arg argument, value any) error {
	if arg.param == timeoutName {
		count, _ := value.(float64)
		command.Timeout = max(0, seconds(count))
		return nil
	}
	if value == float64(0) { // it keeps its default
		return nil
	}
	param, _ := command.Param(arg.param)
	encoded, err := json.Marshal(value)
	if err == nil && param.Set(encoded) != nil {
		err = fault.Usage.Errorf("nothing was done: %s is out of range", arg.names[0])
	}
	return err
}

// String says how an agent asks for the verb.
func (o offer) String() string {
	if o.When == "" {
		return o.Name
	}
	return o.Name + " with " + strings.Replace(o.When, "=", " ", 1)
}

func (c *call) runOffer(offers []offer, given arguments) error {
	chosen := pick(offers, given)
	c.speller = chosen.spell
	command, err := chosen.command(given)
	if err != nil {
		return err
	}
	client := c.client()
	result, err := client.Run(c.ctx, command)
	if c.noteReached(client); result != nil {
		c.showResult(result)
	}
	return err
}
