package savedstate

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"filippo.io/age"
	"github.com/segmentio/encoding/json"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

const sample = `{"cookies": [{"name": "id", "value": "s3cr3t", "domain": "example.test", "path": "/", "expires": -1, "sameSite": "Lax"}],
"origins": [{"origin": "https://example.test", "localStorage": [{"name": "k", "value": "s3cr3t é"}]}]}`

func newKeys(t *testing.T, secret string) Keys {
	return Keys{Secret: secret, File: filepath.Join(t.TempDir(), "state.key"), Notice: func(string) {}}
}

func TestFilesKeepEveryValue(t *testing.T) {
	t.Parallel()
	keys, path := newKeys(t, ""), filepath.Join(t.TempDir(), "state")
	rapid.Check(t, func(r *rapid.T) {
		quoted := func(label string) json.RawMessage {
			encoded, _ := json.Marshal(rapid.String().Draw(r, label))
			return encoded
		}
		want := State{
			Cookies: []Cookie{{
				Name: rapid.String().Draw(r, "name"), Value: rapid.String().Draw(r, "value"), Domain: ".example.test", Path: "/", SameSite: "Lax",
				Expires: rapid.OneOf(rapid.Just(-1.0), rapid.Float64Range(1, 1e10)).Draw(r, "expires"), Secure: rapid.Bool().Draw(r, "secure"), HTTPOnly: rapid.Bool().Draw(r, "httpOnly"),
			}},
			Origins: []Origin{{Origin: "http://[::1]:3000", LocalStorage: []Item{{Name: quoted("key"), Value: quoted("item")}}}},
		}
		var err error
		if rapid.Bool().Draw(r, "plain") {
			err = want.WritePlain(path)
		} else {
			err, want.Version = want.WriteEncrypted(t.Context(), path, keys), 1
		}
		if got, readErr := Read(path, keys); err != nil || readErr != nil || !reflect.DeepEqual(got, want) {
			r.Fatalf("got %+v (%v, %v), want %+v", got, err, readErr, want)
		}
	})
}

func TestKeys(t *testing.T) {
	t.Parallel()
	state, _ := parse([]byte(sample))
	key, _ := age.GenerateX25519Identity()
	for name, secret := range map[string]string{"made by bp": "", "age key": "# created: today\n" + key.String() + "\n", "passphrase": "correct horse"} {
		t.Run(name, func(t *testing.T) {
			keys, path := newKeys(t, secret), filepath.Join(t.TempDir(), "state")
			if err := os.WriteFile(path, nil, 0o644); err != nil {
				t.Fatal(err)
			}
			if err := state.WriteEncrypted(t.Context(), path, keys); err != nil {
				t.Fatal(err)
			}
			sealed, _ := os.ReadFile(path)
			if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 || bytes.Contains(sealed, []byte("s3cr3t")) || bytes.Contains(sealed, []byte("example")) {
				t.Errorf("the file is %v and holds %q", info.Mode(), sealed)
			}
			if got, err := Read(path, keys); err != nil || !reflect.DeepEqual(got.Cookies, state.Cookies) {
				t.Errorf("got %v, %v", got, err)
			}
			for wrong, want := range map[string]string{"": "does not exist", "wrong horse": "does not open it"} {
				if _, err := Read(path, newKeys(t, wrong)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "horse") {
					t.Errorf("with the key %q: %v", wrong, err)
				}
			}
		})
	}
	if err := state.WriteEncrypted(t.Context(), filepath.Join(t.TempDir(), "state"), newKeys(t, key.String()[:40])); err == nil {
		t.Error("half a key was taken for a passphrase")
	}
}

func TestAnyDamageIsRefused(t *testing.T) {
	t.Parallel()
	state, _ := parse([]byte(sample))
	keys, path := newKeys(t, ""), filepath.Join(t.TempDir(), "state")
	if err := state.WriteEncrypted(t.Context(), path, keys); err != nil {
		t.Fatal(err)
	}
	sealed, _ := os.ReadFile(path)
	for at := range sealed {
		flipped := bytes.Clone(sealed)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{sealed[:at], flipped} {
			if _, err := decode(damaged, keys); err == nil {
				t.Fatalf("damage at byte %d went unnoticed", at)
			}
		}
	}
}

func TestPlainFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	want, _ := parse([]byte(sample))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for _, text := range []string{"\ufeff" + sample, utf16, strings.ReplaceAll(sample, "\n", "\r\n"), strings.Replace(sample, "https://example.test", "https://Example.test:443/", 1)} {
		if got, err := decode([]byte(text), Keys{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

var faultyStates = map[string]string{
	`{"version": 2, "cookies": "s3cr3t"}`:                  "newer bp",
	`{"cookies": [{"value": "s3cr3t"`:                      "whole JSON",
	`{"cookies": [{"value": s3cr3t}]}`:                     "byte 2",
	`[{"name": "a", "value": "s3cr3t"}]`:                   `no "domain"`,
	`[{"name": "s3", "domain": "a"}]`:                      `a "value"`,
	`{"name": "some other file"}`:                          "not a saved state",
	`["s3cr3t"]`:                                           "not a saved state",
	"id=s3cr3t; other=1":                                   "not a saved state",
	" \n":                                                  "empty",
	"# Netscape HTTP Cookie File\na.test\tTRUE\t/\ts3cr3t": "line 2",
	"a.test\tTRUE\t/\tFALSE\tsoon\tid\ts3cr3t":             "fifth field",
	`{"cookies": [{"domain": "a", "expires": "s3cr3t"}]}`:  `"expires"`,
	`{"cookies": [{"domain": "a", "name": "", "value": "", "sameSite": "s3cr3t"}]}`:                  "sameSite",
	`{"origins": [{"origin": "file:///s3cr3t"}]}`:                                                    "http or https",
	`{"origins": [{"origin": "http://a", "indexedDB": [{"name": "s3cr3t"}]}]}`:                       "a database, number 1",
	`{"origins": [{"origin": "http://a", "localStorage": [{"name": "k", "value": {"s3cr3t": 1}}]}]}`: "not a string",
	strings.Repeat("[", 100_000): "nested deeper",
}

func TestFaultsAreNamedWithoutSecrets(t *testing.T) {
	t.Parallel()
	for text, want := range faultyStates {
		if _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cr3t") {
			t.Errorf("%.80s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		state, err := decode(data, Keys{})
		if err != nil {
			return
		}
		var again bytes.Buffer
		if err := state.encode(&again, ""); err != nil {
			t.Fatal(err)
		}
		if same, err := decode(again.Bytes(), Keys{}); err != nil || len(without(state.Cookies, same.Cookies)) > 0 {
			t.Errorf("%s does not read back: %v", &again, err)
		}
	})
}
