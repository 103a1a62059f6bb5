package keeper

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"bp/devtools"
	"bp/devtools/relay"
	"bp/devtools/share"
	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard"
)

// connection is the one connection to the browser, and what lasts as long as it does.
type connection struct {
	*share.Browser
	// endpoint reaches the browser from inside the keeper.
	endpoint *devtools.Endpoint
	// life ends with the connection.
	life context.Context

	interception interception
	flusher      *cookieFlusher // nil for a remote browser
}

// sharedConnection holds the connection. A local browser's is made at the start; a remote one's on first use, and again after a loss.
type sharedConnection struct {
	current atomic.Pointer[connection]
	dialing singleflight.Group
}

// open returns the connection if one stands.
func (s *sharedConnection) open() *connection {
	conn := s.current.Load()
	if conn == nil {
		return nil
	}
	select {
	case <-conn.Done():
		return nil
	default:
		return conn
	}
}

func (s *sharedConnection) close() {
	if conn := s.open(); conn != nil {
		conn.Close()
	}
}

// connect returns the connection, with the profile's settings in force. Callers that come together share one attempt.
func (k *Keeper) connect(ctx context.Context) (*connection, error) {
	if conn := k.shared.open(); conn != nil {
		return conn, nil
	}
	select {
	case dialed := <-k.shared.dialing.DoChan("", k.dial):
		conn, _ := dialed.Val.(*connection)
		return conn, dialed.Err
	case <-ctx.Done():
		return nil, k.errorf("%w", fault.Because(ctx.Err(), "has not answered its keeper yet"))
	}
}

func (k *Keeper) dial() (any, error) {
	if conn := k.shared.open(); conn != nil {
		return conn, nil
	}
	if k.life.Err() != nil || k.remote == nil && k.shared.current.Load() != nil {
		return nil, k.errorf("is stopping")
	}
	dial := k.dialLocal
	if k.remote != nil {
		dial = k.remote.dial
	} else if k.everyday != nil {
		dial = k.everyday.dial
	}
	shared, err := dial(k.life)
	if err != nil {
		if k.remote == nil {
			k.end(err) // so that nobody makes it ask again
		}
		return nil, err
	}
	life, cancel := context.WithCancel(k.life)
	conn := &connection{Browser: shared, endpoint: k.address().ServedBy(share.Port{Browser: shared}), life: life}
	go func() {
		<-shared.Done()
		cancel()
		if k.remote == nil {
			k.end(errBrowserEnded)
		}
	}()
	if err := k.startServices(conn); err != nil {
		shared.Close()
		return nil, err
	}
	k.shared.current.Store(conn)
	return conn, nil
}

// startServices begins what must be in force before any client uses a new connection.
func (k *Keeper) startServices(conn *connection) (err error) {
	if k.isLocal() {
		if conn.flusher, err = startCookieFlusher(k, conn); err != nil {
			return err
		}
	}
	if k.everyday != nil {
		if k.everyday.chromeProfile, err = launcher.DefaultContext(conn.life, conn.endpoint); err != nil {
			return err
		}
	}
	if k.started.Piped && !k.started.Headless {
		go finishQuitting(conn)
	}
	if err := k.guardPages(conn); err != nil {
		return err
	}
	return k.applyInterception(conn.life, conn)
}

// dialLocal waits for as long as the browser takes. Whoever launched it decides when to give up.
func (k *Keeper) dialLocal(ctx context.Context) (*share.Browser, error) {
	instance := k.started
	options := share.Options{ID: instance.BrowserID, Protocol: k.localProtocol}
	if !instance.Piped {
		wire, err := instance.OpenSocket(ctx)
		if err != nil {
			return nil, err
		}
		return share.New(ctx, wire, options)
	}
	wire, err := instance.OpenPipe(k.handles)
	if err != nil {
		return nil, fmt.Errorf("its keeper cannot reach it: %w", err)
	}
	options.Leftover = instance.SharedSession()
	shared, err := share.New(ctx, wire, options)
	if err != nil {
		return nil, err
	}
	if err := instance.NoteSharedSession(shared.Session); err != nil {
		k.log.Printf("If this keeper is killed, the next cannot clear what its clients left: %v", err)
	}
	return shared, nil
}

func (k *Keeper) localProtocol(ctx context.Context) ([]byte, error) {
	if !k.started.Piped {
		reply, err := devtools.Local(k.started.Port).Request(ctx, http.MethodGet, "/json/protocol", "")
		return reply.Body, err
	}
	conn, err := k.connect(ctx)
	if err != nil {
		return nil, err
	}
	board, p := k.settings.latest()
	return board.Local(p).Protocol(ctx, conn.Version.Product)
}

// address names the browser in messages and advertised URLs.
func (k *Keeper) address() *devtools.Endpoint {
	_, p := k.settings.latest()
	port := k.started.Port
	if !k.isLocal() {
		port = k.port
	}
	return devtools.Local(port).On(switchboard.DesktopOf(p, k.started))
}

// ownPort is the browser as bp's commands and verbs see it: always over the one connection, which it makes when it is needed.
type ownPort struct{ k *Keeper }

func (o ownPort) Open(ctx context.Context, targetID string) (devtools.Wire, error) {
	conn, err := o.k.connect(ctx)
	if err != nil {
		return nil, err
	}
	return share.Port{Browser: conn.Browser}.Open(ctx, targetID)
}

func (o ownPort) Request(ctx context.Context, host, method, path, query string) devtools.Reply {
	if (path == "/json/list" || path == "/json/protocol") && o.k.remote.answersLookups() {
		return o.k.remote.forward(ctx, host, method, relay.Destination{Path: path}, query)
	}
	conn, err := o.k.connect(ctx)
	if err == nil && path == "/json/list" && o.k.isLocal() && !o.k.started.Piped {
		// A browser's own port knows the order of use from before its keeper came.
		var reply devtools.Reply
		if reply, err = relay.Forward(ctx, devtools.Local(o.k.started.Port), host, method, path, query); err == nil {
			return reply
		}
	}
	if err != nil {
		return devtools.Refusal(http.StatusServiceUnavailable, err.Error())
	}
	return share.Port{Browser: conn.Browser}.Request(ctx, host, method, path, query)
}
