package share

import "sync"

// maxQueuedBytes is how far a client may fall behind. The message that crosses it may have any size.
const maxQueuedBytes = 128 << 20

// messageOverhead stands for what a queued message costs beyond its bytes.
const messageOverhead = 64

// inbox is the queue of messages for one client.
type inbox struct {
	ready chan struct{}
	ended chan struct{}

	mu       *sync.Mutex
	messages [][]byte
	bytes    int
	why      error
}

func newInbox() inbox {
	return inbox{ready: make(chan struct{}, 1), ended: make(chan struct{}), mu: new(sync.Mutex)}
}

// put reports false, once, if the client has fallen too far behind. The queue is then dropped.
func (q *inbox) put(message []byte) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.why != nil:
		return true
	case q.bytes > maxQueuedBytes:
		q.messages, q.bytes, q.why = nil, 0, errNotReading
		close(q.ended)
		return false
	}
	q.messages, q.bytes = append(q.messages, message), q.bytes+len(message)+messageOverhead
	select {
	case q.ready <- struct{}{}:
	default:
	}
	return true
}

func (q *inbox) take() ([]byte, error) {
	for {
		if message, err := q.poll(); message != nil || err != nil {
			return message, err
		}
		select {
		case <-q.ready:
		case <-q.ended:
		}
	}
}

func (q *inbox) poll() ([]byte, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.messages) == 0 {
		return nil, q.why
	}
	message := q.messages[0]
	q.messages[0] = nil
	q.messages, q.bytes = q.messages[1:], q.bytes-len(message)-messageOverhead
	return message, nil
}

func (q *inbox) end(why error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.why == nil {
		q.why = why
		close(q.ended)
	}
}

func (q *inbox) err() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.why
}
