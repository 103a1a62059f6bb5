package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"bp/devtools"
	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/policy"
	"bp/switchboard/sessions"
)

// answerGrace is the time that the keeper gets after a deadline, to tidy up and say what it was waiting for.
const answerGrace = 10 * time.Second

// Client runs commands for a front end. Whatever touches the caller's files or streams happens here.
type Client struct {
	Board *switchboard.Board
	// Profile returns the caller's profile. With mayAdd, it adds a first one if there is none.
	Profile func(ctx context.Context, mayAdd bool) (*config.Profile, error)
	// Start launches the profile's browser, or finds it running.
	Start   func(ctx context.Context, profile *config.Profile) (*switchboard.Browser, error)
	Session string
	// Timeout limits a whole run. Without it, each command has the usual deadline, and a launch its own on top.
	Timeout time.Duration
	// JSON asks for each result as data, not as text.
	JSON bool
	// Quiet is --quiet for every command.
	Quiet bool

	// Agent and Policy are set if the caller is an agent that is connected by MCP.
	Agent  *Agent
	Policy *policy.Addresses
	// Confined says that the caller may know of no other profile.
	Confined bool
	// Path makes the path of one of the caller's files absolute, or refuses it.
	Path func(given string) (string, error)
	// Stdin and Stdout are nil where "-" cannot stand for them.
	Stdin  io.Reader
	Stdout io.Writer
	// Terminal says that a person reads the output.
	Terminal bool
	// Confirm asks the caller whether to do something that cannot be undone. Only private verbs use it.
	Confirm func(deed string) error
	// AskPassword is set if a person would type standard input, and keeps that from being shown.
	AskPassword func() (string, error)

	profile *config.Profile
	started bool
}

// Run checks and runs one command. A result comes with an error too, if the command was begun.
func (c *Client) Run(ctx context.Context, command *Command) (*Result, error) {
	if err := c.check(command); err != nil {
		return nil, err
	}
	results, err := c.runChecked(ctx, []*Command{command})
	if len(results) == 0 {
		return nil, err
	}
	return &results[0], err
}

// Reached returns the profile that the commands went to, or nil.
func (c *Client) Reached() *config.Profile { return c.profile }

// Leave ends the session in a profile. Its tabs stay open for a while, for a person to look at.
func (c *Client) Leave(ctx context.Context, profile *config.Profile) error {
	if _, running := c.Board.Keeper(profile).Dir().Running(); !running {
		return nil // the next keeper finds that the caller's process has gone
	}
	_, err := c.ask(ctx, profile, Request{Leave: true})
	return err
}

// check does all that can be done before a browser is reached. It may wait for standard input.
func (c *Client) check(command *Command) error {
	if err := sessions.CheckName(c.Session); err != nil {
		return err
	}
	if reveal, ok := command.Param("reveal"); c.Agent != nil && (command.Verb.Private || ok && !reveal.Value.IsZero()) {
		return fault.Usage.Errorf("this %s command can show or change logins, so it is not offered to agents", command.Verb.Name)
	}
	if quiet, ok := command.Param("quiet"); ok && c.Quiet {
		quiet.Value.SetBool(true)
	}
	for _, param := range command.params {
		for _, text := range param.texts() {
			if err := c.resolve(param, text); err != nil {
				return err
			}
		}
	}
	if checker, ok := command.Args.(Checker); ok {
		return checker.Check(c)
	}
	return nil
}

// resolve applies a parameter's tags to one of its values.
func (c *Client) resolve(param Param, text *string) (err error) {
	values := strings.Fields(param.Tag.Get("enum"))
	switch {
	case *text == "":
	case param.Tag.Get("path") != "":
		*text, err = c.resolvePath(*text)
		return err
	case len(values) > 0 && !slices.Contains(values, *text):
		return fault.Usage.Errorf("%s must be one of: %s", param.label(), strings.Join(values, ", "))
	case *text == "-" && param.Tag.Get("stdin") != "" && c.Agent == nil:
		*text, err = c.ReadStdin()
	}
	if err == nil && !utf8.ValidString(*text) {
		return fault.Usage.Errorf("%s is not UTF-8 text; convert it first, as with iconv", param.label())
	}
	return err
}

// ReadStdin returns the caller's standard input, without the line break that ends it. It can be read once.
func (c *Client) ReadStdin() (string, error) {
	if c.Stdin == nil {
		return "", fault.Usage.Errorf("standard input is not available here, or has been read already")
	}
	data, err := io.ReadAll(io.LimitReader(c.Stdin, page.MaxValueBytes+1))
	c.Stdin = nil
	if len(data) > page.MaxValueBytes {
		return "", fault.Usage.Errorf("standard input is over the limit of %d MB", page.MaxValueBytes>>20)
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r"), err
}

// Address completes a URL as the caller typed it, and vets an agent's. Anyone else may give the path of a file.
func (c *Client) Address(typed string) (string, error) {
	if c.Policy != nil {
		return c.Policy.VetTyped(typed)
	}
	if path, err := c.Path(typed); err == nil && namesFile(typed, path) {
		return fileURL(path), nil
	}
	return devtools.NormalizeURL(typed)
}

// mayKnow keeps the data folders that the user has opened by path from an agent that is not in one.
func (c *Client) mayKnow(profile string) bool { return c.Agent == nil || !config.IsPath(profile) }

// runChecked returns a result for each command that was begun, and the error that ended the run.
func (c *Client) runChecked(ctx context.Context, commands []*Command) (results []Result, err error) {
	var deadline time.Time
	// An agent's own timeout for a call outranks the server's.
	if limit := c.Timeout; limit > 0 || len(commands) == 1 && commands[0].Timeout > 0 {
		if len(commands) == 1 {
			limit, commands[0].Timeout = cmp.Or(commands[0].Timeout, limit), 0
		}
		deadline = time.Now().Add(limit)
	}
	lastReporter := -1
	for i, command := range commands {
		if _, reports := command.Args.(interface{ reportsChanges() }); reports {
			lastReporter = i
		}
	}
	for len(results) < len(commands) {
		more, err := c.runSome(ctx, commands[len(results):], deadline, lastReporter-len(results))
		if results = append(results, more...); err != nil {
			return results, err
		}
	}
	return results, nil
}

// needsFrontEnd reports whether the front end has work to do between two commands, so that they cannot share a request.
func needsFrontEnd(before, after *Command) bool {
	_, finishes := before.Args.(Finisher)
	_, prepares := after.Args.(Preparer)
	return finishes || prepares || isEverywhere(after)
}

// runSome runs the first commands, as many as fit in one request.
func (c *Client) runSome(ctx context.Context, commands []*Command, deadline time.Time, lastReporter int) ([]Result, error) {
	count := 1
	for count < len(commands) && !needsFrontEnd(commands[count-1], commands[count]) {
		count++
	}
	commands = commands[:count]
	if isEverywhere(commands[0]) {
		return c.finish(commands[0], []Result{c.tabsEverywhere(ctx, commands[0])})
	}
	request, err := c.reach(ctx, commands[0], deadline)
	if err != nil {
		return nil, err
	}
	for i, command := range commands {
		step, err := c.stepOf(command)
		if err != nil {
			return nil, err
		}
		step.ChangesLater = i < lastReporter
		request.Steps = append(request.Steps, step)
	}
	if !deadline.IsZero() {
		request.Timeout = max(time.Until(deadline), time.Millisecond)
	}
	results, err := c.ask(ctx, c.profile, request)
	if err != nil {
		return nil, err
	}
	return c.finish(commands[len(results)-1], results)
}

// reach finds the profile, prepares the first command of a request, and launches the browser if that command may.
func (c *Client) reach(ctx context.Context, first *Command, deadline time.Time) (request Request, err error) {
	if deadline.IsZero() {
		deadline = time.Now().Add(c.Board.StartTimeout())
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	if c.profile == nil { // a batch stays in its profile, whoever switches meanwhile
		if c.profile, err = c.Profile(ctx, first.Verb.Launches); err != nil {
			return request, err
		}
	}
	if preparer, ok := first.Args.(Preparer); ok {
		if err := preparer.Prepare(c); err != nil {
			return request, err
		}
	}
	if first.Verb.Launches {
		browser, err := c.Start(ctx, c.profile)
		if err != nil {
			return request, err
		}
		c.profile, c.started, request.Launched = browser.Profile, true, browser.Launched
	}
	return request, nil
}

func (c *Client) stepOf(command *Command) (Step, error) {
	args, err := encodeParams(command.params)
	_, finishes := command.Args.(Finisher)
	return Step{Verb: command.Verb.Name, Args: args, Tab: command.Tab, Timeout: command.Timeout, WantsData: c.JSON || finishes, WantsText: !c.JSON}, err
}

// ask sends a request to the profile's keeper, which keeps its deadlines. The one here is for a keeper that hangs.
func (c *Client) ask(ctx context.Context, profile *config.Profile, request Request) ([]Result, error) {
	limit := request.Timeout
	for _, step := range request.Steps {
		if request.Timeout == 0 {
			limit += cmp.Or(step.Timeout, page.DefaultTimeout)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, limit+answerGrace)
	defer cancel()
	request.Session, request.Agent = c.Session, c.Agent
	var answer Answer
	path := RunPath
	if !slices.ContainsFunc(request.Steps, func(step Step) bool { return step.Verb != "tabs" }) {
		path = LookPath
	}
	board := c.Board
	if c.started { // the start has made the same remarks
		board = board.Quiet()
	}
	if err := board.Keeper(profile).Ask(ctx, path, request, &answer); err != nil {
		return nil, cmp.Or(interruption(ctx), err)
	}
	if count := len(answer.Results); count > len(request.Steps) || count == 0 && len(request.Steps) > 0 {
		return nil, fmt.Errorf("the keeper of %q answered %d commands with %d results", profile.Name, len(request.Steps), count)
	}
	return answer.Results, nil
}

func interruption(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return nil
}

// finish completes the last of the results, which is that of the command.
func (c *Client) finish(command *Command, results []Result) ([]Result, error) {
	last := &results[len(results)-1]
	if finisher, ok := command.Args.(Finisher); ok && last.Error == nil {
		last.fail(finisher.Finish(c, last))
	}
	return results, last.Err()
}
