package devtools

import (
	"context"
	"fmt"
	"slices"

	"github.com/segmentio/encoding/json"

	"bp/internal/fault"
)

// Event is a message that the browser sent unasked.
type Event struct {
	Method string
	Params []byte
}

// Decode reads the event's parameters into v.
func (e Event) Decode(v any) error {
	if json.Unmarshal(e.Params, v) != nil {
		return fmt.Errorf("the browser's %s event has an unknown shape", e.Method)
	}
	return nil
}

// Events is a queue of chosen events in the order of the wire, for one reader.
// An event that came before a call's reply is in the queue when the call returns.
type Events struct {
	conn    *Conn
	methods []string
	ready   chan struct{}
	queue   []Event // guarded by the mux's mutex
}

// Listen queues the named events from now until Close.
func (c *Conn) Listen(methods ...string) *Events {
	events := &Events{conn: c, methods: methods, ready: make(chan struct{}, 1)}
	c.mux.mu.Lock()
	defer c.mux.mu.Unlock()
	c.listeners[events] = struct{}{}
	return events
}

// Close stops the queue from growing.
func (q *Events) Close() {
	q.conn.mux.mu.Lock()
	defer q.conn.mux.mu.Unlock()
	delete(q.conn.listeners, q)
}

// Ready yields when Poll may have an event, for use in a select.
func (q *Events) Ready() <-chan struct{} { return q.ready }

// Poll returns the next event if one is waiting.
func (q *Events) Poll() (Event, bool) {
	q.conn.mux.mu.Lock()
	defer q.conn.mux.mu.Unlock()
	if len(q.queue) == 0 {
		return Event{}, false
	}
	event := q.queue[0]
	q.queue[0] = Event{}
	if q.queue = q.queue[1:]; len(q.queue) > 0 {
		q.signal()
	}
	return event, true
}

// Next waits for an event, the end of ctx or the end of the connection.
func (q *Events) Next(ctx context.Context) (Event, error) {
	for {
		if event, ok := q.Poll(); ok {
			return event, nil
		}
		select {
		case <-q.ready:
		case <-ctx.Done():
			return Event{}, ctx.Err()
		case <-q.conn.Done():
			if event, ok := q.Poll(); ok {
				return event, nil
			}
			return Event{}, fault.NoBrowser.Wrap(ErrConnLost)
		}
	}
}

func (q *Events) offer(event Event) {
	if slices.Contains(q.methods, event.Method) {
		q.queue = append(q.queue, event)
		q.signal()
	}
}

func (q *Events) signal() {
	select {
	case q.ready <- struct{}{}:
	default:
	}
}
