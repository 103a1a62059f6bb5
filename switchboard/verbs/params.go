package verbs

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"
)

// Param is one field of a verb's arguments. Fields of embedded structs count too. These tags describe it:
//
//	arg:"TARGET"      an argument by position; "[FILE]" is optional, and "FILE..." takes the rest. Its name is the field's, in lower case
//	flag:"full-page"  a flag, which gives it the name full_page. short:"i" adds a letter, and help:"..." is its line in the help
//	param:"plain"     a parameter that the command line does not offer as it is
//	hint:"..."        its description in an MCP tool, where every byte counts
//	enum:"a b"        the values that it may have
//	stdin:"true"      on the command line, - stands for standard input
//	path:"true"       it names files of the caller's. The front end makes them absolute, and confines an agent's
//
// Its type is string, bool, int, float64, time.Duration, []string, *string or *bool.
type Param struct {
	Name  string
	Tag   reflect.StructTag
	Value reflect.Value
}

func paramsOf(args reflect.Value) (params []Param) {
	for i := range args.NumField() {
		field := args.Type().Field(i)
		name := cmp.Or(field.Tag.Get("param"), strings.ReplaceAll(field.Tag.Get("flag"), "-", "_"))
		if name == "" && field.Tag.Get("arg") != "" {
			name = strings.ToLower(field.Name)
		}
		if name != "" {
			params = append(params, Param{name, field.Tag, args.Field(i)})
		} else if field.Anonymous && field.Type.Kind() == reflect.Struct {
			params = append(params, paramsOf(args.Field(i))...)
		}
	}
	return params
}

// Set gives the parameter a value that is written as JSON. A duration is a number of seconds.
func (p Param) Set(value json.RawMessage) error {
	length, isDuration := p.Value.Addr().Interface().(*time.Duration)
	if !isDuration {
		return json.Unmarshal(value, p.Value.Addr().Interface())
	}
	var seconds float64
	err := json.Unmarshal(value, &seconds)
	*length = time.Duration(min(seconds, 1e9) * float64(time.Second))
	return err
}

func (p Param) encode() (json.RawMessage, error) {
	if length, isDuration := p.Value.Interface().(time.Duration); isDuration {
		return json.Marshal(length.Seconds())
	}
	return json.Marshal(p.Value.Interface())
}

// texts returns a pointer to each string that the parameter holds.
func (p Param) texts() (texts []*string) {
	switch value := p.Value.Addr().Interface().(type) {
	case *string:
		texts = append(texts, value)
	case **string:
		if *value != nil {
			texts = append(texts, *value)
		}
	case *[]string:
		for i := range *value {
			texts = append(texts, &(*value)[i])
		}
	}
	return texts
}

// label names the parameter in an error, as the command line does.
func (p Param) label() string {
	if flag := p.Tag.Get("flag"); flag != "" {
		return "--" + flag
	}
	return cmp.Or(strings.Trim(p.Tag.Get("arg"), "[]."), p.Name)
}

// encodeParams leaves out what is zero, so that an older keeper serves every call that uses nothing new.
func encodeParams(params []Param) (Arguments, error) {
	encoded := Arguments{}
	for _, param := range params {
		if param.Value.IsZero() {
			continue
		}
		value, err := param.encode()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", param.label(), err)
		}
		encoded[param.Name] = value
	}
	return encoded, nil
}
