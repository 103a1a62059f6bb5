package config_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"bp/switchboard/config"
)

type change = func(*config.Config) (*config.Config, error)

func adding(name string) change {
	return func(c *config.Config) (*config.Config, error) {
		return c.WithProfile(name, config.Member{Name: "port", Value: 9300})
	}
}

func removing(name string) change {
	return func(c *config.Config) (*config.Config, error) { return c.WithoutProfile(name) }
}

func homeIn(t *testing.T) config.Paths {
	paths, _ := config.Locate(t.TempDir(), "")
	return paths
}

// edited writes a config, edits it, and returns the file's text.
func edited(t *testing.T, paths config.Paths, text string, changes ...change) (string, error) {
	err := os.WriteFile(paths.File, []byte(text), 0o600)
	for _, change := range changes {
		_, editErr := config.Edit(t.Context(), paths, change)
		err = errors.Join(err, editErr)
	}
	after, readErr := os.ReadFile(paths.File)
	return string(after), errors.Join(err, readErr)
}

func TestEditsFollowTheFilesStyle(t *testing.T) {
	const added = `"new": {"port": 9300}`
	for _, c := range []struct {
		before string
		change change
		want   string
	}{
		{"", adding("new"), "{\n  \"profiles\": {\n    " + added + "\n  }\n}\n"},
		{"// mine", adding("new"), "// mine\n{\n  \"profiles\": {\n    " + added + "\n  }\n}\n"},
		{`{"profiles": {"a": {"port": 1}}}`, adding("new"), `{"profiles": {"a": {"port": 1}, ` + added + `}}`},
		{"{\r\n\t\"profiles\": {\r\n\t\t\"a\": {\"port\": 1}, // A \r\n\t},\r\n}", adding("new"), "{\r\n\t\"profiles\": {\r\n\t\t\"a\": {\"port\": 1}, // A \r\n\t\t" + added + ",\r\n\t},\r\n}"},
		{`{"other": [1], "browser-profiles": {"profiles": {"a": {"port": 1}}}}`, adding("new"), `{"other": [1], "browser-profiles": {"profiles": {"a": {"port": 1}, ` + added + `}}}`},
		{"{\"profiles\": {\n  \"a\": {\"port\": 1},\n  \"b\": {\n    \"port\": 2\n  }\n}}", removing("b"), "{\"profiles\": {\n  \"a\": {\"port\": 1}\n}}"},
		{"{\"profiles\": {\n  \"a\": {\"port\": 1}, // A\n  \"b\": {}\n}}", removing("a"), "{\"profiles\": {\n  // A\n  \"b\": {}\n}}"},
		{"{\"profiles\": {\n  \"a\": {\n    \"port\": 1, // why\n  },\n}}", removing("a"), "{\"profiles\": {\n  // why\n}}"},
		{`{"profiles": {"a": {}, "b": {}, "c": {}}}`, removing("a"), `{"profiles": {"b": {}, "c": {}}}`},
		{`{"profiles": {"a": {}, "b": {}, "c": {}}}`, removing("b"), `{"profiles": {"a": {}, "c": {}}}`},
	} {
		if got, err := edited(t, homeIn(t), c.before, c.change); err != nil || got != c.want {
			t.Errorf("from %q\n got %q, %v\nwant %q", c.before, got, err, c.want)
		}
	}
}

func TestARefusedEditChangesNothing(t *testing.T) {
	for _, c := range []struct {
		text   string
		change change
		want   string
	}{
		{`{"profiles": {"a": {"port": 1}}}`, adding("a"), "already exists"},
		{`{"profiles": {"a": {"port": 9300}}}`, adding("b"), "same port"},
		{`{}`, adding("../b"), "must start with a letter"},
		{`{"profiles": `, adding("b"), "line"},
		{`{}`, removing("a"), "no profile"},
		{`{"profiles": {"a": {}, "a": {}}}`, removing("a"), "two profiles"},
	} {
		if got, err := edited(t, homeIn(t), c.text, c.change); err == nil || !strings.Contains(err.Error(), c.want) || got != c.text {
			t.Errorf("from %q: got %q and %v, want an error with %q", c.text, got, err, c.want)
		}
	}
}

func TestAnEditKeepsTheEncodingAndALink(t *testing.T) {
	for _, saved := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		paths, dotfile := homeIn(t), filepath.Join(t.TempDir(), "dotfile")
		if err := os.Symlink(dotfile, paths.File); err != nil {
			t.Fatal(err)
		}
		before, _ := saved.NewEncoder().String(`{"profiles": {"büro": {"port": 1}}}`)
		want, _ := saved.NewEncoder().String(`{"profiles": {"büro": {"port": 1}, "new": {"port": 9300}}}`)
		_, err := edited(t, paths, before, adding("new"))
		if got, _ := os.ReadFile(dotfile); err != nil || string(got) != want {
			t.Errorf("%v: got %q, %v", saved, got, err)
		}
	}
}

// messyConfig has numbered comments and odd spacing between any two tokens.
type messyConfig struct {
	text     string
	names    []string
	comments []string
	spans    [][2]int // of each profile, from its name to the end of its value
}

func drawMessyConfig(t *rapid.T) (c messyConfig) {
	newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
	space := func() {
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom([]string{" ", "\t", newline, newline + "  ", "//", "/*"}), 0, 3).Draw(t, "space") {
			switch note := fmt.Sprintf(` note %d: "x", }`, len(c.comments)); piece {
			case "//":
				c.comments = append(c.comments, "//"+note)
				piece += note + newline
			case "/*":
				piece += note + newline + " // */"
				c.comments = append(c.comments, piece)
			}
			c.text += piece
		}
	}
	write := func(tokens ...string) {
		for _, token := range tokens {
			space()
			c.text += token
		}
	}
	write("{", `"profiles"`, ":", "{")
	for i, count := 0, rapid.IntRange(0, 4).Draw(t, "profiles"); i < count; i++ {
		c.names = append(c.names, fmt.Sprint("p", i))
		write(`"` + c.names[i] + `"`)
		start := len(c.text) - len(`"p0"`)
		write(":", "{", `"port"`, ":", fmt.Sprint(i+1), ",", `"args"`, ":", "[", `"--a=//b"`, "]", "}")
		c.spans = append(c.spans, [2]int{start, len(c.text)})
		if i < count-1 || rapid.Bool().Draw(t, "trailing comma") {
			write(",")
		}
	}
	write("}", "}", "")
	return c
}

func (c messyConfig) check(t *rapid.T, after string, names []string) {
	parsed, err := config.Parse(testPaths, []byte(after))
	if err != nil || !slices.Equal(parsed.Names(), names) || parsed.Faults() != nil {
		t.Fatalf("want the valid profiles %v in %q; got %v", names, after, err)
	}
	rest := after
	for _, comment := range c.comments {
		var found bool
		if _, rest, found = strings.Cut(rest, comment); !found {
			t.Fatalf("%q was lost or moved in %q", comment, after)
		}
	}
}

func TestAddingOnlyInserts(t *testing.T) {
	paths := homeIn(t)
	rapid.Check(t, func(rt *rapid.T) {
		c := drawMessyConfig(rt)
		after, err := edited(t, paths, c.text, adding("new"))
		if err != nil {
			rt.Fatal(err)
		}
		c.check(rt, after, append(c.names, "new"))
		if len(c.names) == 0 { // "{ }" is opened up, and its space gives way to line breaks
			return
		}
		rest := after
		for _, r := range c.text {
			var found bool
			if _, rest, found = strings.Cut(rest, string(r)); !found {
				rt.Fatalf("a byte was lost in %q", after)
			}
		}
		if undone, err := edited(t, paths, after, removing("new")); err != nil || strings.Join(strings.Fields(undone), " ") != strings.Join(strings.Fields(c.text), " ") {
			rt.Fatalf("removing it again gave %q, %v", undone, err)
		}
	})
}

func TestRemovingTouchesOnlyTheProfileAndKeepsItsComments(t *testing.T) {
	paths := homeIn(t)
	rapid.Check(t, func(rt *rapid.T) {
		c := drawMessyConfig(rt)
		if len(c.names) == 0 {
			rt.Skip()
		}
		at := rapid.IntRange(0, len(c.names)-1).Draw(rt, "which")
		after, err := edited(t, paths, c.text, removing(c.names[at]))
		if err != nil {
			rt.Fatal(err)
		}
		c.check(rt, after, slices.Delete(slices.Clone(c.names), at, at+1))
		// One comma goes, and the space beside the profile may.
		bare := func(text string) string { return strings.ReplaceAll(text, ",", "") }
		head, tail := strings.TrimRight(bare(c.text[:c.spans[at][0]]), " \t"), strings.TrimLeft(bare(c.text[c.spans[at][1]:]), " \t\r\n")
		if !strings.HasPrefix(bare(after), head) || !strings.HasSuffix(bare(after), tail) {
			rt.Fatalf("other text changed: %q", after)
		}
	})
}

func FuzzEdit(f *testing.F) {
	f.Add(`{"profiles": {"a": {"port": 1 /* x */}, // y` + "\n" + `"b": [1, {}], "c": 3,}}`)
	f.Add(`{"browser-profiles": {"profiles": {"a": null}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		before, err := config.Parse(testPaths, []byte(text))
		if err != nil {
			return
		}
		names := before.Names()
		if after, err := adding("new")(before); err == nil && !slices.Equal(after.Names(), append(before.Names(), "new")) {
			t.Errorf("adding gave %q", after.Names())
		}
		for i, name := range names {
			want := slices.Delete(slices.Clone(names), i, i+1)
			if after, err := before.WithoutProfile(name); !slices.Contains(want, name) && (err != nil || !slices.Equal(after.Names(), want)) {
				t.Errorf("removing %q did not leave %q: %v", name, want, err)
			}
		}
	})
}
