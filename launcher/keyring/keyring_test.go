package keyring

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"
)

func TestDesktopStore(t *testing.T) {
	for desktop, want := range map[string]string{"ubuntu:GNOME": Libsecret, "KDE": "kwallet6", "sway": Basic, "": Basic} {
		env := map[string]string{"XDG_CURRENT_DESKTOP": desktop, "KDE_SESSION_VERSION": "6"}
		if got := desktopStore(func(name string) string { return env[name] }); got != want {
			t.Errorf("%q: got %s, want %s", desktop, got, want)
		}
	}
}

func TestKeyringCookiesAreToldFromBasicOnes(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		scheme := rapid.SampledFrom([]string{"v10", "v11"}).Draw(t, "scheme")
		name := rapid.SampledFrom([]string{"id", "sid_v11", "v11"}).Draw(t, "name")
		path := rapid.SampledFrom([]string{"/", "/api/v11", "/api/v11/users"}).Draw(t, "path")
		cipher := bytes.Repeat([]byte("\x93ciphertext\x01\xfe\x80\x07\xc3"), rapid.IntRange(3, 40).Draw(t, "blocks"))
		record := "\x00\x2f\x8a\x01example.com" + name + scheme + string(cipher) + path + "\x00\x2f\x8a\x01\x02\x03\x04\x05"
		if err := os.WriteFile(filepath.Join(dir, "Cookies"), bytes.Repeat([]byte(record), 3), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := holdsKeyringCookies(dir); got != (scheme == "v11") {
			t.Fatalf("got %v", got)
		}
	})
}
