// Package sessions gives each caller of a browser a current tab of its own, and
// closes the tabs that callers leave behind.
//
// A Registry lives in the profile's keeper. It stays attached to each session's
// tab, so it sees what happens there between commands.
package sessions

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"bp/devtools"
	"bp/devtools/page"
	"bp/internal/fault"
	"bp/launcher/process"
)

const (
	// DefaultLabel stands for the plain default session in a listing.
	DefaultLabel = "default"
	maxNameBytes = 64
)

// Options describes the browser whose sessions a Registry keeps.
type Options struct {
	Browser *devtools.Endpoint
	// Dir holds what the next keeper needs to carry on.
	Dir string
	// Page returns what a new connection to a tab needs. It may be nil.
	Page func() page.Options
	// Headless says that no person can have a tab in front of them in a window.
	Headless bool
	// Remote says that bp cannot tell whether there are windows. Only the tab that was used last then counts as in front.
	Remote bool
	// Personal says that the browser is a person's own. A session then uses only tabs that it opened or was given.
	Personal bool
	// Viewed reports whether a live view shows the tab. It may be nil.
	Viewed func(id string) bool
}

// Registry is the sessions of one browser. It is safe for concurrent use.
type Registry struct {
	options Options
	// choosing is held while a session gets a tab, so that no two take the same one.
	choosing chan struct{}

	mu       sync.Mutex
	sessions map[string]*Session
	attached map[string]*Tab
	made     []madeTab // the oldest first
}

// Session is one caller's place in a browser.
type Session struct {
	Name string // "" is the plain default session
	// Values holds what the verbs remember of this session.
	Values Values

	registry *Registry
	// The registry's mutex guards these.
	current     heldTab
	since, used time.Time
	recorded    time.Time // the time of its file
	connection  *Connection
	visitor     string // the session that has used its tab since its last command
}

// Connection marks a session that lasts only as long as an MCP connection.
type Connection struct {
	// Server is the process that serves the connection. It is zero if the keeper cannot see it.
	Server process.ID `json:"server"`
}

// Open returns the registry, with each session's tab as the last one left it on disk.
func Open(options Options) *Registry {
	r := &Registry{options: options, choosing: make(chan struct{}, 1), sessions: map[string]*Session{}, attached: map[string]*Tab{}}
	for _, record := range Records(options.Dir) {
		r.sessions[record.Session] = &Session{
			Name: record.Session, registry: r, current: heldTab{record.Tab, record.borrowed},
			since: record.Acted, used: record.Acted, recorded: record.Acted,
		}
	}
	r.made = readMade(options.Dir)
	for _, tab := range r.made {
		if session := r.sessions[tab.Session]; session != nil {
			session.connection = tab.Connection
		}
	}
	return r
}

// Close detaches from every tab. The tabs stay open, and stay their sessions'.
func (r *Registry) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, session := range r.sessions {
		session.Values.close()
	}
	for _, tab := range r.attached {
		tab.detach()
	}
	clear(r.attached)
}

// CheckName refuses a name that cannot be stored.
func CheckName(name string) error {
	if len(name) > maxNameBytes {
		return fault.Usage.Errorf("a session's name must be at most %d bytes long", maxNameBytes)
	}
	return nil
}

// DefaultName returns the session of a caller that names none: under a coding
// agent, that of the agent's conversation, and otherwise the plain default session.
func DefaultName() string {
	for _, agent := range []struct{ prefix, variable string }{{"codex-", "CODEX_THREAD_ID"}, {"claude-", "CLAUDE_CODE_SESSION_ID"}} {
		if id := os.Getenv(agent.variable); id != "" {
			return fitName(agent.prefix + id)
		}
	}
	return ""
}

// Session returns the session with that name. connection is nil for a caller other than an MCP server.
func (r *Registry) Session(name string, connection *Connection) (*Session, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	session := r.sessions[name]
	if session == nil {
		session = &Session{Name: name, registry: r, since: time.Now(), used: time.Now()}
		r.sessions[name] = session
	}
	if connection != nil && session.connection == nil {
		session.connection = &Connection{}
		if connection.Server.Alive() { // a sandbox may number its processes in its own way
			session.connection.Server = connection.Server
		}
	}
	return session, nil
}

// String names the session in a sentence.
func (s *Session) String() string {
	if s.Name == "" {
		return "the default session"
	}
	return fmt.Sprintf("session %q", s.Name)
}

// CurrentTab returns the id of the session's current tab, which may have closed, or "".
func (s *Session) CurrentTab() string { return s.held().id }

func (s *Session) held() heldTab {
	s.registry.mu.Lock()
	defer s.registry.mu.Unlock()
	return s.current
}

// Info describes a session for a listing.
type Info struct {
	Name string
	// Connection is set for the session of an MCP connection.
	Connection *Connection
	Since      time.Time
	// Tabs holds the ids of its current tab and of the others that it made.
	Tabs []string
}

// List returns the sessions that hold one of the open tabs, and those of MCP connections, the oldest first.
func (r *Registry) List(open []devtools.Target) []Info {
	owners := r.Owners()
	r.mu.Lock()
	defer r.mu.Unlock()
	var list []Info
	for _, session := range r.sessions {
		info := Info{Name: session.Name, Connection: session.connection, Since: session.since}
		for _, tab := range open {
			if owner, owned := owners[tab.ID]; tab.ID == session.current.id || owned && owner == session.Name {
				info.Tabs = append(info.Tabs, tab.ID)
			}
		}
		if session.connection != nil && !session.connection.ended() || session.connection == nil && len(info.Tabs) > 0 {
			list = append(list, info)
		}
	}
	slices.SortFunc(list, func(a, b Info) int { return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.Name, b.Name)) })
	return list
}

// HasConnection reports whether an MCP connection is using the browser.
func (r *Registry) HasConnection() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, session := range r.sessions {
		if session.connection != nil && !session.connection.ended() && !session.isStale() {
			return true
		}
	}
	return false
}

// Owners maps each tab to the name of the session that holds it, or else to that of the live one that made it.
// Of several that hold a tab, the one that used it last counts.
func (r *Registry) Owners() map[string]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	owners, lastUsed := map[string]string{}, map[string]time.Time{}
	for _, tab := range r.made {
		if !tab.Left {
			owners[tab.ID] = tab.Session
		}
	}
	for _, session := range r.sessions {
		if id := session.current.id; id != "" && session.used.After(lastUsed[id]) {
			owners[id], lastUsed[id] = session.Name, session.used
		}
	}
	return owners
}

// holders returns the sessions whose current tab that is. The mutex is held.
func (r *Registry) holders(id string) (holders []*Session) {
	for _, session := range r.sessions {
		if session.current.id == id {
			holders = append(holders, session)
		}
	}
	return holders
}

func (c *Connection) ended() bool { return c.Server.PID != 0 && !c.Server.Alive() }
