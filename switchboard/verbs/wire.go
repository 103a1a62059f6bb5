package verbs

import (
	"time"

	"github.com/segmentio/encoding/json"

	"bp/internal/fault"
	"bp/launcher/process"
	"bp/switchboard/policy"
)

// The paths at which the keeper takes a Request. One at LookPath does not count as use of the browser.
const (
	RunPath  = "/bp/verbs"
	LookPath = "/bp/verbs/look"
)

// Request asks a keeper to run commands in order, until one fails.
type Request struct {
	Session string `json:"session,omitempty"`
	Agent   *Agent `json:"agent,omitempty"`
	Steps   []Step `json:"steps"`
	// Timeout limits all the steps together, if it is set.
	Timeout time.Duration `json:"timeout,omitempty"`
	// Launched says that the caller has just started the browser.
	Launched bool `json:"launched,omitempty"`
	// Leave ends the session once the steps have run.
	Leave bool `json:"leave,omitempty"`
}

// Agent is a caller that is connected by MCP. It may reach only what package policy allows.
type Agent struct {
	Server    process.ID        `json:"server"`
	Endpoints []policy.Endpoint `json:"endpoints"`
}

// Step is a Command on its way to the keeper.
type Step struct {
	Verb    string        `json:"verb"`
	Args    Arguments     `json:"args,omitempty"`
	Tab     string        `json:"tab,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"`
	// A result carries only the forms that are asked for, since either may be large.
	WantsData bool `json:"wants_data,omitempty"`
	WantsText bool `json:"wants_text,omitempty"`
	// ChangesLater says that a later step of the batch reports how the page has changed, unless this one fails.
	ChangesLater bool `json:"changes_later,omitempty"`
}

// Arguments holds the value of each parameter that is not zero.
type Arguments map[string]json.RawMessage

// Answer has a result for each step that was begun.
type Answer struct {
	Results []Result `json:"results"`
}

// Result is what came of one command.
type Result struct {
	// Tab is the id of the tab that it worked in, if any.
	Tab string `json:"tab,omitempty"`
	// Notices are remarks about the session, and Report says what the command did and caused.
	Notices []fault.Message `json:"notices,omitempty"`
	Report  []fault.Message `json:"report,omitempty"`
	// Changes shows how the page differs from what the session last saw.
	Changes *fault.Message `json:"changes,omitempty"`

	// Data is the result as JSON. Text, which ends in a line break, or Table is the result for people.
	Data  []byte `json:"data,omitempty"`
	Text  string `json:"text,omitempty"`
	Table *Table `json:"table,omitempty"`
	// File is the content of a file that the command made, and Media its type.
	File  []byte `json:"file,omitempty"`
	Media string `json:"media,omitempty"`

	// OpenText says that the command entered a text that is no password.
	OpenText bool `json:"open_text,omitempty"`

	Error *fault.Wire `json:"error,omitempty"`
}

// Table is rows of text for the front end to line up. A person at a terminal also gets the heading.
type Table struct {
	Heading []string   `json:"heading"`
	Rows    [][]string `json:"rows"`
}

// Err returns the command's failure, or nil.
func (r *Result) Err() error {
	if r.Error == nil {
		return nil
	}
	return r.Error.Err()
}

func (r *Result) fail(err error) {
	if err != nil {
		r.Error = new(fault.ToWire(err))
	}
}

// SetText sets the result for people. An empty text prints nothing.
func (r *Result) SetText(text string) {
	if r.Text = text; text != "" {
		r.Text += "\n"
	}
}

// SetData sets the result as JSON.
func (r *Result) SetData(data any) (err error) {
	r.Data, err = json.Append(nil, data, json.SortMapKeys)
	return err
}
