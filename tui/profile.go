package tui

import (
	"strings"
	"time"

	"bp/devtools"
	"bp/internal/plaintext"
	"bp/internal/secrets"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/control"
	"bp/switchboard/signin"
)

// profile is a row of the profiles pane.
type profile struct {
	*config.Profile
	facts
	tabs    []tab
	clients []control.Client
	holders map[string]string // by tab id

	// busy names the work that has it, such as "starting". failure is why the last work failed.
	busy      string
	failure   string
	closing   map[string]bool
	opening   int    // how many tabs are on their way
	wantedTab string // to be selected as soon as a probe finds it

	stamp time.Time // of its state folder
	due   time.Time // of the next probe; zero is at once
	// Clients and memory cost more to find out, so not every probe asks.
	clientsDue, memoryDue time.Time
	probing               bool
	epoch                 int // a probe from an earlier epoch is out of date
}

// facts is what a probe found. The screen is redrawn only when they differ.
type facts struct {
	state     switchboard.State // empty before the first probe
	problem   string
	endpoint  string
	browser   string
	product   string
	headless  bool
	pid       int
	adopted   bool          // someone else started it
	health    signin.Result // the last check, if there was one
	healthAge string
	memory    string
	changed   string // the members that a restart would apply
}

func (p *profile) key() string      { return p.Name }
func (p *profile) haystack() string { return strings.ToLower(p.Name + " " + p.Note) }

// outdate asks for a probe at once, and disowns any that is under way.
func (p *profile) outdate() {
	p.epoch, p.due, p.probing = p.epoch+1, time.Time{}, false
	p.clientsDue = time.Time{}
}

// tab is a row of the tabs pane. Its title and address are safe to show.
type tab struct {
	id, url        string
	title, address string
	search         string
}

// maxShown is more than any screen has room for. A data: URL can run to megabytes.
const maxShown = 1000

func newTab(target devtools.Target) tab {
	clip := func(text string) string { return plaintext.Line(text[:min(len(text), maxShown)]) }
	masked := secrets.URL(target.URL)
	t := tab{id: target.ID, url: target.URL, title: clip(secrets.Title(target.Title)), address: clip(strings.TrimPrefix(strings.TrimPrefix(masked, "https://"), "http://"))}
	if strings.Count(t.address, "/") == 1 {
		t.address = strings.TrimSuffix(t.address, "/")
	}
	if t.title == "" {
		t.title = t.address
	}
	t.search = strings.ToLower(t.title + " " + clip(masked))
	return t
}

func (t tab) key() string      { return t.id }
func (t tab) haystack() string { return t.search }
