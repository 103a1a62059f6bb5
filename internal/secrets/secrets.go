// Package secrets masks passwords and tokens in URLs, headers and bodies that
// are about to be shown or logged. It knows a secret by the name of its field,
// by its place in a URL, or by the form of a JSON Web Token.
package secrets

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// Mask stands in for a secret.
const Mask = "***"

// maxDepth is how many layers of encoding are undone, as for a URL in the query of another.
const maxDepth = 4

// URL masks the secrets in an address's query and fragment, and drops its user and password.
func URL(address string) string {
	return maskURL(address, 0)
}

// Title masks a page's title. A page with none has its address for one, with any %20 in it as a space.
func Title(title string) string {
	if first, _, _ := strings.Cut(title, " "); strings.ContainsAny(first, "?#") && strings.Contains(first, "=") {
		return URL(title)
	}
	return Text(title)
}

// Text masks the URLs within an error or a console message.
func Text(text string) string {
	return maskText(text, 0)
}

// Header masks a header's value. The names of cookies and the scheme of an authorization stay.
func Header(name, value string) string {
	switch name = strings.ToLower(name); name {
	case "cookie":
		return maskEach(value, ";", maskCookie)
	case "set-cookie":
		return maskEach(value, "\n", maskCookie)
	case "authorization", "proxy-authorization":
		if scheme, _, found := strings.Cut(value, " "); found {
			return scheme + " " + Mask
		}
	}
	if isSecret(name, value) {
		return Mask
	}
	return Text(value)
}

func maskEach(text, separator string, mask func(string) string) string {
	parts := strings.Split(text, separator)
	for i, part := range parts {
		parts[i] = mask(part)
	}
	return strings.Join(parts, separator)
}

func maskCookie(cookie string) string {
	pair, _, _ := strings.Cut(cookie, ";")
	if strings.TrimSpace(pair) == "" {
		return cookie
	}
	return pair[:strings.IndexByte(pair, '=')+1] + Mask + cookie[len(pair):]
}

var urlInText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s"<>]+`) })

func maskText(text string, depth int) string {
	if !strings.ContainsAny(text, "=@") && !strings.Contains(text, webTokenStart) {
		return text
	}
	return urlInText().ReplaceAllStringFunc(text, func(word string) string { return maskURL(word, depth) })
}

func maskURL(address string, depth int) string {
	if scheme, rest, found := strings.Cut(address, "://"); found {
		authority := rest[:indexAnyOrEnd(rest, "/?#")]
		at := strings.LastIndexByte(authority, '@')
		// Elsewhere a lone user name may be a token. An ssh command in a remedy is wrong without it.
		if isSSHUser := scheme == "ssh" && !strings.Contains(authority[:at+1], ":"); !isSSHUser {
			address = scheme + "://" + rest[at+1:]
		}
	}
	return maskWebTokens(maskPairs(address, "&#", depth))
}

// maskPairs masks the name=value pairs of a URL or a form. A secret runs to the next of the characters in ends.
func maskPairs(text, ends string, depth int) string {
	if !strings.Contains(text, "=") {
		return text
	}
	var masked strings.Builder
	for {
		before, after, found := strings.Cut(text, "=")
		masked.WriteString(before)
		if !found {
			return masked.String()
		}
		masked.WriteByte('=')
		name := before[strings.LastIndexAny(before, "?&#;/")+1:]
		// Any other value may be a URL that was not encoded, with pairs of its own.
		value := after[:indexAnyOrEnd(after, "?&#;")]
		if value == "" && after != "" && !strings.Contains(ends, after[:1]) && isSecret(unescape(name), Mask) {
			value = after[:1] // the password starts with a separator
		}
		if isSecret(unescape(name), value) {
			value = after[:indexAnyOrEnd(after, ends)]
			masked.WriteString(Mask)
		} else {
			masked.WriteString(maskEncoded(value, depth))
		}
		text = after[len(value):]
	}
}

// maskEncoded masks a value that is itself a URL or JSON.
func maskEncoded(value string, depth int) string {
	if depth >= maxDepth || !strings.ContainsAny(value, "%@{") {
		return value
	}
	plain := unescape(value)
	if masked := maskBody(plain, depth+1); masked != plain {
		return strings.ReplaceAll(url.QueryEscape(masked), "%2A", "*")
	}
	return value
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

func indexAnyOrEnd(text, characters string) int {
	if i := strings.IndexAny(text, characters); i >= 0 {
		return i
	}
	return len(text)
}

// webTokenStart is `{"` in base64.
const webTokenStart = "eyJ"

var webToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(webTokenStart + `[\w-]{8,}\.[\w-]*\.[\w.-]*[\w-]`)
})

func maskWebTokens(text string) string {
	if !strings.Contains(text, webTokenStart) {
		return text
	}
	return webToken().ReplaceAllLiteralString(text, Mask)
}
