package serve

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"bp/devtools"
	"bp/devtools/relay"
	"bp/internal/peer"
	"bp/switchboard"
	"bp/switchboard/access"
	"bp/switchboard/config"
)

func (s *Server) route(w http.ResponseWriter, r *http.Request) {
	d, known := relay.ParseDestination(r.URL.Path)
	switch {
	case relay.IsFromPage(r):
		devtools.Refusal(http.StatusForbidden, "The switchboard answers no web page, and only on a loopback address.").Write(w)
	case strings.HasPrefix(r.URL.Path, "/bp/"):
		s.control(w, r)
	case !known:
		devtools.Refusal(http.StatusNotFound, "The switchboard serves /json/..., /devtools/... and /cdp, at its root and under /p/NAME.").Write(w)
	case d.IsBrowser() && !relay.IsUpgrade(r):
		devtools.Refusal(http.StatusUpgradeRequired, "This is bp's switchboard. Open a WebSocket here, or ask for "+d.Prefix()+"/json/version.").Write(w)
	default:
		s.relay(w, r, d)
	}
}

// forbiddenError is why a user of the machine is not let in.
type forbiddenError struct{ error }

func (s *Server) relay(w http.ResponseWriter, r *http.Request, d relay.Destination) {
	var reply devtools.Reply
	var farewell func()
	attempt := func() error {
		return s.withKeeper(r, d.Pin, func(ctx context.Context, keeper *devtools.Endpoint) (err error) {
			if !relay.IsUpgrade(r) {
				reply, err = relay.Forward(ctx, keeper, r.Host+d.Prefix(), r.Method, d.Path, r.URL.RawQuery)
				return err
			}
			path := d.Path
			if d.IsBrowser() { // with no id, so that a URL which a tool has remembered outlives a switch or a restart
				path = "/cdp"
			}
			farewell, err = relay.Splice(ctx, w, r, keeper, keeper.SocketURL(path), d, func() {})
			return err
		})
	}
	err := attempt()
	// A switch that overtakes a request that changes nothing need not fail it.
	for range 10 {
		if _, wasClosed := errors.AsType[closedError](err); !wasClosed || !relay.IsUpgrade(r) && !d.IsLookup() {
			break
		}
		err = attempt()
	}
	_, forbidden := errors.AsType[forbiddenError](err)
	switch {
	case forbidden:
		devtools.Refusal(http.StatusForbidden, err.Error()).Write(w)
	case errors.Is(err, devtools.ErrNoTarget):
		devtools.Refusal(http.StatusNotFound, "No such target id in this browser; list its tabs again.").Write(w)
	case err != nil:
		devtools.Refusal(http.StatusServiceUnavailable, err.Error()).Write(w)
	case farewell != nil:
		farewell()
	default:
		reply.Write(w)
	}
}

// withKeeper runs use on the keeper of the profile that a request is for. ctx ends when the switchboard closes the connection.
func (s *Server) withKeeper(r *http.Request, pin string, use func(ctx context.Context, keeper *devtools.Endpoint) error) error {
	// Nothing else ends it, so that the client is told why even when the switchboard stops.
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(r.Context()))
	defer cancel(nil)
	c := &connection{follows: pin == "", isSocket: relay.IsUpgrade(r), cancel: cancel, done: make(chan struct{})}
	var board *switchboard.Board
	var profile *config.Profile
	var who peer.Peer
	err := s.connections.add(c, func() (_ *config.Profile, err error) {
		board, profile, err = s.choose(pin)
		var refusal error // outranks any other error, which could tell a stranger of the profiles
		if who, refusal = access.Admit(r, profile); refusal != nil {
			return nil, forbiddenError{refusal}
		}
		return profile, err
	})
	if err != nil {
		return err
	}
	defer s.connections.remove(c)
	keeper, err := s.keeperOf(ctx, board.Quiet(), profile, who)
	if err == nil {
		err = use(ctx, keeper)
	}
	if closed, wasClosed := errors.AsType[closedError](context.Cause(ctx)); wasClosed && err != nil {
		return closed
	}
	return err
}
