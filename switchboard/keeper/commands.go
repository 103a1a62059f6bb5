package keeper

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard"
	"bp/switchboard/control"
	"bp/switchboard/verbs"
)

// maxRequestBytes is above the largest value or upload that a command sends.
const maxRequestBytes = 512 << 20

// request is one request from a command.
type request struct {
	question json.RawMessage
	// board passes its notices to the command.
	board *switchboard.Board
	// browser is known to be the profile's still. Its Endpoint is the one connection, and stays good for the keeper's life.
	browser *switchboard.Browser
}

// handler answers a request. An answer that comes with an error is delivered too.
type handler func(ctx context.Context, r request) (answer any, err error)

// handlerFor is the list of requests that use the browser.
func (k *Keeper) handlerFor(path string) handler {
	switch path {
	case control.CheckPath:
		return func(context.Context, request) (any, error) { return nil, nil }
	case control.DescribePath:
		return describe
	case control.ProbePath:
		return k.remote.probe
	case verbs.RunPath, verbs.LookPath:
		return k.runVerbs
	case control.CloseSessionTabsPath:
		return k.closeSessionTabs
	case control.RestoreViewportPath:
		return k.restoreViewport
	}
	return nil
}

func describe(ctx context.Context, r request) (any, error) {
	version, err := r.browser.Version(ctx)
	return control.Description{Instance: r.browser.Instance, Version: version}, err
}

// serveCommand answers on the private channel, where the caller has proved itself.
func (k *Keeper) serveCommand(w http.ResponseWriter, r *http.Request) {
	if !strings.HasPrefix(r.URL.Path, "/bp/") {
		k.serveOwnClient(w, r)
		return
	}
	defer k.activity.hold()()
	response := k.respond(w, r)
	body, err := json.Append(nil, response, json.TrustRawMessage)
	if err != nil {
		body, _ = json.Marshal(control.Response{Error: fault.ToWire(err)})
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body)
	_ = http.NewResponseController(w).Flush() // before the keeper may exit
}

func (k *Keeper) respond(w http.ResponseWriter, r *http.Request) (response control.Response) {
	var body bytes.Buffer
	var asked control.Request[json.RawMessage]
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err == nil {
		_, err = json.Parse(body.Bytes(), &asked, json.DontCopyRawMessage)
	}
	switch {
	case err != nil:
		return control.Response{Error: fault.ToWire(fmt.Errorf("the keeper cannot read the request: %w", err))}
	case control.IsEndRequest(r.URL.Path):
		k.end(errAskedToEnd)
		return response
	case r.URL.Path == control.ClientsPath:
		return control.Response{Answer: k.listClients()}
	}
	var mu sync.Mutex
	var notices []string
	response.Answer, err = k.run(r.Context(), r.URL.Path, asked, func(notice string) {
		mu.Lock()
		defer mu.Unlock()
		notices = append(notices, notice)
	})
	mu.Lock()
	defer mu.Unlock()
	response.Notices, response.Error, response.Ending = notices, fault.ToWire(err), errors.Is(err, errEnding)
	return response
}

func onlyLooks(path string) bool {
	return path == control.ProbePath || path == control.CheckPath || path == control.DescribePath || path == verbs.LookPath
}

var errEnding = errors.New("the keeper is ending")

func (k *Keeper) run(ctx context.Context, path string, asked control.Request[json.RawMessage], notify func(string)) (any, error) {
	handle := k.handlerFor(path)
	if handle == nil {
		return nil, fault.Advise(fault.Failed.Errorf("profile %q is kept by an older bp, which cannot do this", k.name), "run %s", fault.Run("restart", k.name))
	}
	// First, since a profile that has come to mean another browser may also have other variables.
	if k.settings.latest(); !k.isLocal() && k.settings.gone() {
		k.end(errUnwanted)
	}
	if k.life.Err() != nil {
		return nil, errEnding
	}
	if err := k.settings.accept(asked.Variables); err != nil {
		return nil, err
	}
	if !onlyLooks(path) {
		defer k.activity.use()()
	}
	board, browser, err := k.check(ctx, notify)
	if err == nil && path != control.CloseSessionTabsPath {
		err = k.checkAllow(browser.Profile)
	}
	if err == nil && path != control.ProbePath {
		err = k.ensureInterception(ctx)
	}
	if err != nil {
		return nil, err
	}
	return handle(ctx, request{question: asked.Question, board: board, browser: browser})
}

// check makes sure that the browser is still the one that the profile means.
func (k *Keeper) check(ctx context.Context, notify func(string)) (*switchboard.Board, *switchboard.Browser, error) {
	board, p := k.settings.latest()
	board = board.NotifyingTo(notify)
	browser := &switchboard.Browser{Endpoint: k.address().ServedBy(ownPort{k}), Profile: p}
	if k.settings.gone() {
		return nil, nil, fault.Advise(k.errorf("no longer means the browser that is running under that name"), "run %s", fault.Run("stop", k.name))
	} else if p.Err != nil {
		return nil, nil, p.Err
	}
	if k.isLocal() {
		status := board.Local(p).Recheck(ctx, browser.Endpoint, k.instance(board, p))
		if status.State != launcher.Running {
			return nil, nil, status.Err
		}
		browser.Instance = status.Instance
		browser.Address = switchboard.Address{URL: browser.URL(), Socket: browser.SocketURL("/devtools/browser/" + k.started.BrowserID)}
		browser.Info = devtools.Version{BrowserID: k.started.BrowserID}
		board.NoteChanges(p, switchboard.ChangedMembers(p, status))
		board.NoteOpenPort(p, status.Instance)
	}
	if k.everyday != nil {
		return board, browser, k.checkChromeProfile(ctx)
	}
	return board, browser, nil
}
