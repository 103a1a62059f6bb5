package plaintext

import "strings"

// ShellWord makes text one word for a POSIX shell, since the commands that errors suggest get pasted.
func ShellWord(text string) string {
	if text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789/:._@-") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
