package tui

import (
	"math"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"bp/switchboard"
)

// binding is a key, its line in the help, and its hint at the foot of the screen.
type binding struct {
	key.Binding
	group string
	// applies says whether the key does this now. The first binding that applies wins.
	applies func(*model) bool
	run     func(*model) tea.Cmd
	hint    string
	// hinted narrows when the hint is shown.
	hinted func(*model) bool
}

func bind(label, help string, keys ...string) key.Binding {
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help))
}

const (
	profileKeys = "Profiles"
	tabKeys     = "Tabs"
	moveKeys    = "Moving"
	otherKeys   = "Other"
)

// bindings lists every key, in the order of the help and the hints.
func bindings() []binding {
	const far = math.MaxInt32
	return []binding{
		{bind("enter", "switch to it", "enter"), profileKeys, inProfiles, withProfile((*model).switchTo), "switch", nil},
		{bind("s", "start, without switching", "s"), profileKeys, hasProfile, withProfile((*model).start), "start", isStopped},
		{bind("w", "bring its window forward", "w"), profileKeys, hasProfile, withProfile((*model).showWindow), "window", hasWindow},
		{bind("x", "stop", "x"), profileKeys, inProfiles, withProfile((*model).stop), "stop", isStoppable},
		{bind("r", "restart", "r"), profileKeys, hasProfile, withProfile((*model).restart), "restart", needsRestart},
		{bind("L", "sign in by hand", "L"), profileKeys, hasProfile, withProfile((*model).askForLogin), "login", isSignedOut},
		{bind("H", "check its login", "H"), profileKeys, hasProfile, withProfile((*model).askForCheck), "", nil},

		{bind("enter", "bring to the front", "enter"), tabKeys, inTabs, withTab((*model).activateTab), "activate", nil},
		{bind("x", "close", "x"), tabKeys, inTabs, withTab((*model).closeTab), "close", nil},
		{bind("o", "open a URL", "o"), tabKeys, hasProfile, withProfile((*model).askForAddress), "open", isValid},
		{bind("Y", "copy its URL", "Y"), tabKeys, inTabs, withTab((*model).copyAddress), "", nil},

		{bind("y", "copy the CDP URL", "y", "c"), profileKeys, hasProfile, withProfile((*model).copyEndpoint), "copy CDP URL", isUsable},
		{bind("d", "disconnect: none is active", "d"), profileKeys, always, (*model).disconnect, "", nil},
		{bind("enter", "", "enter"), "", isEmpty, (*model).askForProfile, "make the first profile", nil},
		{bind("a", "add", "a", "n"), profileKeys, hasConfig, (*model).askForProfile, "add", inProfiles},
		{bind("E", "edit its note and color", "E"), profileKeys, hasProfile, withProfile((*model).askForEdit), "", nil},
		{bind("R", "rename", "R"), profileKeys, hasProfile, withProfile((*model).askForNewName), "", nil},
		{bind("C", "clone", "C"), profileKeys, hasProfile, withProfile((*model).askForClone), "", nil},
		{bind("D", "remove; its logins stay", "D"), profileKeys, inProfiles, withProfile((*model).remove), "", nil},

		{bind("↓ ↑", "down, up; also j k", "down", "j", "ctrl+n"), moveKeys, always, moveBy(1), "", nil},
		{bind("", "", "up", "k", "ctrl+p"), "", always, moveBy(-1), "", nil},
		{bind("pgdn", "a page down; pgup goes up", "pgdown", "ctrl+d", "ctrl+f"), moveKeys, always, turnPage(1), "", nil},
		{bind("", "", "pgup", "ctrl+u", "ctrl+b"), "", always, turnPage(-1), "", nil},
		{bind("g G", "first, last", "g", "home"), moveKeys, always, moveBy(-far), "", nil},
		{bind("", "", "G", "end"), "", always, moveBy(far), "", nil},
		{bind("tab", "other pane; also ← → h l", "tab", "shift+tab", "right", "l"), moveKeys, canEnterTabs, focusOn(tabsPane), "tabs", nil},
		{bind("tab", "", "tab", "shift+tab", "left", "h"), "", func(m *model) bool { return m.focus == tabsPane }, focusOn(profilesPane), "profiles", nil},
		{bind("/", "filter", "/"), moveKeys, func(m *model) bool { return len(m.profiles.all) > 0 }, (*model).beginFilter, "filter", nil},
		{bind("esc", "clear a filter or an error", "esc"), moveKeys, always, (*model).back, "", nil},

		{bind("v", "log, or tabs again", "v"), otherKeys, hasProfile, (*model).toggleLog, "log", nil},
		{bind("e", "edit the config", "e"), profileKeys, always, (*model).editConfig, "edit config", hasFault},
		{bind("?", "these keys", "?"), otherKeys, always, (*model).showHelp, "keys", nil},
		{bind("q", "quit; browsers keep running", "q"), otherKeys, always, (*model).quit, "quit", nil},
		{bind("", "", "ctrl+z"), "", always, func(*model) tea.Cmd { return tea.Sequence(tea.Suspend, tea.EnableMouseCellMotion) }, "", nil},
	}
}

func always(*model) bool       { return true }
func hasConfig(m *model) bool  { return m.inventory.fault == "" }
func isEmpty(m *model) bool    { return hasConfig(m) && len(m.profiles.all) == 0 }
func hasProfile(m *model) bool { return m.selected() != nil }
func inProfiles(m *model) bool { return m.focus == profilesPane && hasProfile(m) }
func inTabs(m *model) bool     { return m.focus == tabsPane && len(m.tabs.shown) > 0 }
func canEnterTabs(m *model) bool {
	return m.focus == profilesPane && len(m.tabs.all) > 0 && !m.showsLog
}
func isValid(m *model) bool      { return m.selected().Err == nil }
func hasFault(m *model) bool     { return !hasConfig(m) || hasProfile(m) && !isValid(m) }
func isStopped(m *model) bool    { return m.selected().state == switchboard.Stopped }
func isStoppable(m *model) bool  { return m.selected().pid != 0 && !m.selected().adopted }
func hasWindow(m *model) bool    { return m.selected().pid != 0 && !m.selected().headless }
func needsRestart(m *model) bool { return m.selected().changed != "" }

func isUsable(m *model) bool {
	return m.selected().state == switchboard.Running || m.selected().state == switchboard.Unchecked
}

func withProfile(verb func(*model, *profile) tea.Cmd) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd { return verb(m, m.selected()) }
}

func withTab(verb func(*model, *profile, tab) tea.Cmd) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		t, _ := m.tabs.selected()
		return verb(m, m.selected(), t)
	}
}

func moveBy(rows int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		m.focused().move(rows)
		return m.afterMove()
	}
}

func turnPage(direction int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd { return moveBy(direction * m.focused().page())(m) }
}

func focusOn(to pane) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		m.focus = to
		return nil
	}
}
