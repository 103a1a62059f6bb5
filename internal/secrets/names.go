package secrets

import (
	"slices"
	"strings"
	"unicode"
)

// randomLength is the length from which a value under a name such as "code" or "key" is taken for a token.
const randomLength = 16

// isSecret reports whether a field with this name and value holds a password or a token.
func isSecret(name, value string) bool {
	if value == "" {
		return false
	}
	parts := wordsOf(name)
	if len(parts) == 0 {
		return false
	}
	last := parts[len(parts)-1]
	if slices.Contains([]string{"type", "url", "uri", "endpoint", "length", "count", "policy", "store", "file", "expires", "expiry", "at", "in"}, last) {
		return false // it describes a secret, as token_type does
	}
	joined := strings.Join(parts, "")
	for _, sign := range []string{"passw", "passphrase", "passcode", "pwd", "apikey", "accesskey", "privatekey", "sessionid", "sessid", "csrf", "xsrf", "samlresponse", "codeverifier", "cardnumber"} {
		if strings.Contains(joined, sign) {
			return true
		}
	}
	for i, part := range parts {
		switch {
		case strings.HasSuffix(part, "token"):
			// A page token only says where a list goes on.
			if i == 0 || !slices.Contains([]string{"page", "next", "continuation"}, parts[i-1]) {
				return true
			}
		case strings.HasSuffix(part, "secret"), strings.HasSuffix(part, "pass") && part != "bypass" && part != "compass":
			return true
		case slices.Contains([]string{"pw", "jwt", "otp", "totp", "cvv", "cvc", "authorization", "cookie", "credential", "signature", "assertion"}, part):
			return true
		}
	}
	// These also name harmless things, such as a country's code or a sort key.
	if slices.Contains([]string{"code", "key", "sig", "auth", "session", "sid", "ticket", "hmac", "credentials"}, last) {
		return len(value) >= randomLength && !strings.Contains(value, " ")
	}
	return joined == "pin"
}

// wordsOf splits user[newPassword2] into user, new and password.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		previous = r
		if !unicode.IsLetter(r) {
			r = ' '
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(spaced.String())
}
