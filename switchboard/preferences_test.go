package switchboard_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"bp/cmd/bp/bptest"
	"bp/switchboard/boardtest"
)

// People edit the browser's Preferences, and their editors and shells save it in their own ways.
func TestEditedPreferencesKeepTheirSettingsAndTheLogins(t *testing.T) {
	t.Parallel()
	site, home := newLoginSite(t), boardtest.New(t, `{"profiles": {"work": {"port": $PORT}}}`)
	path := home.Dir + "/profiles/work/Default/Preferences"
	site.visit(t, home.Start("work").Endpoint, "-", "ada")
	home.Stop("work")
	written, err := os.ReadFile(path)
	bptest.Check(t, err)

	const setting = `"homepage":"https://example.com/café"`
	edited := "{" + setting + "," + string(written[1:])
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edited)
	bptest.Check(t, err)
	for _, saved := range []struct{ how, text, keptIn, want string }{
		{"with a byte order mark and a comment", "\ufeff// mine\r\n" + edited, path, setting},
		{"as UTF-16", utf16, path, setting},
		{"as Latin-1", strings.ReplaceAll(edited, "é", "\xe9"), path + ".bad", "caf\xe9"},
	} {
		bptest.Check(t, os.WriteFile(path, []byte(saved.text), 0o600))
		t.Log("saved", saved.how)
		site.visit(t, home.Start("work").Endpoint, "ada", "")
		home.Stop("work")
		if kept, err := os.ReadFile(saved.keptIn); !strings.Contains(string(kept), saved.want) {
			t.Errorf("saved %s, the setting is not in %s: %v", saved.how, saved.keptIn, err)
		}
	}
}
