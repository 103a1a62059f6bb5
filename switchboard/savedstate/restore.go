package savedstate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bp/devtools"
	"bp/internal/fault"
)

// Displaced returns the browser's cookies that Replace would overwrite or delete.
func (s State) Displaced(ctx context.Context, browser *devtools.Endpoint) (State, error) {
	held, err := Cookies(ctx, browser)
	hosts, replacesGoogle := s.hosts(), s.HasGoogleLogin()
	unmatched := map[identity]bool{}
	for _, cookie := range without(held, s.Cookies) {
		unmatched[cookie.identity()] = true
	}
	return State{Cookies: slices.DeleteFunc(held, func(c Cookie) bool {
		// Most files have a stray Google cookie, from a captcha or a video. It must not cost the login there.
		return !hosts[c.Host()] || !replacesGoogle && unmatched[c.identity()] && IsGoogle(c.Host())
	})}, err
}

// Replace gives the state's hosts its cookies, and its origins its storage, in place of what they had.
func (s State) Replace(ctx context.Context, browser *devtools.Endpoint) error {
	displaced, err := s.Displaced(ctx, browser)
	if err != nil {
		return err
	}
	cookies := unexpired(s.Cookies)
	if err := setCookies(ctx, browser, cookies); err != nil {
		if _, refused := errors.AsType[*devtools.CallError](err); refused {
			return fault.Usage.Errorf("the browser finds %s malformed, so nothing was changed (%w); remove it from the file, or load the other sites with --site",
				nameMalformed(ctx, browser, cookies), err)
		}
		return err
	}
	if err := deleteCookies(ctx, browser, without(displaced.Cookies, cookies)); err != nil {
		return err
	}
	return errors.Join(s.writeStorage(ctx, browser, false), checkCookies(ctx, browser, cookies), browser.FlushCookies(ctx))
}

// FillIn adds the cookies that the browser lacks, the databases too, and the localStorage of origins that have none.
// What it holds is taken to be newer. notice is told of each cookie that the browser refuses, which must not cost the other logins.
func (s State) FillIn(ctx context.Context, browser *devtools.Endpoint, notice func(string)) error {
	held, err := Cookies(ctx, browser)
	if err != nil {
		return err
	}
	if err := offerCookies(ctx, browser, without(unexpired(s.Cookies), held), notice); err != nil {
		return err
	}
	return s.writeStorage(ctx, browser, true)
}

// Import is Replace for a state that nobody is there to correct. It goes on past a cookie that the browser refuses, and tells notice.
func (s State) Import(ctx context.Context, browser *devtools.Endpoint, notice func(string)) error {
	displaced, err := s.Displaced(ctx, browser)
	if err == nil {
		err = deleteCookies(ctx, browser, displaced.Cookies)
	}
	if err == nil {
		err = offerCookies(ctx, browser, unexpired(s.Cookies), notice)
	}
	if err != nil {
		return err
	}
	return s.writeStorage(ctx, browser, false)
}

func offerCookies(ctx context.Context, browser *devtools.Endpoint, cookies []Cookie, notice func(string)) error {
	conn, err := browser.DialBrowser(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	refused, err := devtools.SetCookies(ctx, conn, "", onWire(cookies))
	for _, cookie := range refused {
		notice(fmt.Sprintf("The browser refuses %s, so it is left out.", cookie))
	}
	return err
}

func (s State) writeStorage(ctx context.Context, browser *devtools.Endpoint, onlyIfEmpty bool) error {
	origins := make([]*Origin, len(s.Origins))
	for i := range origins {
		origins[i] = &s.Origins[i]
	}
	err := visit(ctx, browser, origins, Progress{Writing: true}, func(ctx context.Context, page *devtools.Conn, o *Origin) error {
		// This script also proves that the page is the origin's.
		if err := callScript(ctx, page, storageScript, nil, "write", o.Origin, append([]Item{}, o.LocalStorage...), onlyIfEmpty); err != nil {
			return err
		}
		return o.writeDatabases(ctx, page, !onlyIfEmpty)
	})
	if err != nil {
		return fmt.Errorf("the cookies are loaded, but bp cannot write %w", err)
	}
	return nil
}
