package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bp/switchboard/config"
)

func parsed(t rapid.TB, text string) *config.Config {
	t.Helper()
	c, err := config.Parse(testPaths, []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return c
}

// fileAfter returns the file after a change.
func fileAfter(t *testing.T, text string, change func(*config.Config) (*config.Config, error)) string {
	t.Helper()
	paths := config.Paths{File: filepath.Join(t.TempDir(), "config.jsonc"), Profiles: t.TempDir(), State: t.TempDir()}
	if err := os.WriteFile(paths.File, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := config.Edit(t.Context(), paths, change); err != nil {
		return "error: " + err.Error()
	}
	data, _ := os.ReadFile(paths.File)
	return string(data)
}

func TestMembersChangeAndCommentsStay(t *testing.T) {
	const before = `{"profiles": {
  "a": { // mine
    "port": 9250,
    "args": ["--x" /* why */],
    "health": {"url": "a.test"},
    "proxy": "p.test:1", // slow
  },
}}`
	const after = `{"profiles": {
  "b": { // mine
    "port": 9250,
    "args": ["--y"] /* why */
    ,
    "health": {"url": "a.test", "expect": "Hi"},
    // slow
    "note": "\"x\" é",
  },
}}`
	set := []config.Member{{Name: "args", Value: []string{"--y"}}, {Name: "health", Value: config.Parts{"expect": "Hi"}}, {Name: "note", Value: `"x" é`}}
	for _, end := range []string{"\n", "\r\n", "\r"} {
		got := fileAfter(t, strings.ReplaceAll(before, "\n", end), func(c *config.Config) (*config.Config, error) {
			c, err := c.WithMembers("a", set, []string{"proxy", "color"})
			if err != nil {
				return nil, err
			}
			return c.WithName("a", "b")
		})
		if want := strings.ReplaceAll(after, "\n", end); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
	for unset, want := range map[string]string{"port": `"port" is missing`, "colour": `did you mean "color"`} {
		if _, err := parsed(t, before).WithMembers("a", nil, []string{unset}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("without %s: %v", unset, err)
		}
	}
}

func TestCRLineEnds(t *testing.T) {
	c := parsed(t, "// mine\r{\r\"profiles\": {\r\"a\": {\"port\": 1},\r\"b\": {}\r}}\r")
	if len(c.Profiles) != 2 || c.Profiles[0].Err != nil || !strings.Contains(fmt.Sprint(c.Profiles[1].Err), ":5:") {
		t.Errorf("got %q, %v", c.Names(), c.Faults())
	}
}

func TestDefaultColorsDifferAndStay(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		ports := rapid.SliceOfNDistinct(rapid.IntRange(9250, 9300), 1, 30, rapid.ID).Draw(r, "ports")
		build := func(prefix string, ports []int) *config.Config {
			entries := []string{`"chosen": {"port": 1, "color": "red"}`}
			for i, port := range ports {
				entries = append(entries, fmt.Sprintf(`"%s%d": {"port": %d}`, prefix, i, port))
			}
			return parsed(r, `{"profiles": {`+strings.Join(entries, ",")+`}}`)
		}
		all, seen := build("p", ports), map[string]bool{}
		for _, p := range all.Profiles {
			if seen[p.Color.Hex()] {
				r.Fatalf("two profiles are %s", p.Color.Name)
			}
			seen[p.Color.Hex()] = true
		}
		for i, p := range build("renamed", ports[:len(ports)-1]).Profiles {
			if p.Color != all.Profiles[i].Color {
				r.Fatalf("profile %d changed its colour", i)
			}
		}
	})
}
