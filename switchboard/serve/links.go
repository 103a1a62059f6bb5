package serve

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/config"
)

// link is one request or WebSocket on its way to a browser.
type link struct {
	follows bool
	profile string
	where   string
	socket  bool
	wasCut  bool

	cancel context.CancelCauseFunc
	done   chan struct{} // closed once nothing more can reach the browser
}

// links is every link. One is added under the same lock that a switch cuts
// under, so it either sees the new active profile or is cut.
type links struct {
	mu  sync.Mutex
	all map[*link]struct{}
	// ended counts the links that have come and gone.
	ended atomic.Int64
	// moved counts the WebSockets that were cut, until a command asks.
	moved atomic.Int64
}

// cutError is why a link was cut, in words for its client.
type cutError string

func (e cutError) Error() string { return string(e) }

// withBrowser runs use on the browser that a request is for. ctx ends when the link is cut.
// A use that goes on after the browser has answered calls endTurn then.
func (s *Server) withBrowser(r *http.Request, pin string, use func(ctx context.Context, browser *switchboard.Browser, endTurn func()) error) error {
	// Only a cut ends it, so that the client is told why even when the switchboard stops.
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(r.Context()))
	defer cancel(nil)
	l := &link{follows: pin == "", socket: isUpgrade(r), cancel: cancel, done: make(chan struct{})}
	board, profile, err := s.addLink(l, pin)
	if err != nil {
		return err
	}
	defer s.links.remove(l)
	var browser *switchboard.Browser
	endTurn, err := s.turns.await(ctx, profile.Name)
	if err == nil {
		defer endTurn()
		browser, err = board.Connect(ctx, profile)
	}
	if err == nil {
		err = use(ctx, browser, endTurn)
	}
	if cut, wasCut := errors.AsType[cutError](context.Cause(ctx)); wasCut && err != nil {
		return cut
	}
	return err
}

func (s *Server) addLink(l *link, pin string) (*switchboard.Board, *config.Profile, error) {
	name, err := s.unpin(pin)
	if err != nil {
		return nil, nil, err
	}
	s.links.mu.Lock()
	defer s.links.mu.Unlock()
	if s.life.Err() != nil {
		return nil, nil, errStopping
	}
	board, profile, err := s.Profile(name)
	if err != nil {
		return nil, nil, err
	}
	if s.isOwnAddress(profile) {
		return nil, nil, fault.Usage.Errorf("profile %q points at the switchboard itself; give it a browser's address", profile.Name)
	}
	l.profile, l.where = profile.Name, whereabouts(profile)
	if s.links.all == nil {
		s.links.all = map[*link]struct{}{}
	}
	s.links.all[l] = struct{}{}
	return board.Quiet(), profile, nil
}

// unpin turns what follows /p/ into a profile's name. A client cannot name a folder by its path.
func (s *Server) unpin(pin string) (string, error) {
	if pin == "" || config.CheckName(pin) == nil {
		return pin, nil
	}
	board, err := s.Board()
	if err != nil {
		return "", err
	}
	for _, profile := range board.Known() {
		if switchboard.PinName(profile) == pin {
			return profile.Name, nil
		}
	}
	return "", fault.NoBrowser.Errorf("there is no profile %q, and no running browser of a data folder by that name", pin)
}

func (ls *links) remove(l *link) {
	close(l.done)
	ls.ended.Add(1)
	ls.mu.Lock()
	defer ls.mu.Unlock()
	delete(ls.all, l)
}

// cut ends the chosen links, and waits until they have let go.
func (ls *links) cut(why cutError, chosen func(*link) bool) {
	var ending []*link
	ls.mu.Lock()
	for l := range ls.all {
		if !chosen(l) {
			continue
		}
		if l.socket && !l.wasCut {
			ls.moved.Add(1)
		}
		l.cancel(why)
		l.wasCut, ending = true, append(ending, l)
	}
	ls.mu.Unlock()
	for _, l := range ending {
		<-l.done
	}
}

// cutStale ends the links that a new one to the same address would not be like.
func (s *Server) cutStale() {
	var active *string
	wheres := map[string]string{}
	s.links.cut("bp switched to another browser; connect again", func(l *link) bool {
		if active == nil {
			active = new(s.home.Active())
		}
		if _, known := wheres[l.profile]; !known {
			wheres[l.profile] = s.whereNow(l.profile)
		}
		moved := wheres[l.profile] != l.where && wheres[l.profile] != unreadable
		return moved || l.follows && *active != l.profile && !s.isSameProfile(*active, l.profile)
	})
}

// unreadable stands for whereabouts that a config in mid-edit does not tell.
const unreadable = "?"

func (s *Server) whereNow(name string) string {
	board, err := s.settings.board(name)
	if err != nil || board.Config.IsBlank() {
		return unreadable
	}
	switch profile, err := board.Lookup(name); {
	case err != nil:
		return ""
	case profile.Err != nil:
		return unreadable
	default:
		return whereabouts(profile)
	}
}

// isSameProfile covers an active data folder that has since been given a name.
func (s *Server) isSameProfile(active, name string) bool {
	if !config.IsPath(active) {
		return false
	}
	_, profile, err := s.Profile(active)
	return err == nil && profile.Name == name
}
