package secrets

import (
	"regexp"
	"strings"
	"sync"

	"github.com/segmentio/encoding/json"
)

// Body masks a request's or a response's body: JSON, a form in either encoding,
// HTML, XML or plain text. It goes by the content, since servers mislabel it,
// and the body may be cut short.
func Body(body string) string {
	return maskBody(body, 0)
}

func maskBody(body string, depth int) string {
	start := strings.TrimSpace(body)
	switch {
	case strings.HasPrefix(start, "--"):
		return maskMultipart(body, depth)
	case strings.HasPrefix(start, "<"):
		body = maskMarkup(body)
	case !strings.ContainsAny(start, " \n\"") && !strings.Contains(start, "://"):
		return maskWebTokens(maskPairs(body, "&", depth))
	}
	return maskJSON(body, depth)
}

// maskJSON masks the values of secret members wherever text holds JSON, and the URLs in the rest.
func maskJSON(text string, depth int) string {
	var masked strings.Builder
	member := ""   // the name that the next value has
	declared := "" // the field that {"name": "password", "value": …} is about
	inList := false
	for text != "" {
		token := nextToken(text)
		text = text[len(token):]
		value := strings.Trim(strings.TrimSpace(token), `"`)
		isString := token[0] == '"'
		switch {
		case isString && strings.HasPrefix(strings.TrimLeft(text, " \t\r\n"), ":"):
			if member, inList = value, false; member == "value" && declared != "" {
				member = declared
			}
		case token == "[":
			inList = true
		case token == "{", token == "}", token == "]":
			member, declared, inList = "", "", false
		case token == ",":
			if !inList {
				member = ""
			}
		case token == ":", value == "", value == "true", value == "false", value == "null":
		case isSecret(member, value):
			token = `"` + Mask + `"`
		case isString:
			if member == "name" || member == "key" {
				declared = value
			}
			token = maskString(token, depth)
		}
		masked.WriteString(token)
	}
	return maskText(masked.String(), depth)
}

// nextToken returns the string, the punctuation or the run of anything else that text starts with.
func nextToken(text string) string {
	if text[0] != '"' {
		return text[:max(1, indexAnyOrEnd(text, `"{}[]:,`))]
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"', '\n': // outside JSON, a quote may never close
			return text[:i+1]
		}
	}
	return text
}

// maskString looks into a JSON string whose escapes may hide a URL or more JSON.
func maskString(token string, depth int) string {
	var plain string
	if depth >= maxDepth || !strings.Contains(token, `\`) || json.Unmarshal([]byte(token), &plain) != nil {
		return token
	}
	masked := maskBody(plain, depth+1)
	if masked == plain {
		return token
	}
	encoded, _ := json.Append(nil, masked, 0)
	return string(encoded)
}

var partName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)[; ]name="?([^";\r\n]*)`) })

func maskMultipart(body string, depth int) string {
	start := strings.TrimSpace(body)
	boundary := start[:indexAnyOrEnd(start, "\r\n")]
	return maskEach(body, boundary, func(part string) string {
		headers, content, found := strings.Cut(part, "\r\n\r\n")
		if !found {
			return maskJSON(part, depth)
		}
		if name := partName().FindStringSubmatch(headers); name != nil && isSecret(name[1], strings.TrimSpace(content)) {
			return headers + "\r\n\r\n" + Mask + "\r\n"
		}
		return headers + "\r\n\r\n" + maskJSON(content, depth)
	})
}

var (
	tagWithText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<([\w:.-]+)([^<>]*)>([^<]*)`) })
	attribute   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w:-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"']+)`) })
)

// maskMarkup masks <password>…</password>, and the value of an <input> or a <meta> with a secret's name.
func maskMarkup(markup string) string {
	return tagWithText().ReplaceAllStringFunc(markup, func(element string) string {
		parts := tagWithText().FindStringSubmatch(element)
		tag, attributes, text := parts[1], parts[2], parts[3]
		if isSecret(tag, strings.TrimSpace(text)) {
			text = Mask
		}
		field := ""
		for _, pair := range attribute().FindAllStringSubmatch(attributes, -1) {
			if value := strings.Trim(pair[2], `"'`); (pair[1] == "name" || pair[1] == "type") && isSecret(value, Mask) {
				field = value
			}
		}
		attributes = attribute().ReplaceAllStringFunc(attributes, func(pair string) string {
			name, value, _ := strings.Cut(pair, "=")
			holder := strings.TrimSpace(name)
			if holder == "value" || holder == "content" {
				holder = field
			}
			if isSecret(holder, strings.Trim(value, ` "'`)) {
				return name + `="` + Mask + `"`
			}
			return pair
		})
		return "<" + tag + attributes + ">" + text
	})
}
