package share

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/gorilla/websocket"
)

// farewellPatience is how long a client gets to read its last messages.
const farewellPatience = 5 * time.Second

// targetClosedEvent is what Chromium tells a page's socket before it hangs up.
const targetClosedEvent = `{"method":"Inspector.detached","params":{"reason":"target_closed"}}`

// Serve upgrades a request to a WebSocket, and joins it to the client until either ends.
func (c *Client) Serve(w http.ResponseWriter, r *http.Request) {
	defer func() { _ = c.Close() }()
	socket, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.Close() }()
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		c.sendTo(socket)
	}()
	go func() {
		<-c.inbox.ended
		_ = socket.NetConn().SetReadDeadline(time.Now().Add(farewellPatience))
		select {
		case <-sent:
		case <-time.After(farewellPatience):
			_ = socket.Close()
		}
	}()
	c.receiveFrom(socket)
	_ = c.Close()
	<-sent
}

// receiveFrom reads on after the client's end, since closing with input unread would reset the connection and lose the reason.
func (c *Client) receiveFrom(socket *websocket.Conn) {
	for {
		_, reader, err := socket.NextReader()
		if err != nil {
			return
		}
		if c.inbox.err() != nil {
			continue
		}
		var message bytes.Buffer
		if _, err := message.ReadFrom(io.LimitReader(reader, maxCallBytes+1)); err != nil {
			return
		}
		if message.Len() > maxCallBytes {
			_ = c.end(errCallTooLarge)
		} else if err := c.Write(message.Bytes()); err != nil {
			_ = c.end(err)
		}
	}
}

func (c *Client) sendTo(socket *websocket.Conn) {
	message, err := c.Read()
	for ; err == nil; message, err = c.Read() {
		if socket.WriteMessage(websocket.TextMessage, message) != nil {
			_ = c.Close()
			return
		}
	}
	code := websocket.CloseGoingAway
	switch {
	case errors.Is(err, errTargetClosed):
		_ = socket.WriteMessage(websocket.TextMessage, []byte(targetClosedEvent))
	case errors.Is(err, errCallTooLarge):
		code = websocket.CloseMessageTooBig
	case errors.Is(err, errClosed):
		code = websocket.CloseNormalClosure
	}
	_ = socket.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, "bp: "+err.Error()))
	// Playwright waits 30 seconds unless the server ends the TCP connection.
	if half, ok := socket.NetConn().(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	}
}
