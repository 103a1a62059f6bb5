package savedstate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"
)

// readCookie reads a cookie as Playwright, Puppeteer, Selenium or a browser extension writes it.
func readCookie(m members) (c Cookie, err error) {
	var address string
	var hostOnly *bool
	var session bool
	isWhole := isString(m["name"]) && isString(m["value"]) // either may be empty
	err = cmp.Or(m.take("name", &c.Name), m.take("value", &c.Value), m.take("domain", &c.Domain), m.take("url", &address), m.take("path", &c.Path),
		m.take("httpOnly", &c.HTTPOnly), m.take("secure", &c.Secure), m.take("sameSite", &c.SameSite), m.take("priority", &c.Priority),
		m.take("hostOnly", &hostOnly), m.take("session", &session), m.take("_crHasCrossSiteAncestor", &c.CrossSiteAncestor),
		c.takePartition(m), c.takeExpiry(m))
	// These describe the browser that the cookie came from.
	for _, name := range []string{"id", "storeId", "size", "sourceScheme", "sourcePort", "sameParty"} {
		delete(m, name)
	}
	if parsed, parseErr := url.Parse(address); c.Domain == "" && parseErr == nil {
		c.Domain, c.Secure = bracketed(parsed.Hostname()), c.Secure || parsed.Scheme == "https"
	}
	switch {
	case err != nil:
		return c, err
	case c.Host() == "":
		return c, errors.New(`has no "domain"`)
	case !isWhole:
		return c, errors.New(`lacks a "name" or a "value"`)
	case session:
		c.Expires = -1
	}
	if hostOnly != nil {
		c.setSubdomains(!*hostOnly)
	}
	c.Path = cmp.Or(c.Path, "/")
	err = c.respellSameSite()
	return c, err
}

func (c *Cookie) setSubdomains(included bool) {
	if c.Domain = strings.TrimPrefix(c.Domain, "."); included && hasSubdomains(c.Host()) {
		c.Domain = "." + c.Domain
	}
}

func (c *Cookie) respellSameSite() error {
	switch strings.ToLower(strings.TrimSpace(c.SameSite)) {
	case "", "unspecified":
		c.SameSite = ""
	case "strict":
		c.SameSite = "Strict"
	case "lax":
		c.SameSite = "Lax"
	case "none", "no_restriction":
		// Firefox says this of a cookie that set nothing, and Chromium drops such a cookie unless it is secure.
		if c.SameSite = "None"; !c.Secure {
			c.SameSite = ""
		}
	default:
		return errors.New(`has a "sameSite" other than Strict, Lax or None`)
	}
	return nil
}

// takePartition reads the top-level site, which is text in Playwright's files and an object in the others.
func (c *Cookie) takePartition(m members) error {
	if isString(m["partitionKey"]) {
		return m.take("partitionKey", &c.PartitionKey)
	}
	var key struct {
		TopLevelSite, SourceOrigin string
		HasCrossSiteAncestor       *bool
	}
	err := m.take("partitionKey", &key)
	c.PartitionKey, c.CrossSiteAncestor = cmp.Or(key.TopLevelSite, key.SourceOrigin), cmp.Or(key.HasCrossSiteAncestor, c.CrossSiteAncestor)
	return err
}

func (c *Cookie) takeExpiry(m members) error {
	c.Expires = -1
	for _, name := range []string{"expires", "expirationDate", "expiry"} {
		var written json.RawMessage
		if _ = m.take(name, &written); written != nil { // any JSON fits
			var ok bool
			if c.Expires, ok = parseExpiry(strings.Trim(string(written), `"`)); !ok {
				return fmt.Errorf("has an %q that is not a time in Unix seconds", name)
			}
		}
	}
	return nil
}

// parseExpiry reads Unix seconds or milliseconds, or an ISO time. Nothing, 0 and less mean a session cookie.
func parseExpiry(text string) (seconds float64, ok bool) {
	const latest = 253402300799 // the end of the year 9999
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return float64(max(1, at.Unix())), true
	}
	seconds, err := strconv.ParseFloat(cmp.Or(text, "0"), 64)
	switch {
	case err != nil || math.IsNaN(seconds):
		return 0, false
	case seconds <= 0:
		return -1, true
	case seconds > latest:
		return min(seconds/1000, latest), true
	}
	return seconds, true
}

// parseCookiesTxt reads Netscape's format, which curl, wget, yt-dlp and many extensions write.
func parseCookiesTxt(text string) (cookies []Cookie, err error) {
	number, hasHeading := 0, false
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		number++
		line, httpOnly := strings.CutPrefix(strings.TrimLeft(strings.TrimSuffix(line, "\n"), " \t"), "#HttpOnly_")
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			hasHeading = hasHeading || strings.Contains(line, "HTTP Cookie File")
			continue
		}
		cookie, err := parseCookieLine(line)
		if err != nil && len(cookies) == 0 && !hasHeading && !strings.Contains(line, "\t") {
			return nil, fmt.Errorf("%w (see line %d)", errUnknownFormat, number)
		} else if err != nil {
			return nil, fmt.Errorf("line %d of this cookies.txt %w", number, err)
		}
		cookie.HTTPOnly = httpOnly
		cookies = append(cookies, cookie)
	}
	if cookies == nil && !hasHeading {
		return nil, errUnknownFormat
	}
	return cookies, nil
}

func parseCookieLine(line string) (Cookie, error) {
	fields := strings.Split(strings.TrimRight(line, "\t "), "\t")
	if len(fields) == 1 { // a terminal or a chat has turned the tabs into spaces
		fields = strings.Fields(line)
	}
	if len(fields) == 6 { // an empty value
		fields = append(fields, "")
	}
	if len(fields) != 7 {
		return Cookie{}, errors.New("does not have seven fields with tabs between them: domain, subdomains, path, secure, expiry, name and value")
	}
	for i := range fields {
		fields[i] = strings.Trim(fields[i], " ") // no part of a cookie starts or ends with a space
	}
	subdomains, subdomainsErr := strconv.ParseBool(fields[1])
	secure, secureErr := strconv.ParseBool(fields[3])
	expires, expiresOK := parseExpiry(fields[4])
	c := Cookie{Domain: fields[0], Path: cmp.Or(fields[2], "/"), Secure: secure, Expires: expires, Name: fields[5], Value: fields[6]}
	if host, port, found := strings.Cut(c.Domain, ":"); found && strings.Trim(port, "0123456789") == "" { // as wget writes it
		c.Domain = host
	} else {
		c.Domain = bracketed(strings.Trim(c.Domain, "[]"))
	}
	switch {
	case subdomainsErr != nil || secureErr != nil:
		return c, errors.New("must have TRUE or FALSE in its second and fourth fields")
	case !expiresOK:
		return c, errors.New("must have a time in Unix seconds, or 0, in its fifth field")
	case c.Host() == "":
		return c, errors.New("has no domain")
	}
	c.setSubdomains(subdomains)
	return c, nil
}
