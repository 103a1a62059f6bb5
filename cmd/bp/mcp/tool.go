package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// effect is the worst that a tool can do, which clients use to decide when to ask the user.
type effect int

const (
	reads    effect = iota
	adds            // it changes something, and nothing is lost by it
	destroys        // it may submit, delete or overwrite
)

type tool struct {
	listing *sdk.Tool
	run     func(c *call, arguments json.RawMessage) error
}

// define makes a tool whose arguments are the fields of A. Besides the tags
// that jsonschema reads, `enum:"a b"` lists a field's values.
func define[A any](name string, worst effect, description string, run func(*call, A) error) tool {
	schema := schemaOf[A]()
	listing := &sdk.Tool{Name: name, Description: description, InputSchema: schema, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: worst == reads}}
	if worst != reads {
		listing.Annotations.DestructiveHint = new(worst == destroys)
	}
	resolve := sync.OnceValues(func() (*jsonschema.Resolved, error) { return schema.Resolve(nil) })
	return tool{listing, func(c *call, arguments json.RawMessage) error {
		resolved, err := resolve()
		if err != nil {
			return err
		}
		var args A
		if err := decode(arguments, resolved, &args); err != nil {
			return fmt.Errorf("nothing was done: %w; %s takes %s", err, name, describeArguments(schema))
		}
		return run(c, args)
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

func decode(arguments json.RawMessage, schema *jsonschema.Resolved, into any) error {
	if len(arguments) == 0 {
		arguments = json.RawMessage("{}")
	}
	given := map[string]any{}
	if err := json.Unmarshal(arguments, &given); err != nil {
		return fmt.Errorf("the arguments are not an object: %w", err)
	}
	// Some models send null for each argument that they leave out.
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	for name := range given {
		if schema.Schema().Properties[name] == nil {
			return fmt.Errorf("there is no argument %.60q", name)
		}
	}
	if err := schema.Validate(given); err != nil {
		return fmt.Errorf("%.300s", strings.NewReplacer("validating root: ", "", "validating /properties/", "", "enum: ", "", "does not equal any of:", "is not one of").Replace(err.Error()))
	}
	return json.Unmarshal(arguments, into)
}

func describeArguments(schema *jsonschema.Schema) string {
	if len(schema.Properties) == 0 {
		return "no arguments"
	}
	return strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", ")
}
