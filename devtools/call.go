package devtools

import (
	"context"
	"errors"
	"fmt"

	"github.com/segmentio/encoding/json"

	"bp/internal/fault"
)

// Pending is a call that was sent.
type Pending struct {
	conn    *Conn
	id      int
	method  string
	message []byte
	sent    chan struct{}
	done    chan struct{}
	unwatch func() bool

	result json.RawMessage
	err    error
}

// Call runs one method and decodes its result. Either of params and result may be nil.
func (c *Conn) Call(ctx context.Context, method string, params, result any) error {
	return c.Send(ctx, method, params).Wait(result)
}

// Send puts a call on the wire and returns without its reply, so that several
// calls share one round trip. The browser receives calls in the order sent.
func (c *Conn) Send(ctx context.Context, method string, params any) *Pending {
	call := &Pending{conn: c, method: method, sent: make(chan struct{}), done: make(chan struct{})}
	m := c.mux
	m.mu.Lock()
	m.lastID++
	call.id, m.calls[m.lastID] = m.lastID, call
	call.unwatch = context.AfterFunc(ctx, func() { m.fail(call, call.givenUp(ctx.Err())) })
	m.mu.Unlock()

	var err error
	call.message, err = json.Append(nil, struct {
		ID      int    `json:"id"`
		Method  string `json:"method"`
		Params  any    `json:"params,omitempty"`
		Session string `json:"sessionId,omitempty"`
	}{call.id, method, params, c.session}, 0)
	switch {
	case err != nil:
		m.fail(call, fmt.Errorf("cannot encode the call %s: %w", method, err))
	case ctx.Err() != nil:
		m.fail(call, call.givenUp(ctx.Err()))
	case c.Ended():
		m.fail(call, call.cutOff(nil))
	default:
		call.write()
	}
	return call
}

// write returns once the call is on the wire or has failed. A browser that has stopped reading holds up only the writer.
func (p *Pending) write() {
	select {
	case p.conn.mux.outgoing <- p:
	case <-p.done:
		return
	}
	select {
	case <-p.sent:
	case <-p.done:
	}
}

// Done is closed once Wait would return at once.
func (p *Pending) Done() <-chan struct{} { return p.done }

// Wait waits for the reply, or the end of Send's context, and decodes it into result unless that is nil.
func (p *Pending) Wait(result any) error {
	<-p.done
	if p.err != nil || result == nil {
		return p.err
	}
	if err := json.Unmarshal(p.result, result); err != nil {
		return fmt.Errorf("the browser's reply to %s has an unknown shape", p.method)
	}
	return nil
}

func (p *Pending) givenUp(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.Because(err, "the browser did not reply to %s in time", p.method)
	}
	return err
}

func (p *Pending) cutOff(cause error) error {
	if cause != nil {
		return cause
	}
	return fault.NoBrowser.Errorf("%w during %s, which may or may not have run", ErrConnLost, p.method)
}

func (m *mux) fail(call *Pending, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.settle(call, nil, err)
}

// settle gives a call its outcome, unless it has one. The mutex is held.
func (m *mux) settle(call *Pending, result []byte, err error) {
	if m.calls[call.id] == nil {
		return
	}
	delete(m.calls, call.id)
	call.unwatch()
	call.result, call.err = result, err
	close(call.done)
}
