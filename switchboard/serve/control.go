package serve

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net/http"

	"bp/internal/fault"
	"bp/switchboard"
)

const maxOrderBytes = 8 << 20 // more than any environment

var errStopping = errors.New("the switchboard is stopping")

// control answers bp's own commands.
func (s *Server) control(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.token)) != 1 {
		http.Error(w, "This path is for the bp commands of the switchboard's own config.", http.StatusForbidden)
		return
	}
	var answer switchboard.Answer
	var err error
	switch r.URL.Path {
	case switchboard.OrderPath:
		var order switchboard.Order
		if err = json.NewDecoder(http.MaxBytesReader(w, r.Body, maxOrderBytes)).Decode(&order); err == nil {
			answer, err = s.Fill(r.Context(), order)
		}
	case switchboard.SwitchedPath:
		s.cutStale()
		answer.Moved = int(s.links.moved.Swap(0))
	case switchboard.StopPath:
		s.stop(errAskedToStop)
	default:
		err = errors.New("the switchboard does not know this request; run `bp serve --stop` and try again")
	}
	if s.life.Err() != nil {
		panic(http.ErrAbortHandler) // with no answer, the caller turns to the next switchboard
	}
	if err != nil {
		answer = switchboard.Answer{Error: err.Error(), Kind: fault.KindOf(err)}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

// Fill does the switchboard's part for a profile.
func (s *Server) Fill(ctx context.Context, order switchboard.Order) (answer switchboard.Answer, err error) {
	board, err := s.Board()
	if err != nil {
		return answer, err
	}
	profile, err := board.Lookup(order.Profile) // it may be invalid until it has the caller's variables
	if err == nil {
		err = s.settings.bind(profile, order.Variables, order.Launched)
	}
	if err == nil {
		board, profile, err = s.Profile(profile.Name)
	}
	switch {
	case err != nil:
	case order.Tunnel != nil:
		answer, err = s.openTunnel(ctx, board, profile, *order.Tunnel)
	case order.Hold:
		err = s.hold(ctx, board, profile)
	}
	if err == nil && order.Door {
		answer.Door, err = s.openDoor(board, profile)
	}
	return answer, err
}
