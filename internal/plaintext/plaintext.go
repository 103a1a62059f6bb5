// Package plaintext makes text from pages and users safe to show in a terminal.
package plaintext

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line spells out every character that could move the cursor, start an escape
// sequence or reorder the text, line breaks and tabs included.
func Line(text string) string {
	return escape(text, isUnsafe, spell)
}

// Block is Line for text of several lines: it keeps newlines and tabs.
func Block(text string) string {
	return escape(text, func(r rune) bool { return r != '\n' && r != '\t' && isUnsafe(r) }, spell)
}

// JSON escapes the unsafe characters that encoded JSON may hold raw. The value stays the same.
func JSON(encoded string) string {
	return escape(encoded, func(r rune) bool { return r > '~' && isUnsafe(r) }, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

func spell(r rune) string {
	return strings.Trim(strconv.QuoteRuneToASCII(r), "'")
}

func isUnsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	reorders := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
	return reorders || unicode.IsControl(r) || r == '\u2028' || r == '\u2029'
}

// holds is strings.ContainsFunc, but does not ask about printable ASCII, which is nearly all of a large snapshot.
func holds(text string, unsafe func(rune) bool) bool {
	for _, r := range text {
		if (r < ' ' || r > '~') && unsafe(r) {
			return true
		}
	}
	return false
}

func escape(text string, unsafe func(rune) bool, spell func(rune) string) string {
	if utf8.ValidString(text) && !holds(text, unsafe) {
		return text
	}
	text = strings.ToValidUTF8(text, "\ufffd")
	var out strings.Builder
	for _, r := range text {
		if unsafe(r) {
			out.WriteString(spell(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
