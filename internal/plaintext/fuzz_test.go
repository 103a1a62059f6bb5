package plaintext_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"bp/internal/plaintext"
)

func FuzzEscaping(f *testing.F) {
	f.Add("a\x1b[2J\u009b\u202e\r\n\xff")
	f.Fuzz(func(t *testing.T, text string) {
		if line := plaintext.Line(text); !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) {
			t.Errorf("%q is shown as %q", text, line)
		}
		encoded, _ := json.Marshal(text)
		var got string
		if err := json.Unmarshal([]byte(plaintext.JSON(string(encoded))), &got); err != nil || utf8.ValidString(text) && got != text {
			t.Errorf("%q came back as %q, %v", text, got, err)
		}
	})
}
