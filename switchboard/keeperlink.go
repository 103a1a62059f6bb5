package switchboard

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"

	"bp/devtools"
	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard/config"
	"bp/switchboard/control"
	"bp/switchboard/savedstate"
)

// KeeperDir is where a profile's keeper is found.
func (b *Board) KeeperDir(p *config.Profile) control.Dir {
	return control.Dir(b.StateDir(p))
}

// AskKeeper sends one request to a running profile's keeper, and decodes its
// answer. It starts a keeper if there is none, but never a browser.
func (b *Board) AskKeeper(ctx context.Context, p *config.Profile, path string, question, answer any) error {
	if p.Err != nil {
		return p.Err
	}
	if file, ok := b.KeeperDir(p).Read(); ok {
		if err := b.ask(ctx, file, p, path, question, answer); !errors.Is(err, control.ErrAbsent) {
			return err
		}
	}
	browser, err := b.Quiet().Connect(ctx, p) // the request brings the same remarks
	if err != nil {
		return err
	}
	return b.ask(ctx, browser.Keeper, p, path, question, answer)
}

func (b *Board) ask(ctx context.Context, keeper control.File, p *config.Profile, path string, question, answer any) error {
	notices, err := keeper.Ask(ctx, path, control.Request[any]{Variables: p.Variables, Question: question}, answer)
	for _, notice := range notices {
		b.Noticef("%s", notice)
	}
	switch {
	case errors.Is(err, control.ErrAbsent), errors.Is(err, control.ErrCutOff):
		return fault.NoBrowser.Errorf("profile %q: %w", p.Name, err)
	case errors.Is(err, context.DeadlineExceeded):
		return fault.NoBrowser.Errorf("profile %q did not answer in time: %w", p.Name, err)
	}
	return err
}

// ensureKeeper returns the keeper of a running browser, and starts one if need be.
func (b *Board) ensureKeeper(ctx context.Context, p *config.Profile, stateDir string, instance launcher.Instance, pipe *launcher.Pipe) (control.File, error) {
	if p.IsAttached() && instance.BrowserID == "" { // starting one would prompt the person
		if keeper, running := control.Dir(stateDir).Running(); running {
			return keeper, nil
		}
		return control.File{}, errNotAttached
	}
	return b.startKeeper(ctx, control.Spec{Profile: p.Name, Dir: control.Dir(stateDir), Instance: instance, Variables: p.Variables}, pipe)
}

func (b *Board) startKeeper(ctx context.Context, spec control.Spec, pipe *launcher.Pipe) (control.File, error) {
	program, err := b.Program.Path()
	if err != nil {
		return control.File{}, fmt.Errorf("cannot start its keeper: %w", err)
	}
	spec.Paths, spec.StateKey = b.Config.Paths, os.Getenv(savedstate.KeyVariable)
	file, started, err := control.Ensure(ctx, program, spec, pipe)
	if started {
		b.replaceOldServer(ctx)
	}
	return file, err
}

// askAnyKeeper is for a request that may be repeated. It starts the keeper, and another if that one is on its way out.
func (b *Board) askAnyKeeper(ctx context.Context, p *config.Profile, instance launcher.Instance, path string, question, answer any) (keeper control.File, err error) {
	for again := false; ; again = true {
		if keeper, err = b.ensureKeeper(ctx, p, b.StateDir(p), instance, nil); err != nil {
			return keeper, fault.NoBrowser.Errorf("profile %q: %w", p.Name, err)
		}
		err = b.ask(ctx, keeper, p, path, question, answer)
		if again || !errors.Is(err, control.ErrAbsent) && !errors.Is(err, control.ErrCutOff) {
			return keeper, err
		}
		if err := b.KeeperDir(p).AwaitEnd(ctx, keeper); err != nil {
			return keeper, err
		}
	}
}

// ready returns a browser that was found running as it is reached through its keeper, with its settings in force.
func (b *Board) ready(ctx context.Context, found *Browser) (*Browser, error) {
	keeper, err := b.Quiet().askAnyKeeper(ctx, found.Profile, found.Instance, control.CheckPath, nil, nil)
	if err != nil {
		return nil, err
	}
	browser := *found
	browser.Keeper = keeper
	if IsRelayed(found.Profile) {
		browser.Address = relayed(devtools.Local(keeper.Port).URL())
	}
	browser.Endpoint = browser.throughKeeper(nil)
	return &browser, nil
}

// StartRemoteKeeper starts a remote profile's keeper if it has none, whether or not the browser answers.
func (b *Board) StartRemoteKeeper(ctx context.Context, p *config.Profile) error {
	_, err := b.ready(ctx, &Browser{Profile: p})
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
