package mcp

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/segmentio/encoding/json"

	"bp/switchboard/verbs"
)

// The effects, for short.
const (
	reads    = verbs.Reads
	adds     = verbs.Acts
	destroys = verbs.Destroys
)

// arguments are those of a call, checked against its tool's schema.
type arguments = map[string]any

type tool struct {
	listing *sdk.Tool
	run     func(c *call, raw []byte) error
}

// define makes a tool that is no page verb. Its arguments are the fields of A.
// Besides the tags that jsonschema reads, `enum:"a b"` lists a field's values.
func define[A any](name string, worst verbs.Effect, description string, run func(*call, A) error) tool {
	return newTool(name, worst, description, schemaOf[A](), func(c *call, given arguments) error {
		var args A
		encoded, err := json.Marshal(given)
		if err == nil {
			err = json.Unmarshal(encoded, &args)
		}
		if err != nil {
			return fmt.Errorf("nothing was done: %w", err)
		}
		return run(c, args)
	})
}

func newTool(name string, worst verbs.Effect, description string, schema *jsonschema.Schema, run func(*call, arguments) error) tool {
	listing := &sdk.Tool{Name: name, Description: description, InputSchema: schema, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: worst == reads}}
	if worst != reads {
		listing.Annotations.DestructiveHint = new(worst == destroys)
	}
	resolve := sync.OnceValues(func() (*jsonschema.Resolved, error) { return schema.Resolve(nil) })
	return tool{listing, func(c *call, raw []byte) error {
		c.speller = spellerFor(schema)
		resolved, err := resolve()
		if err != nil {
			return err
		}
		given, err := decode(raw, resolved)
		if err != nil {
			return fmt.Errorf("nothing was done: %w; %s takes %s", err, name, describeArguments(schema))
		}
		return run(c, given)
	}}
}

// schemaOf keeps to the part of JSON Schema that every model's API accepts.
func schemaOf[A any]() *jsonschema.Schema {
	schema, err := jsonschema.For[A](nil)
	if err != nil {
		panic(err)
	}
	schema.AdditionalProperties = nil // decode refuses them, in fewer bytes of the tool list
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[A]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := schema.Properties[name]
		if property == nil {
			continue
		}
		if len(property.Types) > 0 { // "null" and the type
			property.Type, property.Types = property.Types[1], nil
		}
		for value := range strings.FieldsSeq(field.Tag.Get("enum")) {
			property.Enum = append(property.Enum, value)
		}
	}
	return schema
}

func decode(raw []byte, schema *jsonschema.Resolved) (arguments, error) {
	var given arguments
	if len(raw) > 0 {
		if err := json.Unmarshal(raw, &given); err != nil {
			return nil, fmt.Errorf("the arguments are not an object: %w", err)
		}
	}
	if given == nil {
		given = arguments{}
	}
	// Some models send null for each argument that they leave out.
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	for name := range given {
		if schema.Schema().Properties[name] == nil {
			return nil, fmt.Errorf("there is no argument %.60q", name)
		}
	}
	if err := schema.Validate(given); err != nil {
		return nil, fmt.Errorf("%.300s", strings.NewReplacer("validating root: ", "", "validating /properties/", "", "enum: ", "", "does not equal any of:", "is not one of").Replace(err.Error()))
	}
	return given, nil
}

func describeArguments(schema *jsonschema.Schema) string {
	if len(schema.Properties) == 0 {
		return "no arguments"
	}
	return strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", ")
}
