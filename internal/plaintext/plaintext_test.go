package plaintext_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"bp/internal/plaintext"
)

func TestControlsAreSpelledOut(t *testing.T) {
	const text = "é 日本\x1b[2J\u009b\u202e\r\n\t\xff"
	if got, want := plaintext.Line(text), `é 日本\x1b[2J\u009b\u202e\r\n\t`+"\ufffd"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := plaintext.Block("a\r\n\tb"); got != "a\\r\n\tb" {
		t.Errorf("got %q", got)
	}
}

func TestNothingReachesTheTerminal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		encoded, _ := json.Marshal(text)
		safe := plaintext.JSON(string(encoded))
		var decoded string
		if strings.ContainsFunc(plaintext.Line(text)+safe, unicode.IsControl) || json.Unmarshal([]byte(safe), &decoded) != nil || decoded != text {
			t.Fatalf("got %q and %q", plaintext.Line(text), safe)
		}
	})
}
