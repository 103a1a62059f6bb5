package keeper

import (
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"strings"

	"bp/devtools/intercept"
	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/switchboard/actionlog"
	"bp/switchboard/config"
	"bp/switchboard/policy"
)

// sites is the "allow" list that the browser was started with, which its flags enforce.
func (k *Keeper) sites() policy.Sites {
	return policy.Sites{Profile: k.name, Allowed: k.started.Options.Allow}
}

// checkAllow refuses a browser that can reach more than the config now allows.
func (k *Keeper) checkAllow(p *config.Profile) error {
	name := plaintext.ShellWord(k.name)
	switch {
	case len(p.Launch.Allow) == 0:
		return nil
	case !k.started.Piped && !k.started.StartedByBP:
		return fault.Advise(k.errorf(`has "allow", which bp cannot enforce in a browser that it did not start`), "quit that browser and run %s", fault.Run("start", name))
	case !k.started.Piped || !p.Launch.Allow.Cover(k.started.Options.Allow):
		return fault.Advise(k.errorf(`can still reach sites that its "allow" leaves out`), "run %s to apply it", fault.Run("restart", name))
	}
	return fault.Usage.Wrap(p.CheckAllow())
}

// guardPages keeps every tab off local files, and shows a page that says why in place of one that is not allowed.
// If the keeper dies, pages wait for the next.
func (k *Keeper) guardPages(conn *connection) error {
	if len(k.sites().Allowed) == 0 {
		return nil
	}
	session, err := conn.endpoint.DialBrowser(conn.life)
	if err == nil {
		patterns := append(intercept.Documents(), intercept.Pattern{URL: "file:*"})
		_, err = intercept.Add(conn.life, session, intercept.Rule{Patterns: patterns, OnRequest: k.vetPage})
	}
	if err != nil {
		return fmt.Errorf(`cannot enforce "allow": %w`, err)
	}
	return nil
}

func (k *Keeper) vetPage(_ context.Context, r *intercept.Request) intercept.Verdict {
	// The browser's own pages make no request that leaves it, and a person may need its settings.
	if scheme, _, _ := strings.Cut(r.Request.URL, ":"); scheme != "http" && scheme != "https" && scheme != "file" {
		return intercept.Continue()
	}
	refusal := k.sites().Vet(r.Request.URL)
	if refusal == nil {
		return intercept.Continue()
	}
	k.recordRefusal(browserItself, refusal)
	// A sandbox keeps the page from standing for the refused origin, with its cookies and storage.
	headers := map[string]string{"Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": "sandbox; default-src 'none'", "Cache-Control": "no-store"}
	return intercept.Fulfil(http.StatusForbidden, headers,
		[]byte("<!doctype html><title>Blocked by bp</title><h1>Blocked by bp</h1><p>The "+html.EscapeString(refusal.Error())+"."))
}

// browserItself is the client in the log of a request that a page or the browser made.
const browserItself = "browser"

func (k *Keeper) recordRefusal(client string, refusal error) {
	if blocked, ok := errors.AsType[*policy.BlockedError](refusal); ok {
		k.actions.Record(actionlog.Entry{Client: client, Verb: actionlog.Blocked, Target: blocked.What, URL: blocked.URL})
	}
}
