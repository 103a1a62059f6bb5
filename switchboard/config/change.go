package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
	"github.com/tailscale/hujson"

	"bp/internal/fault"
)

// Parts is a member's value that is set part by part: the parts that it does not name stay as they are.
type Parts map[string]string

// WithMembers returns the config with some of a profile's members set and others removed, and every comment kept.
// It refuses a change that would leave the profile invalid.
func (c *Config) WithMembers(name string, set []Member, unset []string) (_ *Config, err error) {
	if _, err := c.entry(name); err != nil {
		return nil, err
	}
	for _, member := range unset {
		if c, err = c.withoutValue(name, member); err != nil {
			return nil, err
		}
	}
	for _, member := range set {
		if c, err = c.withValue([]string{name}, member); err != nil {
			return nil, err
		}
	}
	return c.ifValid(name, "nothing was changed")
}

// WithName returns the config with a profile renamed, and every other byte as it was.
func (c *Config) WithName(old, name string) (*Config, error) {
	entry, err := c.entry(old)
	if err != nil {
		return nil, err
	}
	if err := CheckName(name); err != nil {
		return nil, fault.Usage.Errorf("cannot use the name %q: %w", name, err)
	}
	if c.Find(name) != nil {
		return nil, fault.Usage.Errorf("profile %q already exists; choose another name", name)
	}
	if c, err = c.withReplaced(&entry.Name, encode(name)); err != nil {
		return nil, err
	}
	return c.ifValid(name, "nothing was renamed")
}

// Written returns a profile's own members as the file has them, with no ${VAR} filled in.
func (c *Config) Written(name string) ([]Member, error) {
	entry, err := c.entry(name)
	if err != nil {
		return nil, err
	}
	var written []Member
	_, err = eachMember(&entry.Value, func(name string, v *hujson.Value) error {
		plain := v.Clone()
		plain.Minimize()
		written = append(written, Member{Name: name, Value: json.RawMessage(plain.Pack())})
		return nil
	})
	return written, err
}

func (c *Config) ifValid(name, otherwise string) (*Config, error) {
	if placed, invalid := errors.AsType[*placedError](c.Find(name).Err); invalid {
		return nil, fault.Usage.Errorf("%s: %w", otherwise, placed.err) // its line is in no file
	}
	return c, nil
}

// entry returns a profile's place in the file.
func (c *Config) entry(name string) (*hujson.ObjectMember, error) {
	if c.Find(name) == nil {
		return nil, fault.Usage.Errorf("there is no profile %q in %s", name, c.File)
	}
	entries := c.profiles.Value.(*hujson.Object).Members
	at := indexOf(entries, name)
	if indexOf(entries[at+1:], name) >= 0 {
		return nil, fault.Usage.Errorf("two profiles are named %q; delete one with `bp config edit`", name)
	}
	return &entries[at], nil
}

func indexOf(members []hujson.ObjectMember, name string) int {
	return slices.IndexFunc(members, func(m hujson.ObjectMember) bool { return nameOf(&m) == name })
}

// objectAt follows names down from "profiles". It returns nil unless they lead to an object.
func (c *Config) objectAt(path ...string) (*hujson.Value, *hujson.Object) {
	v := c.profiles
	for {
		object, ok := v.Value.(*hujson.Object)
		if !ok {
			return nil, nil
		}
		if len(path) == 0 {
			return v, object
		}
		at := indexOf(object.Members, path[0])
		if at < 0 {
			return nil, nil
		}
		v, path = &object.Members[at].Value, path[1:]
	}
}

func (c *Config) withValue(path []string, member Member) (_ *Config, err error) {
	v, object := c.objectAt(path...)
	if v == nil {
		return nil, c.Find(path[0]).Err
	}
	inner := append(slices.Clone(path), member.Name)
	parts, isParts := member.Value.(Parts)
	if existing, _ := c.objectAt(inner...); isParts && existing != nil {
		for _, part := range slices.Sorted(maps.Keys(parts)) {
			if c, err = c.withValue(inner, Member{Name: part, Value: parts[part]}); err != nil {
				return nil, err
			}
		}
		return c, nil
	}
	if at := indexOf(object.Members, member.Name); at >= 0 {
		return c.withReplaced(&object.Members[at].Value, encode(member.Value))
	}
	return c.withMember(v, encode(member.Name)+": "+encode(member.Value))
}

// withoutValue also takes a part of "health", spelled as in health_expect.
func (c *Config) withoutValue(profile, member string) (*Config, error) {
	path, name := []string{profile}, member
	part, isPart := strings.CutPrefix(member, "health_")
	if isPart = isPart && slices.Contains(healthParts(), part); isPart {
		path, name = append(path, "health"), part
	}
	if _, object := c.objectAt(path...); object != nil && indexOf(object.Members, name) >= 0 {
		return c.withoutMember(object, indexOf(object.Members, name))
	}
	if _, err := findMember(member); err != nil && !isPart {
		return nil, fault.Usage.Wrap(fmt.Errorf("nothing was changed: %w", err))
	}
	return c, nil
}

// withReplaced puts text in place of a value, followed by the comments from inside that value.
func (c *Config) withReplaced(v *hujson.Value, text string) (*Config, error) {
	replacement := []byte(text)
	if comments := commentsIn(&hujson.ObjectMember{Value: hujson.Value{Value: v.Value}}); comments != nil {
		replacement = slices.Concat(replacement, []byte(" "), c.stack(comments, c.indentAt(v.StartOffset), c.doc.text[v.EndOffset:]))
	}
	return Parse(c.Paths, slices.Concat(c.doc.text[:v.StartOffset], replacement, c.doc.text[v.EndOffset:]))
}
