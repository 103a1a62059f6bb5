package serve

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"bp/switchboard/config"
)

// connection is one request or WebSocket on its way to a browser.
type connection struct {
	follows  bool
	isSocket bool
	profile  string
	// where is the profile's whereabouts when the connection was made.
	where   string
	closing bool

	cancel context.CancelCauseFunc
	done   chan struct{} // closed once nothing more can reach the browser
}

// connections is every connection. One is added under the same lock that a
// switch closes them under, so it either sees the new active profile or is closed.
type connections struct {
	mu  sync.Mutex
	all map[*connection]struct{}
	// ended counts those that have come and gone.
	ended atomic.Int64
	// closedBySwitch counts the WebSockets that were closed, until a command asks.
	closedBySwitch atomic.Int64
}

// closedError is why the switchboard closed a connection, in words for its client.
type closedError string

func (e closedError) Error() string { return string(e) }

var errStopping = errors.New("the switchboard is stopping")

// add chooses the connection's profile and notes the connection, as one step.
func (cs *connections) add(c *connection, choose func() (*config.Profile, error)) error {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	p, err := choose()
	if err != nil {
		return err
	}
	c.profile, c.where = p.Name, whereabouts(p)
	if cs.all == nil {
		cs.all = map[*connection]struct{}{}
	}
	cs.all[c] = struct{}{}
	return nil
}

func (cs *connections) remove(c *connection) {
	close(c.done)
	cs.ended.Add(1)
	cs.mu.Lock()
	defer cs.mu.Unlock()
	delete(cs.all, c)
}

// close ends the chosen connections, and waits until they have let go.
func (cs *connections) close(why closedError, chosen func(*connection) bool) {
	var ending []*connection
	cs.mu.Lock()
	for c := range cs.all {
		if !chosen(c) {
			continue
		}
		if c.isSocket && !c.closing {
			cs.closedBySwitch.Add(1)
		}
		c.cancel(why)
		c.closing, ending = true, append(ending, c)
	}
	cs.mu.Unlock()
	for _, c := range ending {
		<-c.done
	}
}
