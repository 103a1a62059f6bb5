// Package access decides which of the machine's users may connect to the CDP ports that bp opens.
package access

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"

	"bp/internal/peer"
	"bp/launcher"
	"bp/switchboard/config"
)

type peerKey struct{}

// WithConn is an http.Server's ConnContext. It lets Admit ask, once for each connection, who made it.
func WithConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, peerKey{}, sync.OnceValues(func() (peer.Peer, error) { return peer.Of(conn) }))
}

// CheckSystem fails if a profile is private and this system cannot tell who connects.
func CheckSystem(p *config.Profile) error {
	if p.OpenPort {
		return nil
	}
	return cannotTell(peer.Check())
}

func cannotTell(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("bp cannot tell which user connects to its port (%w), and so lets nobody in. %s", err, launcher.OpenPortHint)
}

// Admit returns who made a request, or why they may not reach a profile. With no profile, only the owner is let in.
func Admit(r *http.Request, p *config.Profile) (peer.Peer, error) {
	identify, ok := r.Context().Value(peerKey{}).(func() (peer.Peer, error))
	if !ok {
		return peer.Peer{}, cannotTell(errors.ErrUnsupported)
	}
	who, err := identify()
	switch {
	case p != nil && p.Err == nil && p.OpenPort:
		return who, nil
	case err != nil:
		return who, cannotTell(err)
	case who.User == peer.Self() || p != nil && p.Err == nil && isListed(who, p.Users):
		return who, nil
	}
	return who, fmt.Errorf(`this port is private to the user who runs bp. To let %[1]s in, that user adds "users": [%[1]q] to the profile in bp's config`, who.UserName())
}

func isListed(who peer.Peer, users []string) bool {
	for _, listed := range users {
		if id, err := peer.UserID(listed); err == nil && id == who.User {
			return true
		}
	}
	return false
}
