package keyring

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
)

const cipherBlock = 16

// holdsKeyringCookies looks in the cookie database for a value that a keyring
// encrypted. Such a value starts with "v11", where a basic one has "v10".
func holdsKeyringCookies(profilePath string) bool {
	for _, name := range []string{"Cookies", filepath.Join("Network", "Cookies")} {
		database, _ := os.ReadFile(filepath.Join(profilePath, name))
		for at := 0; ; {
			found := bytes.Index(database[at:], []byte("v11"))
			if found < 0 {
				break
			}
			at += found + len("v11")
			if endsInText(database[:at]) && startsWithCiphertext(database[at:]) {
				return true
			}
		}
	}
	return false
}

func isBinary(b byte) bool { return b < ' ' || b > '~' }

// endsInText rules out a chance "v11" inside ciphertext: a value follows its cookie's host and name.
func endsInText(before []byte) bool {
	const length = 10
	return len(before) >= length && !slices.ContainsFunc(before[len(before)-length:], isBinary)
}

// startsWithCiphertext rules out a "v11" in a name, which a basic value
// follows, and one in a path, which a timestamp follows.
func startsWithCiphertext(after []byte) bool {
	const longestValue = 4200
	block := after[:min(len(after), cipherBlock+2)]
	for _, other := range []string{"v10", "\x00\x2f", "\x00\x30", "\x00\x31"} {
		if bytes.Contains(block, []byte(other)) {
			return false
		}
	}
	// The next column, the cookie's path, starts a whole number of blocks on.
	for end := cipherBlock; end < min(len(after), longestValue); end += cipherBlock {
		if after[end] == '/' {
			return slices.ContainsFunc(block[:cipherBlock], isBinary)
		}
	}
	return false
}
