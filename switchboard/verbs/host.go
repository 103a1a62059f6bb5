package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"bp/devtools"
	"bp/devtools/page"
	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/switchboard"
	"bp/switchboard/actionlog"
	"bp/switchboard/policy"
	"bp/switchboard/sessions"
)

// HostOptions is what a Host needs from its keeper.
type HostOptions struct {
	// Log records the commands. It may be nil.
	Log *actionlog.Writer
	// Browser stays good for as long as the host is used.
	Browser *devtools.Endpoint
	// Dir, Headless, Remote, Personal and Viewed are as in sessions.Options, and OwnsDownloads as in page.Options.
	Dir           string
	Headless      bool
	Remote        bool
	Personal      bool
	Viewed        func(tab string) bool
	OwnsDownloads func() bool
}

// Host runs verbs in one browser, and keeps its sessions. It is safe for concurrent use.
type Host struct {
	Sessions *sessions.Registry

	ownsDownloads func() bool
	pageOptions   atomic.Pointer[page.Options] // from the latest request
	addresses     policy.Addresses
	log           *actionlog.Writer
	grants        grantConnection
	tidying       sync.Mutex
}

// NewHost returns the host for a browser. It sends the browser nothing yet.
func NewHost(options HostOptions) *Host {
	h := &Host{ownsDownloads: options.OwnsDownloads, log: options.Log}
	h.Sessions = sessions.Open(sessions.Options{
		Browser: options.Browser, Dir: options.Dir, Headless: options.Headless, Remote: options.Remote, Personal: options.Personal, Viewed: options.Viewed,
		Page: func() page.Options { return *h.pageOptions.Load() },
	})
	return h
}

// Tidy closes the tabs that callers have left behind, if any are due.
func (h *Host) Tidy(ctx context.Context) error {
	h.tidying.Lock()
	defer h.tidying.Unlock()
	if !h.Sessions.NeedsTidying() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, page.DefaultTimeout)
	defer cancel()
	return h.Sessions.Tidy(ctx)
}

// Handle runs a request on the config and the browser as they are now. A step's failure is in its result.
func (h *Host) Handle(ctx context.Context, board *switchboard.Board, browser *switchboard.Browser, request Request) (answer Answer, err error) {
	options := board.Quiet().PageOptions(browser)
	options.OwnsDownloads = h.ownsDownloads
	h.pageOptions.Store(&options)
	commands := make([]*Command, len(request.Steps))
	for i, step := range request.Steps {
		if commands[i], err = decode(step, browser.Profile.Name); err != nil {
			return answer, err
		}
	}
	var connection *sessions.Connection
	if request.Agent != nil {
		connection = &sessions.Connection{Server: request.Agent.Server}
		h.addresses.Follow(request.Agent.Endpoints)
	}
	session, err := h.Sessions.Session(request.Session, connection)
	if err != nil {
		return answer, err
	}
	if request.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, request.Timeout)
		defer cancel()
	}
	for i, command := range commands {
		call := &Call{Board: board, Browser: browser, Session: session, host: h, request: &request, step: request.Steps[i]}
		if request.Agent != nil {
			call.Policy = &h.addresses
		}
		err := call.run(ctx, command)
		call.record(command, err)
		call.result.fail(err)
		answer.Results = append(answer.Results, call.result)
		if call.result.Error != nil {
			break
		}
		if call.sessionEnded {
			session, _ = h.Sessions.Session(request.Session, connection) // the name has passed its check
		}
	}
	if request.Leave {
		err = session.Leave()
	}
	return answer, err
}

// decode refuses what a newer bp has sent and this one does not know.
func decode(step Step, profile string) (*Command, error) {
	tooOld := func(lacks string) error {
		err := fmt.Errorf("nothing was done: the keeper of %q is from an older bp, which has no %s", profile, lacks)
		return fault.Advise(err, "%s replaces it, and keeps the logins", fault.Run("restart", plaintext.ShellWord(profile)))
	}
	verb := Find(step.Verb)
	if verb == nil {
		return nil, tooOld(fmt.Sprintf("command %q", step.Verb))
	}
	command := verb.Command()
	reflect.ValueOf(command.Args).Elem().SetZero() // the front end has applied the defaults
	for name, value := range step.Args {
		param, known := command.Param(name)
		if !known || param.Set(value) != nil {
			return nil, tooOld(fmt.Sprintf("such argument %q for %s", name, verb.Name))
		}
	}
	return command, nil
}

// run gives the verb its deadline and its tab.
func (c *Call) run(ctx context.Context, command *Command) error {
	if c.step.Timeout > 0 || c.request.Timeout == 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, cmp.Or(c.step.Timeout, page.DefaultTimeout))
		defer cancel()
	}
	ctx = page.WithCaller(ctx, c.Session.Name, c.allow())
	defer c.leaveTab()
	use := command.Verb.Tab
	if user, ok := command.Args.(tabUser); ok {
		use = user.tabUse()
	}
	if use != sessions.NoTab {
		if err := c.enterTab(ctx, use); err != nil {
			return err
		}
	}
	err := command.Args.Run(ctx, c)
	if c.Tab != nil { // an action has reported these itself
		for _, line := range c.Tab.TakenBack() {
			c.Reportf("%s", plaintext.Line(line))
		}
	}
	if errors.Is(err, context.Canceled) {
		return errors.New("the command was interrupted")
	}
	return cmp.Or(err, c.encodeErr)
}
