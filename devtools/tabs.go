package devtools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"bp/internal/fault"
)

// Target is anything that a client can attach to: a tab, a frame, a worker.
type Target struct {
	ID       string `json:"id"`
	ParentID string `json:"parentId"`
	Type     string `json:"type"`
	Title    string `json:"title"`
	URL      string `json:"url"`
}

// IsTab reports whether a person would call the target a tab. The browser
// types its own pop-ups and extensions' panels as pages too.
func (t Target) IsTab() bool {
	scheme, rest, _ := strings.Cut(t.URL, "://")
	host, _, _ := strings.Cut(rest, "/")
	switch scheme {
	case "devtools", "chrome-extension", "chrome-untrusted":
		return false
	case "chrome", "edge", "brave":
		if strings.HasSuffix(host, ".top-chrome") || strings.HasPrefix(host, "omnibox-popup") {
			return false
		}
	}
	return t.Type == "page"
}

// IsEmpty reports whether a tab shows nothing that anyone would miss.
func (t Target) IsEmpty() bool {
	return t.URL == "" || t.URL == BlankPage || strings.HasSuffix(t.URL, "://newtab/") || strings.HasPrefix(t.URL, "chrome://new-tab-page")
}

// titleEscapes undoes the HTML escaping that /json/list applies to titles.
var titleEscapes = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">", "&quot;", `"`, "&#39;", "'")

// Targets lists every target, the last used first.
func (e *Endpoint) Targets(ctx context.Context) ([]Target, error) {
	const listPath = "/json/list"
	reply, err := e.Request(ctx, http.MethodGet, listPath, "")
	if err != nil {
		return nil, err
	}
	var targets []Target
	if err := e.decode(listPath, reply, &targets); err != nil {
		return nil, err
	}
	for i, target := range targets {
		if strings.Contains(target.Title, "&") {
			targets[i].Title = titleEscapes.Replace(target.Title)
		}
	}
	return targets, nil
}

// Tabs lists the tabs, the last used first. It attaches to none of them.
func (e *Endpoint) Tabs(ctx context.Context) ([]Target, error) {
	targets, err := e.Targets(ctx)
	return slices.DeleteFunc(targets, func(t Target) bool { return !t.IsTab() }), err
}

// FindTab picks the tab whose id is, or alone starts with, idPrefix.
func FindTab(tabs []Target, idPrefix string) (Target, error) {
	if idPrefix == "" {
		return Target{}, fault.Advise(fault.Usage.Errorf("the tab id is empty"), "%s lists the ids", fault.Run("tabs"))
	}
	var matches []Target
	for _, tab := range tabs {
		if strings.EqualFold(tab.ID, idPrefix) {
			return tab, nil
		}
		if strings.HasPrefix(strings.ToUpper(tab.ID), strings.ToUpper(idPrefix)) {
			matches = append(matches, tab)
		}
	}
	switch len(matches) {
	case 0:
		return Target{}, noSuchTab(idPrefix)
	case 1:
		return matches[0], nil
	default:
		return Target{}, fault.Usage.Errorf("%d tabs have an id that starts with %q; give more of it", len(matches), idPrefix)
	}
}

func noSuchTab(id string) error {
	return fault.Advise(fmt.Errorf("%w %q", ErrNoTarget, id), "%s lists the open ones", fault.Run("tabs"))
}

// OpenTab opens an address from NormalizeURL in a new front tab. It does not wait for the page.
func (e *Endpoint) OpenTab(ctx context.Context, address string) (Target, error) {
	const newPath = "/json/new"
	// The browser does not read "+" as a space.
	reply, err := e.Request(ctx, http.MethodPut, newPath, strings.ReplaceAll(url.QueryEscape(address), "+", "%20"))
	if err != nil {
		return Target{}, err
	}
	var tab Target
	if err := e.decode(newPath, reply, &tab); err != nil {
		return Target{}, err
	}
	if cmp.Or(tab.URL, BlankPage) == BlankPage && address != BlankPage {
		// This is the browser's only sign that it could not read the address.
		return Target{}, errors.Join(fault.Usage.Errorf("the browser cannot read %q as a URL; check it for typos", address), e.CloseTabs(ctx, tab.ID))
	}
	return tab, nil
}

// OpenBackgroundTab opens a blank tab and raises nothing. On a desktop it needs KeepDrawing.
func (e *Endpoint) OpenBackgroundTab(ctx context.Context) (id string, err error) {
	browser, err := e.DialBrowser(ctx)
	if err != nil {
		return "", err
	}
	defer browser.Close()
	if id, err = e.createOutOfSight(ctx, browser, false); err == nil {
		err = e.setUpTab(ctx, id)
	}
	return id, err
}

// ActivateTab brings a tab to the front.
func (e *Endpoint) ActivateTab(ctx context.Context, id string) error {
	return e.tellTab(ctx, "/json/activate/", id)
}

// CloseTabs closes tabs and returns once they are gone. One that is gone already is no error.
func (e *Endpoint) CloseTabs(ctx context.Context, ids ...string) error {
	if err := e.askToClose(ctx, ids); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, StepTimeout)
	defer cancel()
	// The browser forgets the request if the tab's page changes just then.
	again := time.NewTicker(time.Second)
	defer again.Stop()
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		targets, err := e.Targets(ctx)
		if err != nil {
			return err
		}
		// A hidden page is no tab, so nobody sees it linger while its renderer ends.
		open := slices.IndexFunc(targets, func(t Target) bool { return t.Type != "other" && slices.Contains(ids, t.ID) })
		if open < 0 {
			return nil
		}
		select {
		case <-time.After(pause):
		case <-again.C:
			_ = e.askToClose(ctx, ids) // the list has the last word
		case <-ctx.Done():
			return fault.Because(ctx.Err(), "tab %s is still open; its page may be asking whether to leave", targets[open].ID)
		}
	}
}

func (e *Endpoint) askToClose(ctx context.Context, ids []string) error {
	for _, id := range ids {
		if err := e.tellTab(ctx, "/json/close/", id); err != nil && !errors.Is(err, ErrNoTarget) {
			return err
		}
	}
	return nil
}

func (e *Endpoint) tellTab(ctx context.Context, verbPath, id string) error {
	reply, err := e.Request(ctx, http.MethodGet, verbPath+id, "")
	switch {
	case err != nil || reply.Status == http.StatusOK:
		return err
	case isNoSuchTarget(reply):
		return noSuchTab(id)
	default:
		return e.refused("the request for "+verbPath+id, reply)
	}
}

func isNoSuchTarget(reply Reply) bool {
	return bytes.Contains(reply.Body, []byte("No such target id"))
}
