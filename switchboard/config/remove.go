package config

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"
)

// WithoutProfile returns the config without a profile. Every comment stays, even one from inside it.
func (c *Config) WithoutProfile(name string) (*Config, error) {
	if _, err := c.entry(name); err != nil {
		return nil, err
	}
	profiles := c.profiles.Value.(*hujson.Object)
	return c.withoutMember(profiles, indexOf(profiles.Members, name))
}

func (c *Config) withoutMember(object *hujson.Object, at int) (*Config, error) {
	entries := object.Members
	entry := &entries[at]
	start, end := entry.Name.StartOffset, entry.Value.EndOffset
	text := slices.Clone(c.doc.text)
	commaAfter := func(v *hujson.Value) int { return v.EndOffset + len(v.AfterExtra) }
	// The text is cut from its end backwards, so that the offsets hold.
	hasComma := at < len(entries)-1 || entry.Value.AfterExtra != nil
	if hasComma {
		text = slices.Delete(text, commaAfter(&entry.Value), commaAfter(&entry.Value)+1)
	}
	if comments := commentsIn(entry); comments != nil {
		text = slices.Replace(text, start, end, c.stack(comments, c.indentAt(start), text[end:])...)
	} else {
		text = cutWithSpace(text, start, end)
	}
	if !hasComma && at > 0 {
		text = slices.Delete(text, commaAfter(&entries[at-1].Value), commaAfter(&entries[at-1].Value)+1)
	}
	return Parse(c.Paths, text)
}

// commentsIn returns the runs of comments between a member's name and the end of its value.
func commentsIn(entry *hujson.ObjectMember) (comments [][]byte) {
	note := func(extra hujson.Extra) {
		if run := bytes.TrimRight(bytes.TrimLeft(extra, " \t\r\n"), " \t"); len(run) > 0 {
			comments = append(comments, bytes.TrimRight(run, "\r\n"))
		}
	}
	var within func(v *hujson.Value)
	around := func(v *hujson.Value) {
		note(v.BeforeExtra)
		within(v)
		note(v.AfterExtra)
	}
	within = func(v *hujson.Value) {
		switch composite := v.Value.(type) {
		case *hujson.Object:
			for i := range composite.Members {
				around(&composite.Members[i].Name)
				around(&composite.Members[i].Value)
			}
			note(composite.AfterExtra)
		case *hujson.Array:
			for i := range composite.Elements {
				around(&composite.Elements[i])
			}
			note(composite.AfterExtra)
		}
	}
	note(entry.Name.AfterExtra)
	note(entry.Value.BeforeExtra)
	within(&entry.Value)
	return comments
}

// stack puts comments on lines of their own, so that none swallows the text that follows.
func (c *Config) stack(comments [][]byte, indent string, following []byte) []byte {
	lineBreak := []byte(c.newline() + indent)
	stacked := bytes.Join(comments, lineBreak)
	if !endsLine(following) {
		stacked = append(stacked, lineBreak...)
	}
	return stacked
}

func endsLine(rest []byte) bool {
	return bytes.HasPrefix(rest, []byte("\n")) || bytes.HasPrefix(rest, []byte("\r\n"))
}

// cutWithSpace takes out a stretch of text, with its line if it has that to itself, and else with the space on one side.
func cutWithSpace(text []byte, start, end int) []byte {
	before, after := bytes.TrimRight(text[:start], " \t"), bytes.TrimLeft(text[end:], " \t")
	switch {
	case bytes.HasSuffix(before, []byte("\n")) && endsLine(after):
		_, after, _ = bytes.Cut(after, []byte("\n"))
	case bytes.HasSuffix(before, []byte("\n")) || bytes.HasSuffix(before, []byte("{")):
		before = text[:start]
	default:
		after = text[end:]
	}
	return slices.Concat(before, after)
}
