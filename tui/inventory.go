package tui

import (
	"io/fs"
	"os"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"bp/switchboard"
	"bp/switchboard/config"
)

// tick has the screen catch up with changes made from outside.
type tick struct{}

const tickInterval = time.Second

func nextTick() tea.Cmd {
	return tea.Tick(tickInterval, func(time.Time) tea.Msg { return tick{} })
}

// inventory is what the files say, before any browser is asked.
type inventory struct {
	number int
	board  *switchboard.Board // on the last config that could be read, if any
	file   fs.FileInfo
	fault  string // why the config cannot be read now

	active   string
	profiles []*config.Profile
	// stamps has the time at which each profile's state folder changed, as it does at a start or stop.
	stamps []time.Time
}

func readInventory(options Options, last inventory) inventory {
	s := inventory{board: last.board}
	s.file, _ = os.Stat(options.Paths.File)
	if last.board == nil || last.fault != "" || !sameFile(s.file, last.file) {
		if board, err := options.open(nil); err != nil {
			s.fault = err.Error()
		} else {
			s.board = board
		}
	}
	if s.board == nil {
		return s
	}
	s.active, s.profiles = s.board.Active(), s.board.Known()
	s.stamps = make([]time.Time, len(s.profiles))
	for i, p := range s.profiles {
		if info, err := os.Stat(s.board.StateDir(p)); err == nil {
			s.stamps[i] = info.ModTime()
		}
	}
	return s
}

func sameFile(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

func (m *model) reloadInventory() tea.Cmd {
	m.inventories++
	last, number := m.inventory, m.inventories
	return func() tea.Msg {
		s := readInventory(m.options, last)
		s.number = number
		return s
	}
}

func (m *model) applyInventory(s inventory) (changed bool) {
	if s.number < m.inventory.number {
		return false
	}
	reread := s.board != m.inventory.board
	old := make(map[string]*profile, len(m.profiles.all))
	for _, p := range m.profiles.all {
		old[p.Name] = p
	}
	rows, seen := make([]*profile, 0, len(s.profiles)), make(map[string]bool, len(s.profiles))
	for i, configured := range s.profiles {
		if seen[configured.Name] { // one row tells of a name that is given twice
			continue
		}
		p := old[configured.Name]
		if p == nil {
			p = &profile{closing: map[string]bool{}}
		}
		if reread { // the edit may have been the remedy
			p.failure = ""
		}
		if reread || !p.stamp.Equal(s.stamps[i]) {
			p.outdate()
		}
		p.Profile, p.stamp = configured, s.stamps[i]
		rows, seen[p.Name] = append(rows, p), true
	}
	changed = reread || s.active != m.inventory.active || s.fault != m.inventory.fault || !slices.Equal(rows, m.profiles.all)
	if m.inventory = s; changed {
		m.profiles.set(rows)
		m.syncTabs()
	}
	return changed
}
