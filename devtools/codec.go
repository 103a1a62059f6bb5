package devtools

import (
	"bytes"
	"errors"
	"fmt"
	"sync"

	"github.com/gorilla/websocket"
	"github.com/mafredri/cdp/rpcc"
	"github.com/segmentio/encoding/json"
)

// MaxMessageBytes is the most that Chromium itself sends in one CDP message.
const MaxMessageBytes = 256 << 20

var (
	errUnsendable = errors.New("cannot encode the call")
	errTooLarge   = fmt.Errorf("a message from the browser is over the limit of %d MB", MaxMessageBytes>>20)
)

// codec puts rpcc on a WebSocket. It hands results to their calls unparsed,
// where the library would scan a large one three more times, and it queues
// events in the order of the wire.
type codec struct {
	socket *websocket.Conn

	mu        sync.Mutex
	calls     map[uint64]*Pending
	listeners map[*Events]struct{}
}

func newCodec(socket *websocket.Conn) *codec {
	socket.SetReadLimit(MaxMessageBytes)
	return &codec{socket: socket, calls: map[uint64]*Pending{}, listeners: map[*Events]struct{}{}}
}

func (c *codec) WriteRequest(request *rpcc.Request) error {
	outgoing := *request
	call, ours := request.Args.(*Pending)
	if ours {
		outgoing.Args = call.params
	}
	message, err := json.Append(nil, &outgoing, 0)
	if err != nil {
		return fmt.Errorf("%w %s: %w", errUnsendable, request.Method, err)
	}
	if ours {
		c.mu.Lock()
		c.calls[request.ID] = call
		c.mu.Unlock()
		if call.sent != nil {
			defer close(call.sent)
		}
	}
	return c.socket.WriteMessage(websocket.TextMessage, message)
}

func (c *codec) ReadResponse(response *rpcc.Response) error {
	message, err := c.readMessage()
	if errors.Is(err, websocket.ErrReadLimit) {
		return errTooLarge
	} else if err != nil {
		return err
	}
	if _, err := json.Parse(message, response, json.DontCopyRawMessage); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if response.Method != "" {
		for listener := range c.listeners {
			listener.offer(Event{Method: response.Method, Params: response.Args})
		}
	} else if call := c.calls[response.ID]; call != nil {
		call.result = response.Result
		delete(c.calls, response.ID)
	}
	return nil
}

func (c *codec) readMessage() ([]byte, error) {
	_, reader, err := c.socket.NextReader()
	if err != nil {
		return nil, err
	}
	var message bytes.Buffer // doubles as it grows, so a screenshot is copied few times
	_, err = message.ReadFrom(reader)
	return message.Bytes(), err
}
