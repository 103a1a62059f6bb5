package tui

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/control"
)

// These tests feed the model messages and drop its commands, so no browser is ever asked.

func homeWith(t testing.TB, profiles int) config.Paths {
	paths, _ := config.Locate(t.TempDir(), "")
	entries := []string{`"broken": {"headles": true}`, `"名前がとても長いプロファイルです": {"port": 30999}`}
	for i := range profiles {
		entries = append(entries, fmt.Sprintf(`"p%d": {"port": %d}`, i, 31000+i))
	}
	if err := os.WriteFile(paths.File, []byte(`{"profiles": {`+strings.Join(entries, ",")+`}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	return paths
}

func modelOf(t testing.TB, paths config.Paths, width, height int) *model {
	m := newModel(t.Context(), Options{Paths: paths, Profile: "p0"}, newTheme(true))
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return m
}

// found tells the model that the selected profile runs with tabs of these titles, which are also their ids.
func (m *model) found(titles ...string) {
	seen := probe{of: m.selected(), epoch: m.selected().epoch, facts: facts{state: switchboard.Running}}
	for _, title := range titles {
		seen.tabs = append(seen.tabs, newTab(devtools.Target{ID: title, Title: title, URL: "https://example.com/" + title}))
	}
	m.Update([]probe{seen})
}

func (m *model) press(keys string) {
	m.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(keys)})
}

func TestTheFirstFrameNeedsNoProbe(t *testing.T) {
	if frame := ansi.Strip(modelOf(t, homeWith(t, 100), 80, 24).View()); !strings.Contains(frame, "31003") || !strings.Contains(frame, "3 of 102") {
		t.Errorf("want the profiles from the config alone, got:\n%s", frame)
	}
}

func TestEveryFrameFillsTheScreenExactly(t *testing.T) {
	paths := homeWith(t, 30)
	title := rapid.Custom(func(t *rapid.T) string {
		pieces := []string{"a", " ", "日本", "🎉", "é", "\x1b[2J", "\x1b]52;c;eA==\a", "\n", "\u202e", "\xff", strings.Repeat("語x", 60)}
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "pieces"), "")
	})
	named := []tea.KeyType{tea.KeyEnter, tea.KeyEsc, tea.KeyTab, tea.KeyLeft, tea.KeyRight, tea.KeyPgDown, tea.KeyBackspace, tea.KeyDelete, tea.KeyCtrlW, tea.KeyCtrlK, tea.KeyHome}
	rapid.Check(t, func(rt *rapid.T) {
		m := modelOf(t, paths, 80, 24)
		rt.Repeat(map[string]func(*rapid.T){
			"resize": func(t *rapid.T) {
				m.Update(tea.WindowSizeMsg{Width: rapid.IntRange(leastWidth, 250).Draw(t, "width"), Height: rapid.IntRange(leastHeight, 60).Draw(t, "height")})
			},
			"letter": func(t *rapid.T) { m.press(string(rapid.RuneFrom([]rune("jkgGl/?aoxDsqvRCEHw日")).Draw(t, "letter"))) },
			"key":    func(t *rapid.T) { m.Update(tea.KeyMsg{Type: rapid.SampledFrom(named).Draw(t, "key")}) },
			"paste": func(t *rapid.T) {
				m.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(title.Draw(t, "text")), Paste: true})
			},
			"click": func(t *rapid.T) {
				m.Update(tea.MouseMsg{X: rapid.IntRange(0, m.width-1).Draw(t, "x"), Y: rapid.IntRange(0, m.height-1).Draw(t, "y"), Button: tea.MouseButtonLeft})
			},
			"tabs": func(t *rapid.T) {
				if m.selected() != nil {
					m.found(rapid.SliceOfN(title, 0, 40).Draw(t, "titles")...)
				}
			},
			"failure": func(t *rapid.T) {
				m.jobs++
				m.Update(outcome{job: job{on: rapid.SampledFrom([]*profile{nil, m.selected()}).Draw(t, "on")}, err: errors.New(title.Draw(t, "error"))})
			},
			"": func(t *rapid.T) { checkFrame(t, m) },
		})
	})
}

func checkFrame(t *rapid.T, m *model) {
	frame := m.View()
	lines := strings.Split(frame, "\n")
	if len(lines) != m.height {
		t.Fatalf("%d lines on a screen of %d:\n%s", len(lines), m.height, frame)
	}
	for _, line := range lines {
		if ansi.StringWidth(line) != m.width {
			t.Fatalf("%q is %d wide on a screen of %d:\n%s", line, ansi.StringWidth(line), m.width, frame)
		}
	}
	if strings.Contains(frame, "\x1b[2J") || strings.ContainsAny(frame, "\a\u202e") {
		t.Fatalf("a page's controls reached the terminal: %q", frame)
	}
}

func TestATinyScreenAsksForRoom(t *testing.T) {
	if frame := modelOf(t, homeWith(t, 1), 20, 3).View(); !strings.Contains(frame, "larger") || strings.Count(frame, "\n") > 2 {
		t.Errorf("got %q", frame)
	}
}

func TestTheCursorStaysOnItsTab(t *testing.T) {
	m := modelOf(t, homeWith(t, 1), 80, 24)
	m.found("a", "b", "c")
	m.press("lj")
	m.found("new", "c", "a", "b")
	if selected, _ := m.tabs.selected(); selected.id != "b" {
		t.Errorf("x would now close %q", selected.id)
	}
}

func TestD4_NoTabClosesWhileOneOpens(t *testing.T) {
	m := modelOf(t, homeWith(t, 1), 80, 24)
	m.found("old")
	m.press("lo")
	m.Update(tea.KeyMsg{Type: tea.KeyEnter})
	if m.press("x"); m.selected().closing["old"] {
		t.Error("x closed the old tab while the new one was opening")
	}
}

func TestD4_DetailsAndTabsShareEveryScreen(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {160, 45}} {
		m := modelOf(t, homeWith(t, 3), size[0], size[1])
		m.found("inbox")
		p := m.selected()
		p.Note, p.memory = "Ada \x1b[2J", "321 MB"
		p.clients = []control.Client{{Kind: control.Session, Name: "agent7", Tabs: []string{"inbox"}}, {Kind: control.CDP, Name: "node", PID: 12, Tabs: []string{"inbox"}}}
		p.holders = tabHolders(p.clients)
		frame := m.View()
		for _, want := range []string{`note +Ada \S+2J`, `used by +session agent7`, `node \(pid 12\)`, `browser +321 MB`, `inbox .* ◂ agent7`} {
			if !regexp.MustCompile(want).MatchString(ansi.Strip(frame)) || strings.Contains(frame, "\x1b[2J") {
				t.Errorf("at %v, want %s and no controls in:\n%s", size, want, frame)
			}
		}
	}
}

func TestPastedTextIsNoCommand(t *testing.T) {
	m := modelOf(t, homeWith(t, 1), 80, 24)
	m.found("a")
	m.press("x")
	m.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("y"), Paste: true})
	m.press("n")
	m.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("lxDy"), Paste: true})
	if m.jobs != 0 || m.dialog != nil {
		t.Errorf("%d jobs were begun, and the dialog is %v", m.jobs, m.dialog)
	}
}

func TestALateProbeDoesNotUndoAJob(t *testing.T) {
	m := modelOf(t, homeWith(t, 1), 80, 24)
	p := m.selected()
	late := probe{of: p, epoch: p.epoch, facts: facts{state: switchboard.Stopped}}
	m.press("s")
	m.Update(outcome{job: job{on: p, busy: "starting"}, found: &probe{facts: facts{state: switchboard.Running}}})
	if m.Update([]probe{late}); p.state != switchboard.Running {
		t.Errorf("the state went back to %s", p.state)
	}
}

func TestALongErrorKeepsItsCauseAndRemedy(t *testing.T) {
	m := modelOf(t, homeWith(t, 100), 80, 24)
	m.press("s")
	m.Update(outcome{job: job{on: m.selected(), busy: "starting"}, err: errors.New("CAUSE\n" + strings.Repeat("log\n", 40) + "REMEDY")})
	if frame := m.View(); !strings.Contains(frame, "CAUSE") || !strings.Contains(frame, "REMEDY") {
		t.Errorf("got:\n%s", frame)
	}
}

func TestAnIdleScreenIsNotRedrawn(t *testing.T) {
	paths := homeWith(t, 3)
	m := modelOf(t, paths, 80, 24)
	m.found("a")
	m.View()
	m.Update(tick{})
	m.Update(m.reloadInventory()())
	if m.found("a"); m.frame == "" {
		t.Error("the frame was dropped though nothing changed")
	}
	if err := os.MkdirAll(filepath.Join(paths.State, "browsers", "p2"), 0o700); err != nil {
		t.Fatal(err)
	}
	p2 := m.profiles.all[4]
	epoch := p2.epoch
	if m.Update(m.reloadInventory()()); p2.epoch == epoch {
		t.Error("a change in a profile's state folder did not prompt a probe")
	}
}

func BenchmarkKeyAndFrame(b *testing.B) {
	m := modelOf(b, homeWith(b, 100), 200, 50)
	titles := make([]string, 1000)
	for i := range titles {
		titles[i] = fmt.Sprint("四半期レポート ", i)
	}
	m.found(titles...)
	m.press("l")
	for b.Loop() {
		m.press("jk")
		m.View()
	}
}
