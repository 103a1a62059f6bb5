package tui

import (
	"cmp"
	"context"
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"
)

type pane int

const (
	profilesPane pane = iota
	tabsPane
)

// model is the whole screen's state. Only Update changes it.
type model struct {
	ctx     context.Context
	options Options
	theme   theme
	keys    []binding

	inventory   inventory
	inventories int // how many were begun
	probes      chan probe
	profiles    list[*profile]
	tabs        list[tab]
	tabsOf      *profile

	log        logTail
	readingLog bool
	showsLog   bool // in place of the tabs

	width, height int
	focus         pane
	filter        *input // set while the user types one
	dialog        dialog
	message       message
	lastClick     click
	tornReport    bool

	jobs     int
	switches switchOrder
	spinner  spinner.Model
	quitting bool

	frame string // empty when it must be drawn anew
}

// message is the line above the key hints.
type message struct {
	text   string
	failed bool
	at     time.Time
}

const messageLife = 6 * time.Second

func newModel(ctx context.Context, options Options, theme theme) *model {
	m := &model{
		ctx: ctx, options: options, theme: theme, keys: bindings(),
		probes: make(chan probe, 256), spinner: spinner.New(spinner.WithSpinner(spinner.MiniDot)),
	}
	m.applyInventory(readInventory(options, inventory{}))
	m.profiles.selectKey(m.inventory.active)
	if options.Profile != "" && m.inventory.board != nil {
		if chosen, err := m.inventory.board.Lookup(options.Profile); err != nil {
			m.complain(err)
		} else {
			m.profiles.selectKey(chosen.Name)
		}
	}
	m.syncTabs()
	return m
}

func (m *model) Init() tea.Cmd {
	return tea.Batch(m.probeDue(len(m.profiles.all)), m.awaitProbes, nextTick())
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	changed := true
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = cmp.Or(msg.Width, 80), cmp.Or(msg.Height, 24) // a serial line has no size
		cmd = m.readLog()
	case tea.KeyMsg:
		cmd = m.onKeys(msg)
	case tea.MouseMsg:
		cmd = m.onMouse(msg)
	case tick:
		changed, cmd = m.expireMessage(), tea.Batch(m.reloadInventory(), m.readLog(), nextTick())
	case inventory:
		changed = m.applyInventory(msg)
		cmd = m.probeDue(probesPerTick)
	case []probe:
		changed = m.applyProbes(msg)
		cmd = tea.Batch(m.awaitProbes, m.probeDue(0))
	case logTail:
		changed, cmd = m.applyLog(msg)
	case outcome:
		cmd = m.finish(msg)
	case editorReady:
		cmd = m.runEditor(msg)
	case editorClosed:
		cmd = m.afterEditor(msg)
	case loginEnded:
		cmd = m.afterLogin(msg)
	case spinner.TickMsg:
		if m.jobs > 0 {
			m.spinner, cmd = m.spinner.Update(msg)
		}
	}
	if changed {
		m.frame = ""
	}
	return m, cmd
}

func (m *model) say(text string) {
	m.message = message{text: text, at: time.Now()}
}

func (m *model) complain(err error) {
	m.message = message{text: err.Error(), failed: true, at: time.Now()}
}

// expireMessage leaves a failure standing until the next key.
func (m *model) expireMessage() (expired bool) {
	if expired = m.message.text != "" && !m.message.failed && time.Since(m.message.at) > messageLife; expired {
		m.message = message{}
	}
	return expired
}

// selected returns the profile under the cursor, or nil.
func (m *model) selected() *profile {
	p, _ := m.profiles.selected()
	return p
}

// syncTabs makes the tabs pane show the selected profile's.
func (m *model) syncTabs() {
	p := m.selected()
	if p != m.tabsOf {
		m.tabs, m.tabsOf = list[tab]{}, p
	}
	if p != nil {
		m.tabs.set(p.tabs)
		if m.tabs.selectKey(p.wantedTab) {
			p.wantedTab = ""
		}
	}
	if len(m.tabs.all) == 0 && m.focus == tabsPane {
		m.focus, m.filter = profilesPane, nil
	}
}

// focused returns the cursor of the pane that has the keys.
func (m *model) focused() cursor {
	if m.focus == tabsPane {
		return &m.tabs
	}
	return &m.profiles
}

// afterMove brings the rest of the screen in line with the cursor.
func (m *model) afterMove() tea.Cmd {
	if m.selected() == m.tabsOf {
		return nil
	}
	m.syncTabs()
	return tea.Batch(m.probeDue(0), m.readLog())
}
