package keyring

import (
	"path/filepath"
	"testing"

	"bp/devtools/browsertest"
)

func TestALockedKeychainIsRefusedOnlyWhereNobodyCanBeAsked(t *testing.T) {
	dir := t.TempDir()
	for name, body := range map[string]string{"launchctl": `echo "$SESSION"`, "security": `exit "$LOCKED"`} {
		if err := browsertest.WriteScript(filepath.Join(dir, name), body); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	for _, c := range []struct {
		session, locked, arg string
		refused              bool
	}{
		{"Aqua", "36", "", false},
		{"Background", "0", "", false},
		{"Background", "36", "", true},
		{"Background", "36", "--use-mock-keychain", false},
	} {
		t.Setenv("SESSION", c.session)
		t.Setenv("LOCKED", c.locked)
		if err := checkKeychain(t.Context(), []string{c.arg}); (err != nil) != c.refused {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
