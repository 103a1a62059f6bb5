package serve

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strconv"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/internal/fault"
	"bp/internal/peer"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/control"
	"bp/switchboard/ports"
)

// choose returns the profile that follows /p/, or the active one. It may be invalid here and yet have a keeper.
func (s *Server) choose(pin string) (*switchboard.Board, *config.Profile, error) {
	if s.life.Err() != nil {
		return nil, nil, errStopping
	}
	board, err := s.board()
	if err != nil {
		return nil, nil, err
	}
	if pin == "" || config.CheckName(pin) == nil {
		profile, err := board.Lookup(cmp.Or(pin, board.Active()))
		if err == nil && s.isOwnAddress(board, profile) {
			err = fault.Usage.Errorf("profile %q points at the switchboard itself; give it a browser's address", profile.Name)
		}
		return board, profile, err
	}
	for _, profile := range board.Known() { // a client cannot name a folder by its path
		if switchboard.PinName(profile) == pin {
			return board, profile, nil
		}
	}
	return nil, nil, fault.NoBrowser.Errorf("there is no profile %q, and no running browser of a data folder by that name", pin)
}

// isOwnAddress spots a profile whose every request would come back as another.
func (s *Server) isOwnAddress(board *switchboard.Board, p *config.Profile) bool {
	host, port := net.JoinHostPort(p.Host, "0"), p.Port
	if p.URL != nil {
		address, _ := url.Parse(p.URL.String())
		host = address.Host
		port, _ = strconv.Atoi(address.Port())
	}
	return devtools.IsLoopbackHost(host) && (port == s.home.Config.ListenPort() || port == ports.Remembered(board.Config, p))
}

// keeperOf returns the way to a profile's port, for a client of the switchboard.
func (s *Server) keeperOf(ctx context.Context, board *switchboard.Board, p *config.Profile, who peer.Peer) (*devtools.Endpoint, error) {
	keeper, err := s.findKeeper(ctx, board, p)
	if err != nil {
		return nil, err
	}
	client, _ := json.Marshal(who)
	endpoint, err := devtools.Parse("http://" + keeper.Address)
	if err != nil {
		return nil, err
	}
	return endpoint.Via(devtools.Route{
		Dial: keeper.Dial, Header: http.Header{control.PeerHeader: {string(client)}},
		Patience: board.Config.LaunchTimeout + 2*devtools.StepTimeout, // it may have to open a tunnel
	}), nil
}

// findKeeper leaves the profile's variables to a keeper that runs, since it has those of the command that started it.
func (s *Server) findKeeper(ctx context.Context, board *switchboard.Board, p *config.Profile) (control.File, error) {
	if keeper, ok := board.Keeper(p).Dir().Read(); ok {
		checking, cancel := context.WithTimeout(ctx, board.Config.LaunchTimeout+2*devtools.StepTimeout)
		defer cancel()
		if _, err := keeper.Ask(checking, control.CheckPath, control.Request[any]{}, nil); !errors.Is(err, control.ErrAbsent) && !errors.Is(err, control.ErrCutOff) {
			return keeper, err
		}
	}
	if !s.mayStartKeeper(p) {
		err := fault.NoBrowser.Errorf("profile %q needs a shell's variables, and no command has brought them", p.Name)
		return control.File{}, fault.Advise(err, "run %s", fault.Run("start", p.Name))
	}
	browser, err := board.Connect(ctx, p)
	if err != nil {
		return control.File{}, err
	}
	return browser.Keeper, nil
}

// mayStartKeeper is false where the variables of whichever shell started this switchboard could mean another account.
func (s *Server) mayStartKeeper(p *config.Profile) bool {
	return p.Variables == nil || !s.background
}
