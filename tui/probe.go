package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"bp/internal/plaintext"
	"bp/launcher/browsers"
	"bp/launcher/datadir"
	"bp/launcher/process"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/control"
	"bp/switchboard/signin"
)

const (
	// probesPerTick keeps an idle screen's cost the same however many profiles there are.
	probesPerTick = 8
	// After a probe, a profile is left alone for pauseFactor times as long, so slow and costly ones are asked less often.
	pauseFactor  = 50
	longestPause = 5 * time.Second

	clientsEvery = 4 * time.Second
	memoryEvery  = 30 * time.Second
)

// probe is one profile's state and tabs, as they were found. Probing launches nothing.
type probe struct {
	of    *profile
	epoch int
	took  time.Duration
	facts
	tabs []tab
	extras
	clients []control.Client
}

// extras are the parts of a probe that are asked for less often.
type extras struct{ withClients, withMemory bool }

// probeDue probes the selected profile if its time has come, every outdated one, and a few of the rest.
func (m *model) probeDue(others int) tea.Cmd {
	now, selected := time.Now(), m.selected()
	due := slices.DeleteFunc(slices.Clone(m.profiles.all), func(p *profile) bool { return p.probing || p.busy != "" || p.due.After(now) })
	slices.SortStableFunc(due, func(a, b *profile) int { return a.due.Compare(b.due) })
	var starts []func()
	for _, p := range due {
		if p != selected && !p.due.IsZero() {
			if others--; others < 0 {
				continue
			}
		}
		p.probing = true
		board, configured, epoch := m.inventory.board, p.Profile, p.epoch
		wanted := extras{withClients: now.After(p.clientsDue), withMemory: now.After(p.memoryDue) || p.memory == ""}
		starts = append(starts, func() {
			found := probeProfile(m.ctx, board, configured, wanted)
			found.of, found.epoch = p, epoch
			m.probes <- found
		})
	}
	if starts == nil {
		return nil
	}
	return func() tea.Msg {
		for _, start := range starts {
			go start()
		}
		return nil
	}
}

func probeProfile(ctx context.Context, board *switchboard.Board, p *config.Profile, wanted extras) probe {
	began := time.Now()
	status := board.Status(ctx, p)
	found := probe{extras: wanted, facts: facts{
		state: status.State, problem: status.Error, endpoint: status.Endpoint, browser: browserName(status), product: status.Product,
		headless: status.Headless, pid: status.PID, adopted: status.PID != 0 && !status.StartedByBP, changed: strings.Join(status.Changed, ", "),
	}}
	if last, checked := signin.LastResult(board, p); checked {
		found.health, found.healthAge = last, last.Age(began)
	}
	ctx, cancel := context.WithTimeout(ctx, switchboard.ListTimeout)
	defer cancel()
	if status.State == switchboard.Running {
		targets, err := status.Browser.Tabs(ctx)
		if err != nil {
			found.problem = "cannot list the tabs: " + err.Error()
		}
		for _, target := range targets {
			found.tabs = append(found.tabs, newTab(target))
		}
	}
	found.took = time.Since(began)
	if wanted.withClients && status.KeeperPID != 0 {
		found.clients, _ = board.Keeper(p).Clients(ctx) // a keeper that does not answer shows in the state
	}
	if wanted.withMemory && status.PID != 0 {
		found.memory = plaintext.Bytes(process.TreeMemory(status.PID))
	}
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

// awaitProbes gathers the answers that come close together, so that a hundred make one frame.
func (m *model) awaitProbes() tea.Msg {
	probes := []probe{<-m.probes}
	time.Sleep(5 * time.Millisecond)
	for len(m.probes) > 0 {
		probes = append(probes, <-m.probes)
	}
	return probes
}

func (m *model) applyProbes(probes []probe) (changed bool) {
	for _, found := range probes {
		p := found.of
		if found.epoch != p.epoch {
			continue
		}
		p.probing, p.due = false, time.Now().Add(min(longestPause, max(tickInterval/2, pauseFactor*found.took)))
		if found.withMemory {
			p.memoryDue = time.Now().Add(memoryEvery)
		} else if found.pid == p.pid {
			found.memory = p.memory
		}
		if found.withClients {
			changed = changed || !slices.EqualFunc(p.clients, found.clients, sameClient)
			p.clients, p.holders, p.clientsDue = found.clients, tabHolders(found.clients), time.Now().Add(clientsEvery)
		}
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
