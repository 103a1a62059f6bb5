package switchboard

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"time"

	"bp/devtools"
	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard/config"
	"bp/switchboard/control"
	"bp/switchboard/savedstate"
)

// KeeperLink is a profile's keeper as commands reach it, whether or not one is running.
type KeeperLink struct {
	board   *Board
	profile *config.Profile
}

// Keeper returns the link to a profile's keeper.
func (b *Board) Keeper(p *config.Profile) KeeperLink { return KeeperLink{b, p} }

func (k KeeperLink) quiet() KeeperLink { return k.board.Quiet().Keeper(k.profile) }

// Dir is where a profile's keeper is found.
func (k KeeperLink) Dir() control.Dir {
	return control.Dir(k.board.StateDir(k.profile))
}

// Ask sends one request to a running profile's keeper, and decodes its
// answer. It starts a keeper if there is none, but never a browser.
func (k KeeperLink) Ask(ctx context.Context, path string, question, answer any) error {
	if k.profile.Err != nil {
		return k.profile.Err
	}
	if file, ok := k.Dir().Read(); ok {
		if err := k.askAt(ctx, file, path, question, answer); !errors.Is(err, control.ErrAbsent) {
			return err
		}
	}
	browser, err := k.board.Quiet().Connect(ctx, k.profile) // the request brings the same remarks
	if err != nil {
		return err
	}
	return k.askAt(ctx, browser.Keeper, path, question, answer)
}

func (k KeeperLink) askAt(ctx context.Context, keeper control.File, path string, question, answer any) error {
	notices, err := keeper.Ask(ctx, path, control.Request[any]{Variables: k.profile.Variables, Question: question}, answer)
	for _, notice := range notices {
		k.board.Noticef("%s", notice)
	}
	switch {
	case isKeeperGone(err):
		return fault.NoBrowser.Errorf("profile %q: %w", k.profile.Name, err)
	case errors.Is(err, context.DeadlineExceeded):
		return fault.NoBrowser.Wrap(fault.Because(err, "profile %q did not answer in time", k.profile.Name))
	}
	return err
}

func isKeeperGone(err error) bool {
	return errors.Is(err, control.ErrAbsent) || errors.Is(err, control.ErrCutOff)
}

// ensure returns the keeper of a running browser, and starts one if need be.
func (k KeeperLink) ensure(ctx context.Context, dir control.Dir, instance launcher.Instance, pipe *launcher.Pipe) (control.File, error) {
	if k.profile.IsAttached() && instance.BrowserID == "" { // starting one would prompt the person
		if keeper, running := dir.Running(); running {
			return keeper, nil
		}
		return control.File{}, errNotAttached
	}
	return k.start(ctx, control.Spec{Profile: k.profile.Name, Dir: dir, Instance: instance, Variables: k.profile.Variables}, pipe)
}

func (k KeeperLink) start(ctx context.Context, spec control.Spec, pipe *launcher.Pipe) (control.File, error) {
	program, err := k.board.Program.Path()
	if err != nil {
		return control.File{}, fmt.Errorf("cannot start its keeper: %w", err)
	}
	spec.Paths, spec.StateKey = k.board.Config.Paths, os.Getenv(savedstate.KeyVariable)
	file, started, err := control.Ensure(ctx, program, spec, pipe)
	if started {
		k.board.Server().ReplaceIfOpen(ctx)
	}
	return file, err
}

// askAny is for a request that may be repeated. It starts the keeper, and another if that one is on its way out.
func (k KeeperLink) askAny(ctx context.Context, instance launcher.Instance, path string, question, answer any) (keeper control.File, err error) {
	if keeper, found := k.Dir().Read(); found && keeper.BrowserID == instance.BrowserID {
		if err := k.askAt(ctx, keeper, path, question, answer); !isKeeperGone(err) {
			return keeper, err
		}
	}
	for again := false; ; again = true {
		if keeper, err = k.ensure(ctx, k.Dir(), instance, nil); err != nil {
			return keeper, fault.NoBrowser.Errorf("profile %q: %w", k.profile.Name, err)
		}
		err = k.askAt(ctx, keeper, path, question, answer)
		if again || !isKeeperGone(err) {
			return keeper, err
		}
		if err := k.Dir().AwaitEnd(ctx, keeper); err != nil {
			return keeper, err
		}
	}
}

// describePatience is how long a keeper gets before a full look at the profile finds out what is wrong.
const describePatience = 250 * time.Millisecond

// kept returns a local browser that its keeper holds by a pipe and finds in order. That is the
// usual case, and takes one request. It is nil in any other, which a probe of the port explains.
func (k KeeperLink) kept(ctx context.Context) *Browser {
	keeper, found := k.Dir().Read()
	if !found || k.profile.Err != nil || k.profile.IsRemote() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, describePatience)
	defer cancel()
	var told control.Description
	notices, err := keeper.Ask(ctx, control.DescribePath, control.Request[any]{Variables: k.profile.Variables}, &told)
	instance := told.Instance
	if isLaunching := instance.Process.PID == 0; err != nil || !instance.Piped || isLaunching || instance.Closing {
		return nil
	}
	for _, notice := range notices {
		k.board.Noticef("%s", notice)
	}
	told.Version.BrowserID = instance.BrowserID
	return localFinding(k.profile, launcher.Status{State: Running, Instance: instance, Version: told.Version}).browser.keptBy(keeper)
}

// ready returns a browser that was found running as it is reached through its keeper, with its settings in force.
func (k KeeperLink) ready(ctx context.Context, found *Browser) (*Browser, error) {
	keeper, err := k.quiet().askAny(ctx, found.Instance, control.CheckPath, nil, nil)
	if err != nil {
		return nil, err
	}
	return found.keptBy(keeper), nil
}

func (b *Browser) keptBy(keeper control.File) *Browser {
	browser := *b
	browser.Keeper = keeper
	if IsRelayed(b.Profile) {
		browser.Address = relayed(devtools.Local(keeper.Port).URL())
	}
	browser.Endpoint = browser.throughKeeper(nil)
	return &browser
}

// StartForRemote starts a remote profile's keeper if it has none, whether or not the browser answers.
func (k KeeperLink) StartForRemote(ctx context.Context) error {
	_, err := k.ready(ctx, &Browser{Profile: k.profile})
	return err
}

func (b *Browser) throughKeeper(header http.Header) *devtools.Endpoint {
	// The address only names the browser in messages, and in the URLs that the keeper advertises.
	named := devtools.Local(b.Instance.Port)
	if b.Profile.IsRemote() {
		named, _ = devtools.Parse("http://" + b.Keeper.Address)
	}
	return named.Via(devtools.Route{Dial: b.Keeper.Dial, Header: header}).On(DesktopOf(b.Profile, b.Instance))
}

// ListedAs returns the same browser, with the connections made through it shown by `bp clients`.
func (b *Browser) ListedAs(kind control.Kind) *Browser {
	listed := *b
	listed.Endpoint = b.throughKeeper(http.Header{control.KindHeader: {string(kind) + " " + strconv.Itoa(os.Getpid())}})
	return &listed
}

// NeedsInterception reports whether a profile has settings that its keeper applies to each request.
func NeedsInterception(p *config.Profile) bool {
	return len(p.Headers) > 0 || p.ProxyUser != nil
}

// closeSessionTabs keeps a browser that is about to stop from restoring the sessions' tabs. A headless one restores none.
func (k KeeperLink) closeSessionTabs(ctx context.Context, instance launcher.Instance) {
	keeper, running := k.Dir().Running()
	if !running || instance.Headless || keepOf(k.profile) != config.KeepAll {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, ListTimeout)
	defer cancel()
	_ = k.quiet().askAt(ctx, keeper, control.CloseSessionTabsPath, nil, nil) // the stop matters more
}
