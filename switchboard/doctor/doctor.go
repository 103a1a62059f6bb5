// Package doctor looks over a bp home for what is wrong, and says how to put it right. It launches and deletes nothing.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"bp/launcher/datadir"
	"bp/switchboard"
	"bp/switchboard/config"
)

// Level is how bad a finding is.
type Level string

// The levels. Only a problem keeps something from working, or leaves logins exposed.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Problem Level = "problem"
)

// Finding is one line of the report.
type Finding struct {
	Check   string `json:"check"`
	Level   Level  `json:"level"`
	Profile string `json:"profile,omitempty"`
	Message string `json:"message"`
	// Fix is empty where all is well, or the message holds the remedy.
	Fix string `json:"fix,omitempty"`
	// Bytes and Largest describe a data folder.
	Bytes   int64          `json:"bytes,omitempty"`
	Largest []datadir.Part `json:"largest,omitempty"`
}

// exam is what the checks share.
type exam struct {
	ctx   context.Context
	board *switchboard.Board
	local []*config.Profile // valid, and on this machine
}

// Examine runs every check. With a config that cannot be read, it runs those that need none.
func Examine(ctx context.Context, paths config.Paths) []Finding {
	board, err := switchboard.Open(paths, nil)
	if err != nil {
		return slices.Concat(under("browsers", installed(), ""), under("config", []Finding{{Level: Problem, Message: err.Error(), Fix: "bp config edit"}}, ""))
	}
	e := exam{ctx: ctx, board: board}
	e.local = slices.DeleteFunc(slices.Clone(board.Known()), func(p *config.Profile) bool { return p.Err != nil || p.IsRemote() })
	checks := []struct {
		name    string
		run     func() []Finding
		allWell string
	}{
		{"browsers", e.browsers, ""},
		{"config", e.config, fmt.Sprintf("%s has no faults", paths.File)},
		{"ports", e.ports, "no conflicts"},
		{"locks", e.locks, "none is stale"},
		{"permissions", e.permissions, "none is too loose"},
		{"disk", e.disk, "no data folder yet"},
	}
	findings := make([][]Finding, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		running.Go(func() { findings[i] = under(check.name, check.run(), check.allWell) })
	}
	running.Wait()
	return slices.Concat(findings...)
}

func under(check string, findings []Finding, allWell string) []Finding {
	if len(findings) == 0 {
		findings = []Finding{{Level: OK, Message: allWell}}
	}
	for i := range findings {
		findings[i].Check = check
	}
	return findings
}

// eachLocal checks all local profiles at once, and keeps their order.
func (e exam) eachLocal(check func(*config.Profile) []Finding) []Finding {
	findings := make([][]Finding, len(e.local))
	var running sync.WaitGroup
	for i, p := range e.local {
		running.Go(func() {
			findings[i] = check(p)
			for j := range findings[i] {
				findings[i][j].Profile = p.Name
			}
		})
	}
	running.Wait()
	return slices.Concat(findings...)
}
