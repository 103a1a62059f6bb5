package tui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"bp/switchboard"
)

// jobTimeout is on top of the config's launch_timeout.
const jobTimeout = 30 * time.Second

// job is what a key sets off. It runs beside the screen, on the config as it is at that moment.
type job struct {
	// on is the profile whose pane shows a failure. It may be nil.
	on *profile
	// busy, if set, replaces the profile's state until the job ends, and keeps other such jobs off it.
	busy string
	// timeout, if set, replaces jobTimeout.
	timeout time.Duration
	// do must not touch the model. It returns what to tell the user.
	do func(ctx context.Context, board *switchboard.Board) (string, error)
	// then may change the model once do has returned.
	then func(err error) tea.Cmd
}

type outcome struct {
	job
	said string
	err  error
	// found is a probe taken after the job, so that its row changes in the same frame as its message.
	found *probe
}

func (m *model) begin(j job) tea.Cmd {
	if p := j.on; p != nil {
		if j.busy != "" && p.busy != "" {
			m.say(p.Name + " is still " + p.busy + ".")
			return nil
		}
		p.busy, p.failure = cmp.Or(j.busy, p.busy), ""
	}
	var name string
	if j.on != nil {
		name = j.on.Name
	}
	run := func() tea.Msg { return j.run(m.ctx, m.options, name) }
	if m.jobs++; m.jobs > 1 {
		return run
	}
	return tea.Batch(run, m.spinner.Tick)
}

func (j job) run(ctx context.Context, options Options, name string) outcome {
	var mu sync.Mutex
	var notices []string
	board, err := options.open(func(notice string) {
		mu.Lock()
		defer mu.Unlock()
		notices = append(notices, notice)
	})
	if err != nil {
		return outcome{job: j, err: err}
	}
	timed, cancel := context.WithTimeout(ctx, cmp.Or(j.timeout, jobTimeout)+board.Config.LaunchTimeout)
	defer cancel()
	board.Server().Revive(timed)
	done := outcome{job: j}
	done.said, done.err = j.do(timed, board)
	if p := board.Config.Find(name); p != nil && done.err == nil {
		done.found = new(probeProfile(ctx, board, p, extras{}))
	}
	mu.Lock()
	defer mu.Unlock()
	done.said = strings.TrimSpace(done.said + " " + strings.Join(notices, " "))
	return done
}

func (m *model) finish(done outcome) tea.Cmd {
	m.jobs--
	var next tea.Cmd
	if done.then != nil {
		next = done.then(done.err)
	}
	switch p := done.on; {
	case done.err == nil:
		m.say(done.said)
	case p == nil:
		m.complain(done.err)
	default:
		p.failure, m.message = done.err.Error(), message{}
		if !slices.Contains(m.profiles.all, p) { // it was renamed, so no pane can show this
			m.complain(done.err)
		} else if p != m.selected() {
			m.complain(errors.New(p.Name + " failed; select it to see why"))
		}
		m.showsLog = false // it would hide the failure
	}
	if p := done.on; p != nil {
		if done.busy != "" {
			p.busy = ""
		}
		if p.outdate(); done.found != nil {
			done.found.of, done.found.epoch = p, p.epoch
			m.applyProbes([]probe{*done.found})
		}
	}
	// A failure on the way out is shown, so that nobody leaves believing in a switch that did not happen.
	if m.quitting = m.quitting && done.err == nil; m.quitting && m.jobs == 0 {
		return tea.Quit
	}
	return tea.Batch(next, m.reloadInventory())
}

// quit lets the jobs finish first, unless it is asked twice.
func (m *model) quit() tea.Cmd {
	if m.jobs == 0 || m.quitting {
		return tea.Quit
	}
	m.quitting = true
	return nil
}

// switchOrder makes the last switch that was asked for win, though an earlier one may take longer to start.
type switchOrder struct {
	mu   sync.Mutex
	last atomic.Int64
}

// take returns a function that runs its argument, unless a later turn has been taken by then.
func (t *switchOrder) take() func(func() (string, error)) (string, error) {
	mine := t.last.Add(1)
	return func(do func() (string, error)) (string, error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.last.Load() != mine {
			return "", nil
		}
		return do()
	}
}
