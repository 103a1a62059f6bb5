package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/tailscale/hujson"
)

// The readers here never repeat a value in an error, since it may be a secret.

func literal(v *hujson.Value, kinds string) (hujson.Literal, bool) {
	found, ok := v.Value.(hujson.Literal)
	return found, ok && strings.IndexByte(kinds, byte(found.Kind())) >= 0
}

// unquote skips the library's reflection for the usual string, which has no escapes.
func unquote(quoted hujson.Literal) string {
	if !slices.Contains(quoted, '\\') {
		return string(quoted[1 : len(quoted)-1])
	}
	return quoted.String()
}

func nameOf(member *hujson.ObjectMember) string {
	quoted, _ := literal(&member.Name, `"`)
	return unquote(quoted)
}

func readString(v *hujson.Value) (string, error) {
	quoted, ok := literal(v, `"`)
	if !ok {
		return "", errors.New("must be text in double quotes")
	}
	text := unquote(quoted)
	if strings.TrimSpace(text) == "" {
		return "", errors.New("is empty; give it a value or remove it")
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }) {
		return "", errors.New(`holds a control character; write a backslash as \\`)
	}
	return text, nil
}

func readBool(v *hujson.Value) (bool, error) {
	value, ok := literal(v, "tf")
	if !ok {
		return false, errors.New("must be true or false, without quotes")
	}
	return value.Bool(), nil
}

func readPort(v *hujson.Value) (int, error) {
	digits, _ := literal(v, "0")
	number, err := strconv.ParseFloat(string(digits), 64) // some JSON writers spell 9250 as 9250.0
	port := int(number)
	if err != nil || float64(port) != number || port < 1 || port > 65535 {
		return 0, errors.New("must be an integer from 1 to 65535, without quotes")
	}
	return port, nil
}

func readChoice[T ~string](v *hujson.Value, choices ...T) (T, error) {
	if text, err := readString(v); err == nil && slices.Contains(choices, T(text)) {
		return T(text), nil
	}
	return "", fmt.Errorf("must be one of %q", choices)
}

func readList(v *hujson.Value) ([]string, error) {
	array, ok := v.Value.(*hujson.Array)
	if !ok {
		return nil, errors.New(`must be a list, like ["one", "two"]`)
	}
	list := make([]string, len(array.Elements))
	for i := range array.Elements {
		var err error
		if list[i], err = readString(&array.Elements[i]); err != nil {
			return nil, fmt.Errorf("item %d %w", i+1, err)
		}
	}
	return list, nil
}

// eachMember visits an object's members in order, and stops at the first error
// or repeated name. It returns the offset of the member at fault.
func eachMember(v *hujson.Value, visit func(name string, value *hujson.Value) error) (offset int, err error) {
	object, ok := v.Value.(*hujson.Object)
	if !ok {
		return v.StartOffset, errors.New("must be an object, in { }")
	}
	seen := make(map[string]bool, len(object.Members))
	for i := range object.Members {
		member := &object.Members[i]
		name := nameOf(member)
		if seen[name] {
			return member.Name.StartOffset, fmt.Errorf("%q is given twice; keep one", name)
		}
		seen[name] = true
		if err := visit(name, &member.Value); err != nil {
			return member.Name.StartOffset, err
		}
	}
	return 0, nil
}

// unknownName suggests the name that was probably meant.
func unknownName(what, name string, known []string) error {
	if meant := Closest(name, known); meant != "" {
		return fmt.Errorf("unknown %s %q; did you mean %q?", what, name, meant)
	}
	return fmt.Errorf("unknown %s %q; the known ones are %s", what, name, strings.Join(known, ", "))
}

// Closest returns the known name that a mistyped one is nearest to, or "".
func Closest(typed string, known []string) string {
	best, bestDistance := "", min(3, 1+len(typed)/2)
	if len(typed) > maxNameLength {
		return ""
	}
	for _, name := range known {
		if distance := levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(name)); distance < bestDistance {
			best, bestDistance = name, distance
		}
	}
	return best
}
