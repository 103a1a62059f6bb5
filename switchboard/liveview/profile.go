package liveview

import (
	"context"
	"time"

	"bp/devtools"
)

// Profile is a browser that a view can show.
type Profile struct {
	Name  string
	Color string // #rrggbb, or empty
	// Connect returns the profile's running browser, and never starts one. The
	// view calls it again after a restart.
	Connect func(context.Context) (*Browser, error)
	// Sessions tells who works in which tab. It may be nil.
	Sessions func() Sessions
}

// Browser is one run of a profile's browser.
type Browser struct {
	*devtools.Endpoint
	Local bool // its downloads are on this machine
	// NoReconnect ends the view with this connection, since another could cost money or prompt someone.
	NoReconnect bool
	// RestoreLayout is called once the view has stopped laying a tab out for the person,
	// which also ends any size that an agent had set. It may be nil.
	RestoreLayout func(ctx context.Context, tab string)
}

// Sessions is what the view needs to know of a browser's sessions.
type Sessions struct {
	Followed []string          // ids of tabs; the view follows the first that is open
	Owners   map[string]string // the session that holds a tab, by the tab's id
}

// Task is a job in one tab that is handed to a person, such as a sign-in.
type Task struct {
	Tab string
	// URL is loaded once the view can see the tab's dialogs, and again in a new
	// tab if the browser restarts. Without it, the task ends with its tab.
	URL string
	// Message is an agent's request. A task that has one can be cancelled.
	Message string
	// Check runs when the person presses Done, and is given the task's tab. It may be nil.
	Check func(ctx context.Context, tab string) Verdict
}

// Verdict is what a Task's check found.
type Verdict struct {
	// Unfinished keeps the view open, unless the person insists.
	Unfinished bool
	Text       string // for the person
}

// Overview is what the page of all profiles shows.
type Overview struct {
	Running []Profile
	Log     []LogEntry // the oldest first
}

// LogEntry is one line of the overview's log.
type LogEntry struct {
	Time    time.Time `json:"time"`
	Profile string    `json:"profile"`
	Client  string    `json:"client"`
	Text    string    `json:"text"`
	Failed  bool      `json:"failed"`
}
