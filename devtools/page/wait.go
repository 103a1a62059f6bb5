package page

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"bp/internal/fault"
)

// Wait waits until all of its conditions hold, across navigations.
type Wait struct {
	Text     string // the page shows this text
	URL      string // the URL holds this text, or matches it whole if it has a *
	Selector string // a target is visible
	Gone     string // no such target is visible, and the page does not show it as text
	Script   string // this script gives a true value in the page's own world
}

type condition struct {
	wanted, description string
	holds               func(r *run, wanted string) (bool, error)
}

func (a Wait) perform(r *run) error {
	conditions := slices.DeleteFunc([]condition{
		{a.URL, "a URL like " + quote(a.URL), (*run).isAt},
		{a.Selector, quote(a.Selector) + " to be visible", (*run).showsTarget},
		{a.Text, "the text " + quote(a.Text), (*run).showsText},
		{a.Gone, quote(a.Gone) + " to go", (*run).lacks},
		{a.Script, "the script to be true", (*run).satisfies},
	}, func(c condition) bool { return strings.TrimSpace(c.wanted) == "" })
	if len(conditions) == 0 {
		return fault.Usage.Errorf("there is nothing to wait for")
	}
	var met []string
	for pause := 10 * time.Millisecond; len(met) < len(conditions); {
		next := conditions[len(met)]
		began := time.Now()
		holds, err := next.holds(r, next.wanted)
		if err != nil && !errors.Is(err, errGone) {
			return err
		}
		if holds && err == nil {
			met = append(met, next.description)
			continue
		}
		met = nil
		r.awaiting = next.description + r.lastThrow
		// A large page is left at least half of the time to itself.
		pause = min(2*pause, 100*time.Millisecond)
		if err := r.pause(max(pause, time.Since(began))); err != nil {
			return err
		}
	}
	// What was waited for is there, whether or not the page has finished loading.
	r.locked(func() { clear(r.loads) })
	r.did("waited for %s", strings.Join(met, " and "))
	return nil
}

func (r *run) isAt(pattern string) (bool, error) {
	top, err := r.top()
	if err != nil {
		return false, err
	}
	var address string
	err = top.decode(top.evaluate(`document.readyState === "loading" ? "" : location.href`), &address)
	return address != "" && matchesURL(pattern, address), err
}

func matchesURL(pattern, address string) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return strings.Contains(address, pattern)
	}
	rest, ok := strings.CutPrefix(address, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		ok = ok && found
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}

func (r *run) showsTarget(text string) (bool, error) {
	what, err := parseTarget(text)
	if err != nil {
		return false, err
	}
	element, err := r.search(what, "presence")
	return element.Shown, err
}

func (r *run) showsText(text string) (bool, error) {
	top, err := r.top()
	if err != nil {
		return false, err
	}
	page, err := top.read(readOptions{Plain: true})
	if err != nil {
		return false, err
	}
	var shown strings.Builder
	for _, l := range page.lines {
		shown.WriteString(l.text)
		shown.WriteByte(' ')
	}
	squeeze := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), " ")) }
	return strings.Contains(squeeze(shown.String()), squeeze(text)), nil
}

// lacks takes its argument both ways, since "Loading" is a valid selector that matches nothing.
func (r *run) lacks(text string) (bool, error) {
	shown, err := r.showsTarget(text)
	if fault.KindOf(err) == fault.Usage && !errors.As(err, &forbidden{}) {
		err = nil
	}
	if what, _ := parseTarget(text); shown || err != nil || what.Ref != 0 || what.named.Role != "" {
		return !shown, err
	}
	shown, err = r.showsText(text)
	return !shown, err
}

// satisfies takes an exception for "not yet", since what a script looks at may still be missing.
func (r *run) satisfies(source string) (bool, error) {
	if err := r.vetPage(); err != nil {
		return false, err
	}
	value, err := r.evaluateInPage(strings.TrimSpace(source))
	r.lastThrow = ""
	thrown, threw := errors.AsType[scriptError](err)
	switch {
	case threw && thrown.unparsed:
		return false, fault.Usage.Wrap(err)
	case threw:
		r.lastThrow = "; " + err.Error()
		return false, nil
	case errors.Is(err, context.DeadlineExceeded):
		awaiting := r.awaiting
		r.stopScript()
		r.awaiting = cmp.Or(awaiting, r.awaiting)
	}
	return err == nil && !slices.Contains([]string{"", "null", "false", "0", `""`, `"-0"`, `"NaN"`, `"0n"`}, string(value)), orGone(err)
}
