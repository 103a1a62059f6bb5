package datadir

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/segmentio/encoding/json"
)

func FuzzCommandLine(f *testing.F) {
	f.Add("chromium --user-data-dir=/data/work two --headless about:blank")
	f.Add("sh -c chromium --user-data-dir=/data/work")
	f.Fuzz(func(t *testing.T, commandLine string) {
		const dir = "/no such/folder"
		if namedIn(commandLine, dir) && !strings.Contains(strings.ToLower(commandLine), "no such") {
			t.Errorf("%q was taken to run on %s", commandLine, dir)
		}
		if overruled := commandLine + " --user-data-dir=" + dir + " --user-data-dir=/another"; namedIn(overruled, dir) {
			t.Errorf("%q was taken to run on %s", overruled, dir)
		}
	})
}

func FuzzPreferences(f *testing.F) {
	f.Add([]byte(`{"profile": {"exit_type": "Crashed", "name": "Ada"}, "session": 7, "other": [1e400]}`))
	f.Add([]byte(`null`))
	f.Add([]byte(`{"name": "Ada"},`))
	f.Add([]byte("\ufeff{\"name\": \"Ada\", /* mine */}"))
	f.Add([]byte("{\"name\": \"Ad\xe9\"}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		profile := t.TempDir()
		path := filepath.Join(profile, "Preferences")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := writePreferences(profile, "", ""); err != nil {
			t.Fatal(err)
		}
		written, _ := os.ReadFile(path)
		var before, after, section map[string]json.RawMessage
		if !utf8.Valid(written) || json.Unmarshal(written, &after) != nil || json.Unmarshal(after["profile"], &section) != nil || string(section["exit_type"]) != `"Normal"` {
			t.Fatalf("%q became %q", data, written)
		}
		aside, err := os.ReadFile(path + ".bad")
		if err == nil && !bytes.Equal(aside, data) {
			t.Fatalf("%q was set aside as %q", data, aside)
		}
		if !utf8.Valid(data) || json.Unmarshal(data, &before) != nil {
			return
		}
		for name := range before {
			if _, kept := after[name]; !kept {
				t.Errorf("%q is lost from %q", name, data)
			}
		}
	})
}
