package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"bp/internal/fault"
	"bp/internal/secrets"
	"bp/switchboard"
	"bp/switchboard/config"
)

const (
	// DefaultEvery is how often the switchboard repeats a check that names no interval.
	DefaultEvery = 30 * time.Minute
	checkTimeout = 30 * time.Second
	checksAtOnce = 4
)

// Check is a health check. Its zero value is the profile's "health" member.
type Check struct {
	URL    string
	Expect string
	// OnFailure is a shell command, run when the result changes to a failure or to another kind.
	OnFailure string
	// Log replaces the profile's own log file.
	Log     string
	Timeout time.Duration
	Mode    switchboard.Mode

	unattended bool
}

// withDefaults takes the member's text and command only for the member's page.
func (c Check) withDefaults(p *config.Profile) (Check, *url.URL, error) {
	member := cmp.Or(p.Health, &config.Health{})
	if c.URL == "" && member.URL == "" {
		return c, nil, fault.Usage.Errorf(`name a page that only a signed-in person sees, as in `+"`bp health myaccount.google.com`"+`, or give %q a "health" member with a "url"`, p.Name)
	}
	address, err := webURL(cmp.Or(c.URL, member.URL))
	if err != nil {
		return c, nil, err
	}
	if own, _ := webURL(member.URL); own == nil || own.String() == address.String() {
		c.Expect, c.OnFailure = cmp.Or(c.Expect, member.Expect), cmp.Or(c.OnFailure, member.OnFailure)
	}
	return c, address, nil
}

// Run starts the browser if need be, checks the page, logs the result and raises
// the alert. A failed check is a Result, not an error; with a Result whose Status
// is set, an error is about the log or the alert.
func (c Check) Run(ctx context.Context, board *switchboard.Board, p *config.Profile) (Result, error) {
	return c.run(ctx, board, p, func(ctx context.Context) (*switchboard.Browser, error) { return board.Start(ctx, p, c.Mode) })
}

// RunAll checks every profile, a few at a time. One with no page to check has the status None, and is not started.
func (c Check) RunAll(ctx context.Context, board *switchboard.Board) ([]Result, error) {
	profiles := board.Known()
	if c.URL != "" {
		if _, err := webURL(c.URL); err != nil {
			return nil, err
		}
	} else if !slices.ContainsFunc(profiles, hasHealthPage) {
		return nil, fault.Advise(fault.Usage.Errorf("no profile has a page to check"), "name one, or give each its own with %s", fault.Run("set", "NAME").With("health-url", "URL"))
	}
	results := make([]Result, len(profiles))
	var checks errgroup.Group
	checks.SetLimit(checksAtOnce)
	for i, p := range profiles {
		checks.Go(func() error {
			results[i] = c.runAmongAll(ctx, board, p)
			return nil
		})
	}
	_ = checks.Wait()
	return results, ctx.Err()
}

func hasHealthPage(p *config.Profile) bool { return p.Health != nil && p.Health.URL != "" }

func (c Check) runAmongAll(ctx context.Context, board *switchboard.Board, p *config.Profile) Result {
	unchecked := Result{Time: time.Now().UTC().Truncate(time.Second), Profile: p.Name, Status: None, Reason: `it has no "health" member with a "url"`}
	if c.URL == "" && p.Err == nil && !hasHealthPage(p) {
		return unchecked
	}
	if p.IsRemote() {
		c.Mode = switchboard.AsConfigured
	}
	result, err := Result{}, p.Err
	if err == nil {
		result, err = c.Run(ctx, board, p)
	}
	if result.Status == "" {
		unchecked.Status, unchecked.Reason = Failed, fmt.Sprint(err)
		return unchecked
	}
	if err != nil {
		board.Noticef("%s: %v", p.Name, err)
	}
	return result
}

// RunUnattended is Run for the switchboard. It leaves alone a profile that was stopped on purpose, and then returns no Result.
func (c Check) RunUnattended(ctx context.Context, board *switchboard.Board, p *config.Profile) (Result, error) {
	c.unattended = true
	return c.run(ctx, board, p, func(ctx context.Context) (*switchboard.Browser, error) {
		if p.IsRemote() {
			return board.Connect(ctx, p)
		}
		return board.KeepAlive(ctx, p)
	})
}

func (c Check) run(ctx context.Context, board *switchboard.Board, p *config.Profile, reach func(context.Context) (*switchboard.Browser, error)) (Result, error) {
	c, address, err := c.withDefaults(p)
	if err != nil {
		return Result{}, err
	}
	result := Result{Time: time.Now().UTC().Truncate(time.Second), Profile: p.Name, URL: loggable(address, address)}
	starting, cancel := context.WithTimeout(ctx, cmp.Or(c.Timeout, checkTimeout+board.Config.LaunchTimeout))
	defer cancel()
	browser, err := reach(starting)
	switch {
	case fault.KindOf(err) == fault.Usage && c.OnFailure == "", err == nil && browser == nil:
		return Result{}, err
	case err != nil:
		result.Status, result.Reason = statusOf(err), err.Error()
	default:
		looking, cancel := context.WithTimeout(starting, cmp.Or(c.Timeout, checkTimeout))
		defer cancel()
		found := examination{browser: browser.Endpoint, asked: address, expect: c.Expect, headers: p.Headers}.run(looking)
		result.Status, result.FinalURL, result.Reason = found.status, found.finalURL, found.reason
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return Result{}, ctx.Err() // an interrupted check found nothing out
	}
	if c.unattended && board.StopMark(p).IsSet() {
		return Result{}, nil // nor did one whose browser was stopped under it
	}
	result.Reason = secrets.Text(result.Reason)
	result.OK = result.Status == SignedIn
	return result, c.record(context.WithoutCancel(ctx), board, p, result)
}
