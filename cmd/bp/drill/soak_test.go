//go:build linux

package drill

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
)

// Each browser's user agent and login are its profile's name.
const soakConfig = `{"profiles": {
	"a": {"port": $PORT_A, "user_agent": "a"},
	"b": {"port": $PORT_B, "user_agent": "b"},
	"c": {"port": $PORT_C, "user_agent": "c", "keep": "state"},
	"d": {"port": $PORT_D, "user_agent": "d"},
}}`

var soakProfiles = []string{"a", "b", "c", "d"}

type agent struct {
	name string
	hands
	profile string // "" follows the switch
	// move, if set, takes the agent to another profile.
	move func(profile string) error

	attempts []attempt
	done     atomic.Int64
}

// attempt is one step of an agent, as the agent saw it.
type attempt struct {
	span
	kind, note string
	ready      time.Time // when the agent began to open the page
	err        error
}

// span is a stretch of time that concerns one profile.
type span struct {
	profile     string
	from, until time.Time
}

func (s span) overlaps(other span) bool {
	return s.from.Before(other.until) && other.from.Before(s.until)
}

func TestAgentsAmidSwitchesAndRestarts(t *testing.T) {
	dice, site, user := seeded(t), newSite(t), bptest.New(t, soakConfig)
	length := time.Duration(setting(t, "DRILL_SECONDS", sized(3, 20*60))) * time.Second
	pace := sized(400*time.Millisecond, 2*time.Second)
	for _, name := range soakProfiles {
		user.Run("-p", name, "open", site.url+"/login?as="+name)
	}
	user.Run("switch", "a")
	root := user.Run("cdp-url", "--follow")
	confined, roaming := newMCPHands(t, user, "--profile", "c"), newMCPHands(t, user)
	agents := []*agent{
		{name: "cli-pinned", profile: "a", hands: cliHands{user.With("BP_PROFILE=a", "BP_SESSION=pinned")}},
		{name: "cli-default-session", profile: "b", hands: cliHands{user.With("BP_PROFILE=b")}},
		{name: "cli-following", hands: cliHands{user.With("BP_SESSION=following")}},
		{name: "mcp-confined", profile: "c", hands: confined},
		{name: "mcp-roaming", profile: "a", hands: roaming, move: func(profile string) error {
			return roaming.call("browser_profile", map[string]any{"name": profile})
		}},
		{name: "cdp-pinned", profile: "d", hands: newCDPHands(t, root+"/p/d")},
		{name: "cdp-following", hands: newCDPHands(t, root)},
		{name: "playwright-following", hands: newPlaywrightHands(t, root)},
	}
	must(t, agents[4].move("a"))
	server, _ := user.Board().Server().Find()
	gauges := newGauges(user.Paths.State, map[string]int{"switchboard": server.Process.PID, "mcp-confined": confined.pid, "mcp-roaming": roaming.pid})

	ctx, stop := context.WithCancel(t.Context())
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	for _, a := range agents {
		own := rand.New(rand.NewPCG(dice.Uint64(), 0))
		working.Go(func() { a.work(ctx, own, site, pace) })
	}
	past := history{actives: []span{{profile: "a", until: never}}}
	for began := time.Now(); time.Since(began) < length || len(past.restarts) == 0; {
		time.Sleep(time.Duration(dice.Int64N(int64(sized(pace, 4*pace)))))
		gauges.read(t)
		if name := pick(dice, soakProfiles...); dice.IntN(5) == 0 {
			past.restart(user, name)
		} else {
			past.switchTo(user, name)
		}
	}
	for _, a := range agents {
		before := a.done.Load()
		if !browsertest.Await(func() bool { return a.done.Load() > before }) {
			t.Errorf("%s gets nothing done once all is calm", a.name)
		}
	}
	stop()
	working.Wait()

	t.Logf("%v with %d switches and %d restarts", length, len(past.actives)-1, len(past.restarts))
	for _, a := range agents {
		past.judge(t, a, site)
	}
	gauges.judge(t)
}

// work fills and clicks until ctx ends. After a failure it opens its page again, as an agent would.
func (a *agent) work(ctx context.Context, dice *rand.Rand, site *site, pace time.Duration) {
	var ready time.Time
	for turn := 0; ctx.Err() == nil; turn++ {
		note := fmt.Sprintf("%s-%d", a.name, turn)
		try := func(kind string, step func() error) bool {
			from := time.Now()
			err := step()
			a.attempts = append(a.attempts, attempt{span{a.profile, from, time.Now()}, kind, note, ready, err})
			return err == nil
		}
		if a.move != nil && dice.IntN(10) == 0 {
			if next := pick(dice, soakProfiles...); a.move(next) == nil {
				a.profile, ready = next, time.Time{}
			}
		}
		ok := true
		if ready.IsZero() || dice.IntN(10) == 0 {
			ready = time.Now()
			ok = try("open", func() error { return a.open(site.form(a.name)) })
		}
		if ok && try("submit", func() error { return a.submit(note) }) && try("click", a.click) {
			a.done.Add(1)
		} else {
			ready = time.Time{}
		}
		time.Sleep(pace/2 + time.Duration(dice.Int64N(int64(pace))))
	}
}

var never = time.Unix(1<<40, 0)

// history is what was done to the profiles. A profile may be active from the start of its switch to the end of the next.
type history struct{ actives, restarts []span }

func (h *history) switchTo(user *bptest.User, name string) {
	from := time.Now()
	user.Run("switch", name)
	h.actives[len(h.actives)-1].until = time.Now()
	h.actives = append(h.actives, span{name, from, never})
}

func (h *history) restart(user *bptest.User, name string) {
	from := time.Now()
	user.Run("restart", name)
	h.restarts = append(h.restarts, span{name, from, time.Now()})
}

// meant lists the profiles that an agent's step may rightly reach.
func (h *history) meant(step span) []string {
	if step.profile != "" {
		return []string{step.profile}
	}
	var names []string
	for _, active := range h.actives {
		if active.overlaps(step) && !slices.Contains(names, active.profile) {
			names = append(names, active.profile)
		}
	}
	return names
}

// disturbed reports whether the step's browser changed or restarted while it ran.
func (h *history) disturbed(step span) bool {
	meant := h.meant(step)
	return len(meant) > 1 || slices.ContainsFunc(h.restarts, func(restart span) bool { return restart.profile == meant[0] && restart.overlaps(step) })
}

func (h *history) judge(t *testing.T, a *agent, site *site) {
	var witnessed, refused int
	for _, try := range a.attempts {
		sinceOpen := span{try.profile, try.ready, try.until}
		if try.err != nil {
			if refused++; !h.disturbed(sinceOpen) {
				t.Errorf("%s of %s failed after %v with nothing in its way: %v", try.kind, try.note, try.until.Sub(try.from), try.err)
			}
		}
		deeds := slices.DeleteFunc(site.deedsOf(try.note), func(d deed) bool { return d.kind != try.kind })
		witnessed += len(deeds)
		// A following CLI that is switched between its steps rightly clicks in its own tab of the new browser, on an older note.
		straddles := try.kind == "click" && try.profile == "" && strings.HasPrefix(a.name, "cli")
		if straddles && len(deeds) > 0 {
			deeds = deeds[:1]
		}
		switch {
		case len(deeds) > 1:
			t.Errorf("%s of %s happened %d times: %+v", try.kind, try.note, len(deeds), deeds)
		case len(deeds) == 0:
			if try.kind != "open" && try.err == nil && !h.disturbed(sinceOpen) {
				t.Errorf("%s of %s was called done, and never happened", try.kind, try.note)
			}
		case deeds[0].owner != a.name:
			t.Errorf("%s of %s happened in the tab of %s", try.kind, try.note, deeds[0].owner)
		case deeds[0].login != deeds[0].browser:
			t.Errorf("%s of %s happened in browser %s as %s", try.kind, try.note, deeds[0].browser, deeds[0].login)
		case !slices.Contains(h.meant(try.span), deeds[0].browser) && (!straddles || !h.disturbed(sinceOpen)):
			t.Errorf("%s of %s happened in browser %s, not in %v", try.kind, try.note, deeds[0].browser, h.meant(try.span))
		}
	}
	t.Logf("%-20s %5d steps, %5d actions seen by the server, %4d steps refused", a.name, len(a.attempts), witnessed, refused)
}
