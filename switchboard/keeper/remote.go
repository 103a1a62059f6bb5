package keeper

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/devtools/relay"
	"bp/devtools/share"
	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/control"
)

// remote is the way to a browser that runs elsewhere. A keeper's lasts as long as the profile means that browser.
type remote struct {
	k       *Keeper
	profile *config.Profile
	// endpoint is nil behind a tunnel.
	endpoint *devtools.Endpoint
	tunnel   tunnelRunner
	dials    relay.DialLimiter
}

func newRemote(k *Keeper) *remote {
	_, p := k.settings.latest()
	return &remote{k: k, profile: p, endpoint: switchboard.ConfiguredEndpoint(p), dials: relay.NewDialLimiter()}
}

func (r *remote) close() {
	if r != nil {
		r.tunnel.close()
	}
}

// reach returns the browser's own endpoint once it has answered. A WebSocket address is not asked.
func (r *remote) reach(ctx context.Context, probe control.Probe) (endpoint *devtools.Endpoint, version devtools.Version, err error) {
	if r.profile.HasTunnel() {
		return r.reachThroughTunnel(ctx, probe)
	}
	if !r.endpoint.SocketOnly() {
		if version, err = askVersion(ctx, r.endpoint, probe.Patience); err != nil {
			return nil, version, switchboard.RemoteError(r.profile, err)
		}
	} else {
		version.WebSocketURL = r.endpoint.URL()
	}
	return r.endpoint, version, nil
}

func askVersion(ctx context.Context, endpoint *devtools.Endpoint, patience time.Duration) (devtools.Version, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return endpoint.Version(ctx)
}

func (r *remote) reachThroughTunnel(ctx context.Context, probe control.Probe) (*devtools.Endpoint, devtools.Version, error) {
	board, _ := r.k.settings.latest()
	for broken := (*tunnelRun)(nil); ; {
		run, isFresh, err := r.tunnel.open(ctx, r.k, board.Config, r.profile, probe, broken)
		if err != nil {
			return nil, devtools.Version{}, err
		}
		version, err := askVersion(ctx, run.endpoint, probe.Patience)
		switch {
		case err == nil:
			return run.endpoint, version, nil
		case ctx.Err() != nil, errors.Is(err, context.DeadlineExceeded), errors.Is(err, devtools.ErrApprovalMode): // others may be at work in a slow tunnel, so it stays
			return nil, version, switchboard.RemoteError(r.profile, err)
		case isFresh || broken != nil:
			return nil, version, r.k.errorf("is unreachable: its tunnel is open, but no browser answers at the other end; " +
				"bp never launches a remote browser, so start it there with --remote-debugging-port")
		}
		broken = run // kubectl, for one, lives on after its pod has gone
	}
}

// probe answers a command that asks whether the browser is there.
func (r *remote) probe(ctx context.Context, asked request) (any, error) {
	var probe control.Probe
	if err := json.Unmarshal(asked.question, &probe); err != nil || r == nil {
		return nil, errors.Join(errors.New("only a remote browser's keeper can be asked to probe it"), err)
	}
	_, version, err := r.reach(ctx, probe)
	version.WebSocketURL = "" // it is the tunnel's, and of no use to the caller
	return control.Probed{Version: version, BrowserID: version.BrowserID, InApprovalMode: errors.Is(err, devtools.ErrApprovalMode), Error: fault.ToWire(err)}, nil
}

// dial makes the one connection that bp's own commands share.
func (r *remote) dial(ctx context.Context) (*share.Browser, error) {
	endpoint, version, err := r.reach(ctx, control.Probe{Patience: launcher.ProbeTimeout})
	if err != nil {
		return nil, err
	}
	wire, err := endpoint.OpenURL(ctx, version.WebSocketURL)
	if err != nil {
		return nil, switchboard.RemoteError(r.profile, err)
	}
	greeting, cancel := context.WithTimeout(ctx, devtools.StepTimeout)
	defer cancel()
	shared, err := share.New(greeting, wire, share.Options{ID: "shared", Protocol: func(context.Context) ([]byte, error) {
		return nil, errors.New("a WebSocket address has no /json/protocol")
	}})
	if err != nil {
		return nil, switchboard.RemoteError(r.profile, err)
	}
	return shared, nil
}

// answersLookups reports whether the browser's own /json/list describes the browser of the
// one connection. It knows the order of use better, and needs no connection. A hosted service may start a browser for each connection.
func (r *remote) answersLookups() bool {
	return r != nil && (r.profile.URL == nil || !r.profile.IsSocketOnly() && r.k.shared.open() == nil)
}

func (r *remote) forward(ctx context.Context, host, method string, d relay.Destination, query string) devtools.Reply {
	answered, err := r.dials.Wait(ctx)
	var reply devtools.Reply
	if err == nil {
		defer answered()
		var endpoint *devtools.Endpoint
		if endpoint, _, err = r.reach(ctx, control.Probe{Patience: launcher.ProbeTimeout}); err == nil {
			reply, err = relay.Forward(ctx, endpoint, host, method, d.Path, query)
		}
	}
	if err != nil {
		return devtools.Refusal(http.StatusServiceUnavailable, err.Error())
	}
	return reply
}

// serve gives another tool a connection of its own, as it would get from the browser's address.
func (r *remote) serve(w http.ResponseWriter, request *http.Request, d relay.Destination, c *client) error {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(request.Context()))
	defer cancel(nil)
	defer context.AfterFunc(r.k.life, func() { cancel(errors.New("bp has let go of this browser")) })()
	if !d.IsLookup() {
		if err := r.k.ensureInterception(ctx); err != nil {
			return err
		}
	}
	if !relay.IsUpgrade(request) {
		r.forward(ctx, request.Host, request.Method, d, request.URL.RawQuery).Write(w)
		return nil
	}
	answered, err := r.dials.Wait(ctx)
	if err != nil {
		return err
	}
	defer answered()
	endpoint, version, err := r.reach(ctx, control.Probe{Patience: launcher.ProbeTimeout})
	if err != nil {
		return err
	}
	address := version.WebSocketURL
	if !d.IsBrowser() {
		if address = endpoint.SocketURL(d.Path); endpoint.SocketOnly() {
			return devtools.ErrNoTarget
		}
	}
	remove := r.k.clients.add(c)
	farewell, err := relay.Splice(ctx, w, request, endpoint, address, d, answered)
	if remove(); err == nil {
		farewell()
	}
	return err
}
