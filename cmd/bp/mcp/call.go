package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/internal/secrets"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/policy"
)

// maxTimeout is the longest that an agent may ask a call to wait.
const maxTimeout = time.Hour

// call is one use of a tool, on the config as it is now.
type call struct {
	*connection
	ctx      context.Context
	request  *sdk.CallToolRequest
	board    *switchboard.Board
	name     string // of the profile; it stays the same if a later call moves the connection
	progress *progress
	speller  fault.Speller // for the remedies in this tool's reply
	cancels  []context.CancelFunc

	replyMu sync.Mutex
	lines   []string
	images  []sdk.Content
}

func (conn *connection) answer(ctx context.Context, request *sdk.CallToolRequest, t tool) *sdk.CallToolResult {
	c := &call{connection: conn, ctx: ctx, request: request, progress: reportProgress(ctx, request), speller: spellerFor(&jsonschema.Schema{})}
	defer c.end()
	var err error
	if c.board, err = switchboard.Open(conn.Paths, c.remark); err == nil {
		c.board.WorkDir = "."
	}
	if c.name = conn.bind(c.board); err == nil {
		c.board.Program = conn.Program
		c.board.Server().Revive(ctx)
		conn.addresses.Follow(policy.Endpoints(c.board.Config))
		err = t.run(c, request.Params.Arguments)
	}
	if errors.Is(err, errNeedRoots) {
		return askForRoots()
	}
	if err != nil {
		c.remark("Error: " + secrets.Text(fault.Spell(err, c.speller)))
	}
	c.replyMu.Lock()
	defer c.replyMu.Unlock()
	heading := "[profile " + plaintext.Line(c.name) + "]"
	if c.name == "" {
		heading = "[no profile]"
	}
	result := &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{&sdk.TextContent{Text: strings.Join(append([]string{heading}, c.lines...), "\n")}}}
	result.Content = append(result.Content, c.images...)
	return result
}

func (c *call) end() {
	c.progress.stop()
	for _, cancel := range c.cancels {
		cancel()
	}
}

// show adds text to the reply as it is.
func (c *call) show(text string) {
	c.replyMu.Lock()
	defer c.replyMu.Unlock()
	if text != "" {
		c.lines = append(c.lines, text)
	}
}

func (c *call) sayf(format string, args ...any) {
	c.show(plaintext.Line(fmt.Sprintf(format, args...)))
}

// remark adds a message that may quote a page.
func (c *call) remark(message string) {
	c.show(plaintext.Block(message))
}

// limit bounds the rest of a call that is no page verb.
func (c *call) limit(mayLaunch bool) {
	usual := switchboard.DefaultTimeout
	if mayLaunch {
		usual = c.board.StartTimeout()
	}
	c.limitTo(cmp.Or(c.Timeout, usual))
}

func seconds(count float64) time.Duration {
	return time.Duration(min(count, maxTimeout.Seconds()) * float64(time.Second))
}

func (c *call) limitTo(length time.Duration) {
	ctx, cancel := context.WithTimeout(c.ctx, length)
	c.ctx, c.cancels = ctx, append(c.cancels, cancel)
}

// chosen returns the connection's profile, which is valid.
func (c *call) chosen() (*config.Profile, error) {
	if c.name == "" {
		return nil, c.noProfile()
	}
	return c.reachable(c.name)
}

// reachable returns a valid profile, unless it is the person's own browser and they have not chosen it for this server.
func (c *call) reachable(name string) (*config.Profile, error) {
	profile, err := c.board.Profile(name)
	if err == nil && profile.IsAttached() && c.Profile != name && c.board.Active() != name {
		return nil, fmt.Errorf("%q is the user's own browser, which an agent reaches only while the user has made it active, or has named it with --profile", name)
	}
	return profile, err
}

func (c *call) noProfile() error {
	names := c.board.Config.Names()
	if len(names) == 0 {
		return errors.New("there is no profile yet; browser_start or navigate makes one named default")
	}
	return fmt.Errorf("this connection has no profile; choose one with browser_profile (%s)", strings.Join(names, ", "))
}

// chosenOrFirst is chosen, except that with no profiles at all it adds the first.
func (c *call) chosenOrFirst() (*config.Profile, error) {
	if c.name != "" || len(c.board.Config.Profiles) > 0 {
		return c.chosen()
	}
	profile, err := c.board.ProfileOrFirst(c.ctx, "")
	if err != nil {
		return nil, err
	}
	c.moveTo(profile.Name)
	if c.board, err = c.board.Reload(); err == nil {
		c.addresses.Follow(policy.Endpoints(c.board.Config))
	}
	return profile, err
}

func (c *call) moveTo(name string) {
	c.name = name
	c.locked(func() { c.profile, c.disconnected = name, name == "" })
}

// connect returns the profile's running browser, and launches nothing.
func (c *call) connect() (*switchboard.Browser, error) {
	profile, err := c.chosen()
	if err != nil {
		return nil, err
	}
	// browser_status tells of settings that need a restart, so every call need not.
	return c.board.Quiet().Connect(c.ctx, profile)
}

// start returns the profile's browser, launching it if need be.
func (c *call) start(mode switchboard.Mode) (*switchboard.Browser, error) {
	profile, err := c.chosenOrFirst()
	if err != nil {
		return nil, err
	}
	return c.announceLaunch(c.board.Quiet().Start(c.ctx, profile, mode))
}

func (c *call) announceLaunch(browser *switchboard.Browser, err error) (*switchboard.Browser, error) {
	if err != nil {
		return nil, err
	}
	if browser.Launched {
		c.sayf("started the browser, %s", describeMode(browser.Instance.Headless))
	}
	return browser, nil
}

// guardNewTabs guards each background tab that the rest of the call opens. The function says why one of them was stopped.
func (c *call) guardNewTabs() (refusal func() error) {
	c.ctx, refusal = c.addresses.GuardNewTabs(c.ctx)
	return refusal
}

func describeMode(headless bool) string {
	if headless {
		return "headless"
	}
	return "with a window"
}
