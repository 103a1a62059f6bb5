package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/switchboard"
	"bp/switchboard/policy"
	"bp/switchboard/sessions"
)

// tidyInterval is how often the host looks for tabs that were left behind.
const tidyInterval = time.Minute

// Host runs verbs in one browser, and keeps its sessions. It is safe for concurrent use.
type Host struct {
	Sessions *sessions.Registry

	board     *switchboard.Board
	browser   *switchboard.Browser
	addresses policy.Addresses
	tidying   sync.Mutex
	stop      context.CancelFunc
}

// NewHost returns the host for a browser. viewed reports whether a live view shows a tab, and may be nil.
func NewHost(board *switchboard.Board, browser *switchboard.Browser, viewed func(tab string) bool) *Host {
	ctx, stop := context.WithCancel(context.Background())
	h := &Host{board: board, browser: browser, stop: stop}
	h.Sessions = sessions.Open(sessions.Options{
		Browser: browser.Endpoint, Dir: board.SessionsDir(browser.Profile), Page: board.PageOptions(browser),
		Headless: browser.IsHeadless(), Viewed: viewed,
	})
	go h.tidyUntil(ctx)
	return h
}

// Close leaves the browser and its tabs as they are.
func (h *Host) Close() {
	h.stop()
	h.Sessions.Close()
}

func (h *Host) tidyUntil(ctx context.Context) {
	ticker := time.NewTicker(tidyInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			h.tidy(ctx)
		case <-ctx.Done():
			return
		}
	}
}

func (h *Host) tidy(ctx context.Context) {
	h.tidying.Lock()
	defer h.tidying.Unlock()
	if h.Sessions.NeedsTidying() {
		ctx, cancel := context.WithTimeout(ctx, page.DefaultTimeout)
		defer cancel()
		_ = h.Sessions.Tidy(ctx) // what is left is due again in a minute
	}
}

// Handle runs a request. It returns an error only if it has run no step.
func (h *Host) Handle(ctx context.Context, request Request) (answer Answer, err error) {
	commands := make([]*Command, len(request.Steps))
	for i, step := range request.Steps {
		if commands[i], err = h.decode(step); err != nil {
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
		call := &Call{Browser: h.browser, Session: session, host: h, request: &request, step: request.Steps[i]}
		if request.Agent != nil {
			call.Policy = &h.addresses
		}
		err := call.run(ctx, command)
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
		h.tidy(context.WithoutCancel(ctx))
	}
	return answer, err
}

// decode refuses what a newer bp has sent and this one does not know.
func (h *Host) decode(step Step) (*Command, error) {
	tooOld := func(lacks string) error {
		err := fmt.Errorf("nothing was done: the keeper of %q is from an older bp, which has no %s", h.browser.Profile.Name, lacks)
		return fault.Advise(err, "%s replaces it, and keeps the logins", fault.Run("restart", plaintext.ShellWord(h.browser.Profile.Name)))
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
	if errors.Is(err, context.Canceled) {
		return errors.New("the command was interrupted")
	}
	return cmp.Or(err, c.encodeErr)
}
