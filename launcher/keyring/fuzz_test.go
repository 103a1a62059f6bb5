package keyring

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func FuzzCookieDatabase(f *testing.F) {
	f.Add([]byte("example.comsidv10 v11"))
	f.Fuzz(func(t *testing.T, database []byte) {
		holds := func(data []byte) bool {
			profile := t.TempDir()
			if err := os.WriteFile(filepath.Join(profile, "Cookies"), data, 0o600); err != nil {
				t.Fatal(err)
			}
			return holdsKeyringCookies(profile)
		}
		if holds(database) && !bytes.Contains(database, []byte("v11")) {
			t.Errorf("%q holds no keyring cookie", database)
		}
		cookie := slices.Concat([]byte("example.comsidv11"), bytes.Repeat([]byte{0x9c}, cipherBlock), []byte("/path"))
		if !holds(slices.Concat(database, cookie, database)) {
			t.Errorf("%q hides a keyring cookie", database)
		}
	})
}
