package devtools

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/gorilla/websocket"
)

const (
	// MaxMessageBytes is the most that Chromium itself sends in one CDP message.
	MaxMessageBytes = 256 << 20
	// MaxCallBytes is the size of message at which Chromium stops listening, without a word.
	MaxCallBytes = 100 << 20
)

var errTooLarge = fmt.Errorf("a message from the browser is over the limit of %d MB", MaxMessageBytes>>20)

// Wire carries whole CDP messages. One goroutine may read while one writes, and any may close.
type Wire interface {
	// Read returns the next message, which the caller may keep.
	Read() ([]byte, error)
	Write(message []byte) error
	Close() error
}

// socketWire is a WebSocket to a browser.
type socketWire struct{ socket *websocket.Conn }

func newSocketWire(socket *websocket.Conn) Wire {
	socket.SetReadLimit(MaxMessageBytes)
	return socketWire{socket}
}

func (w socketWire) Read() ([]byte, error) {
	message, err := ReadMessage(w.socket)
	if errors.Is(err, websocket.ErrReadLimit) {
		err = errTooLarge
	}
	return message, err
}

func (w socketWire) Write(message []byte) error {
	return w.socket.WriteMessage(websocket.TextMessage, message)
}

func (w socketWire) Close() error { return w.socket.Close() }

// ReadMessage is the socket's own ReadMessage, but copies a large message fewer times.
func ReadMessage(socket *websocket.Conn) ([]byte, error) {
	_, reader, err := socket.NextReader()
	if err != nil {
		return nil, err
	}
	var message bytes.Buffer
	_, err = message.ReadFrom(reader)
	return message.Bytes(), err
}

// pipeWire is the pair of pipes behind --remote-debugging-pipe. Each message ends in a NUL.
type pipeWire struct {
	reader *bufio.Reader
	from   io.Closer
	to     io.WriteCloser
}

// NewPipeWire speaks to a browser over its debugging pipes.
func NewPipeWire(from io.ReadCloser, to io.WriteCloser) Wire {
	return &pipeWire{reader: bufio.NewReaderSize(from, 64<<10), from: from, to: to}
}

func (w *pipeWire) Read() ([]byte, error) {
	message, err := w.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (w *pipeWire) Write(message []byte) error {
	_, err := w.to.Write(append(message, 0))
	return err
}

func (w *pipeWire) Close() error {
	return errors.Join(w.to.Close(), w.from.Close())
}
