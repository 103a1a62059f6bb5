package config

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"bp/devtools"
)

func readProxy(p *Profile, v *hujson.Value, _ string) error {
	text, err := readExpanded(p, v)
	if err != nil {
		return err
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	proxy, err := url.Parse(text)
	if err != nil || proxy.Hostname() == "" || strings.Trim(proxy.Path, "/")+proxy.RawQuery+proxy.Fragment != "" ||
		!slices.Contains([]string{"http", "https", "socks4", "socks5"}, proxy.Scheme) {
		return errors.New("must be an http, https, socks4 or socks5 URL, like http://proxy.example:3128, with special characters in a password percent-encoded")
	}
	if proxy.User != nil && strings.HasPrefix(proxy.Scheme, "socks") {
		return errors.New("has credentials, which Chromium cannot send to a SOCKS proxy; use an http or https proxy")
	}
	p.Launch.Proxy, p.ProxyUser = proxy.Scheme+"://"+proxy.Host, proxy.User
	return nil
}

func readHeaders(p *Profile, v *hujson.Value, _ string) error {
	p.Headers = map[string]map[string]string{}
	_, err := eachMember(v, func(typed string, headers *hujson.Value) error {
		origin, ok := ParseOrigin(typed)
		if !ok {
			return errors.New(`must be keyed by origin, like {"https://app.example": {"Name": "value"}}`)
		}
		if p.Headers[origin] != nil {
			return fmt.Errorf("names %s twice; keep one", origin)
		}
		p.Headers[origin] = map[string]string{}
		_, err := eachMember(headers, func(name string, value *hujson.Value) error {
			if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) }) {
				return errors.New("has a name that no header may have")
			}
			text, err := readExpanded(p, value)
			if err == nil && strings.ContainsAny(text, "\r\n\x00") {
				err = errors.New("holds a line break")
			}
			if err != nil {
				return fmt.Errorf("has %s, which %w", name, err)
			}
			p.Headers[origin][name] = text
			return nil
		})
		if err != nil {
			return fmt.Errorf("for %s %w", origin, err)
		}
		return nil
	})
	return err
}

// ParseOrigin spells an origin as browsers do, and refuses anything more than an origin.
func ParseOrigin(typed string) (string, bool) {
	parsed, err := url.Parse(typed)
	if err != nil || parsed.User != nil || strings.ContainsAny(parsed.Host, "*%") || strings.Trim(parsed.Path, "/")+parsed.RawQuery+parsed.Fragment != "" {
		return "", false
	}
	origin := devtools.Origin(parsed)
	return origin, origin != ""
}

func healthParts() []string { return []string{"url", "expect", "every", "on_failure"} }

func readHealth(p *Profile, v *hujson.Value, _ string) error {
	health := &Health{}
	_, err := eachMember(v, func(name string, value *hujson.Value) error {
		text, err := readString(value)
		switch name {
		case "url":
			if err == nil {
				health.URL, err = devtools.NormalizeURL(text)
			}
		case "expect":
			health.Expect = text
		case "on_failure":
			health.OnFailure = text
		case "every":
			if health.Every, err = time.ParseDuration(text); err != nil || health.Every < time.Second {
				err = errors.New(`must be a second or more, written like "30m"`)
			}
		default:
			return fmt.Errorf("has an %w", unknownName("member", name, healthParts()))
		}
		if err != nil {
			return fmt.Errorf("is wrong: %q %w", name, err)
		}
		return nil
	})
	p.Health = health
	return err
}
