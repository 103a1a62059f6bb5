package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"bp/launcher/browsers"
	"bp/launcher/datadir"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/signin"
)

const (
	// looksPerBeat keeps an idle screen's cost the same however many profiles there are.
	looksPerBeat = 8
	// After a look, a profile rests for restFactor times as long, so slow and costly ones are asked less often.
	restFactor  = 50
	longestRest = 5 * time.Second
)

// look is one profile's state and tabs, as a probe found them. Looking launches nothing.
type look struct {
	of    *profile
	epoch int
	took  time.Duration
	facts
	tabs []tab
}

// lookAtDue looks at the selected profile if its time has come, at every outdated one, and at a few of the rest.
func (m *model) lookAtDue(others int) tea.Cmd {
	now, selected := time.Now(), m.selected()
	due := slices.DeleteFunc(slices.Clone(m.profiles.all), func(p *profile) bool { return p.looking || p.busy != "" || p.due.After(now) })
	slices.SortStableFunc(due, func(a, b *profile) int { return a.due.Compare(b.due) })
	var probes []func()
	for _, p := range due {
		if p != selected && !p.due.IsZero() {
			if others--; others < 0 {
				continue
			}
		}
		p.looking = true
		board, configured, epoch := m.world.board, p.Profile, p.epoch
		probes = append(probes, func() {
			found := lookAt(m.ctx, board, configured)
			found.of, found.epoch = p, epoch
			m.looks <- found
		})
	}
	if probes == nil {
		return nil
	}
	return func() tea.Msg {
		for _, probe := range probes {
			go probe()
		}
		return nil
	}
}

func lookAt(ctx context.Context, board *switchboard.Board, p *config.Profile) look {
	began := time.Now()
	status := board.Status(ctx, p)
	found := look{facts: facts{
		state: status.State, problem: status.Error, endpoint: status.Endpoint, browser: browserName(status), product: status.Product,
		headless: status.Headless, pid: status.PID, adopted: status.PID != 0 && !status.StartedByBP, changed: strings.Join(status.Changed, ", "),
	}}
	found.health, _ = signin.LastResult(board, p)
	if status.State == switchboard.Running {
		ctx, cancel := context.WithTimeout(ctx, switchboard.ListTimeout)
		defer cancel()
		targets, err := status.Browser.Tabs(ctx)
		if err != nil {
			found.problem = "cannot list the tabs: " + err.Error()
		}
		for _, target := range targets {
			found.tabs = append(found.tabs, newTab(target))
		}
	}
	found.took = time.Since(began)
	return found
}

var installedBrowsers = sync.OnceValue(browsers.Installed)

// browserName is the browser that runs, or that a start would run.
func browserName(status switchboard.Status) string {
	p := status.Profile
	if p.Err != nil {
		return ""
	}
	var kind browsers.Kind
	if !p.IsRemote() {
		marker, _ := datadir.ReadMarker(status.DataDir)
		kind = cmp.Or(p.Launch.Browser, marker.Browser)
		if kind == "" && p.Launch.Binary == "" && len(installedBrowsers()) > 0 {
			kind = installedBrowsers()[0].Kind
		}
	}
	product, _, _ := strings.Cut(status.Product, "/")
	return cmp.Or(string(kind), strings.ToLower(strings.TrimPrefix(product, "Headless")))
}

// awaitLooks gathers the answers that come close together, so that a hundred make one frame.
func (m *model) awaitLooks() tea.Msg {
	looks := []look{<-m.looks}
	time.Sleep(5 * time.Millisecond)
	for len(m.looks) > 0 {
		looks = append(looks, <-m.looks)
	}
	return looks
}

func (m *model) applyLooks(looks []look) (changed bool) {
	for _, found := range looks {
		p := found.of
		if found.epoch != p.epoch {
			continue
		}
		p.looking, p.due = false, time.Now().Add(min(longestRest, max(beatInterval/2, restFactor*found.took)))
		if p.facts != found.facts || !slices.Equal(p.tabs, found.tabs) {
			if p.state != found.state && found.state == switchboard.Running {
				p.failure = "" // it was put right from outside
			}
			p.facts, p.tabs, changed = found.facts, found.tabs, true
		}
	}
	if changed {
		m.syncTabs()
	}
	return changed
}
