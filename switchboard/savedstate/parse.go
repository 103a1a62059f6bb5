package savedstate

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
)

// maxDepth is well above what IndexedDB's values reach once they are encoded. The decoder itself recurses without limit.
const maxDepth = 1000

var errUnknownFormat = errors.New("it is not a saved state, a cookies.txt or a JSON list of cookies")

// members is a JSON object that is being read. Each member is taken out as it is understood.
type members map[string]json.RawMessage

// take decodes a member, unless it is missing or null.
func (m members) take(name string, into any) error {
	value, ok := m[name]
	if delete(m, name); ok && string(value) != "null" && json.Unmarshal(value, into) != nil {
		return fmt.Errorf("has a %q of the wrong type", name)
	}
	return nil
}

// parser notes what a file holds that a browser cannot be given.
type parser struct {
	unknown map[string]bool
}

func (p parser) noteRest(m members, where string) {
	for name, value := range m {
		if !slices.Contains([]string{"null", "[]", "{}", `""`, "false"}, string(value)) {
			p.unknown[fmt.Sprintf("%.40q%s", name, where)] = true
		}
	}
}

// parse reads any of the formats, and checks all of it before any is used. Its errors quote no value.
func parse(data []byte) (state State, err error) {
	p := parser{unknown: map[string]bool{}}
	switch text := bytes.TrimSpace(data); {
	case len(text) == 0:
		return State{}, errors.New("it is empty")
	case text[0] == '{' || text[0] == '[':
		state, err = p.parseJSON(data)
	default:
		state.Cookies, err = parseCookiesTxt(string(data))
	}
	if err != nil {
		return State{}, err
	}
	if len(p.unknown) > 0 {
		state.LeftOut = append(state.LeftOut, "The file also has members that bp does not load: "+SomeOf(slices.Sorted(maps.Keys(p.unknown)))+".")
	}
	state.dropRepeatedCookies()
	return state, nil
}

func (p parser) parseJSON(data []byte) (state State, err error) {
	if err := checkSyntax(data); err != nil {
		return State{}, err
	}
	top := members{"cookies": bytes.TrimSpace(data)}
	if top["cookies"][0] == '{' {
		clear(top)
		_ = json.Unmarshal(data, &top) // any object fits
	}
	if err := top.take("version", &state.Version); err == nil && state.Version > formatVersion {
		return State{}, fmt.Errorf("it comes from a newer bp (format %d); upgrade this one", state.Version)
	}
	var cookies, origins []members
	if err := errors.Join(top.take("cookies", &cookies), top.take("origins", &origins)); err != nil || cookies == nil && origins == nil {
		return State{}, errUnknownFormat
	}
	delete(top, "url") // the page from which an extension exported
	p.noteRest(top, "")
	for i, written := range cookies {
		cookie, err := readCookie(written)
		if err != nil {
			return State{}, fmt.Errorf("cookie %d (%.40q) %w", i+1, cookie.Name, err)
		}
		p.noteRest(written, " of a cookie")
		state.Cookies = append(state.Cookies, cookie)
	}
	for i, written := range origins {
		origin, err := readOrigin(written)
		if err != nil {
			return State{}, fmt.Errorf("origin %d %w", i+1, err)
		}
		p.noteRest(written, " of an origin")
		state.Origins = append(state.Origins, origin)
	}
	return state, nil
}

func checkSyntax(data []byte) error {
	tokens := json.NewTokenizer(data)
	for tokens.Next() {
		if tokens.Depth > maxDepth {
			return fmt.Errorf("it is nested deeper than the limit of %d levels, at byte %d", maxDepth, len(data)-tokens.Remaining())
		}
	}
	if tokens.Err != nil {
		return fmt.Errorf("it is neither encrypted by bp nor whole JSON (the fault is near byte %d)", len(data)-tokens.Remaining())
	}
	if !json.Valid(data) {
		return errors.New("it is neither encrypted by bp nor whole JSON; look for a missing end, a stray comma or a second value")
	}
	return nil
}

func readOrigin(m members) (o Origin, err error) {
	if err := errors.Join(m.take("origin", &o.Origin), m.take("localStorage", &o.LocalStorage), m.take("indexedDB", &o.IndexedDB)); err != nil {
		return o, err
	}
	var ok bool
	if o.Origin, ok = webOrigin(strings.TrimSpace(o.Origin)); !ok {
		return o, errors.New("is not an http or https origin")
	}
	for i, item := range o.LocalStorage {
		if !isString(item.Name) || !isString(item.Value) {
			return o, fmt.Errorf(`(%s) has an item, number %d, whose "name" or "value" is not a string`, o.Origin, i+1)
		}
	}
	return o, o.checkDatabases()
}

func isString(value json.RawMessage) bool { return len(value) > 0 && value[0] == '"' }

// dropRepeatedCookies keeps the last of each, as a browser would. An export of several containers has such.
func (s *State) dropRepeatedCookies() {
	places, conflicts := map[identity]int{}, map[string]bool{}
	kept := s.Cookies[:0]
	for _, cookie := range s.Cookies {
		at, repeated := places[cookie.identity()]
		if !repeated {
			places[cookie.identity()], kept = len(kept), append(kept, cookie)
			continue
		}
		if kept[at].Value != cookie.Value {
			conflicts[fmt.Sprintf("%.40q of %s", cookie.Name, cookie.Host())] = true
		}
		kept[at] = cookie
	}
	if s.Cookies = kept; len(conflicts) > 0 {
		s.LeftOut = append(s.LeftOut, "The file has several values for the cookie "+SomeOf(slices.Sorted(maps.Keys(conflicts)))+". All but the last are left out.")
	}
}

// SomeOf lists the first few names, and counts the rest.
func SomeOf(names []string) string {
	const most = 5
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
