package config

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"bp/internal/atomicfile"
	"bp/internal/fault"
)

// Edit changes the config under a lock, atomically. change gets the file as it
// is now, and returns the config to write: the same one if nothing is to change.
func Edit(ctx context.Context, paths Paths, change func(*Config) (*Config, error)) (*Config, error) {
	// The lock lives with the state, so that no stray file appears beside the config.
	unlock, err := atomicfile.Lock(ctx, filepath.Join(paths.State, "config"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	data, err := paths.Read()
	if err != nil {
		return nil, err
	}
	before, err := Parse(paths, data)
	if err != nil {
		return nil, err
	}
	after, err := change(before)
	if err != nil || after == before {
		return after, err
	}
	text := after.doc.text
	if before.doc.endsLinesInCR {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r"))
	}
	if text, err = encodingOf(data).NewEncoder().Bytes(text); err != nil {
		return nil, err
	}
	return after, atomicfile.Write(paths.File, text)
}

// encodingOf goes by the byte order mark, as reading does.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// Member is a name and a value to write, as JSON.
type Member struct {
	Name  string
	Value any
}

// WithProfile returns the config with one more profile, and every other byte as it was.
func (c *Config) WithProfile(name string, members ...Member) (*Config, error) {
	if err := CheckName(name); err != nil {
		return nil, fault.Usage.Errorf("cannot add %q: %w", name, err)
	}
	if c.Find(name) != nil {
		return nil, fault.Usage.Errorf("profile %q already exists; choose another name, or use it with `bp switch %s`", name, name)
	}
	var err error
	switch {
	case c.settings == nil:
		text := string(c.doc.text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += c.newline()
		}
		c, err = Parse(c.Paths, []byte(text+"{"+c.newline()+"}"+c.newline()))
	case c.profiles == nil:
		c, err = c.withMember(c.settings, `"profiles": {}`)
	default:
		return c.withValidProfile(name, members)
	}
	if err != nil {
		return nil, err
	}
	return c.WithProfile(name, members...)
}

func (c *Config) withValidProfile(name string, members []Member) (*Config, error) {
	written := make([]string, len(members))
	for i, member := range members {
		written[i] = encode(member.Name) + ": " + encode(member.Value)
	}
	after, err := c.withMember(c.profiles, encode(name)+": {"+strings.Join(written, ", ")+"}")
	if err != nil {
		return nil, err
	}
	return after.ifValid(name, "nothing was added")
}

func encode(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a value that cannot be encoded fails to parse
	return strings.TrimSpace(out.String())
}

// withMember appends a member to an object, in the style of those before it.
func (c *Config) withMember(v *hujson.Value, member string) (*Config, error) {
	text, object := c.doc.text, v.Value.(*hujson.Object)
	closing := v.EndOffset - 1
	at := len(bytes.TrimRight(text[:closing], " \t\r\n")) // after any comment on the last member
	if lineEnd := bytes.IndexAny(text[at:closing], "\r\n"); lineEnd > 0 {
		at += lineEnd // a line keeps its trailing space
	}
	gap := string(text[at:closing])
	if len(object.Members) == 0 {
		outer := c.indentAt(v.StartOffset)
		if !strings.Contains(gap, "\n") {
			gap = c.newline() + outer
		}
		return Parse(c.Paths, slices.Concat(text[:at], []byte(c.newline()+outer+c.indentStep()+member+gap), text[closing:]))
	}
	last := &object.Members[len(object.Members)-1]
	lead := " "
	if strings.Contains(gap, "\n") {
		lead = c.newline() + c.indentAt(last.Name.StartOffset)
	}
	comma := ","
	if hasTrailingComma := last.Value.AfterExtra != nil; hasTrailingComma {
		comma, member = "", member+","
	}
	end := last.Value.EndOffset
	return Parse(c.Paths, slices.Concat(text[:end], []byte(comma), text[end:at], []byte(lead+member), text[at:]))
}

func (c *Config) newline() string {
	if bytes.Contains(c.doc.text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// indentAt returns the white space that starts the line of an offset.
func (c *Config) indentAt(offset int) string {
	line := c.doc.text[bytes.LastIndexByte(c.doc.text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func (c *Config) indentStep() string {
	if root := c.doc.root.Value.(*hujson.Object); len(root.Members) > 0 {
		if step := c.indentAt(root.Members[0].Name.StartOffset); step != "" {
			return step
		}
	}
	return "  "
}
