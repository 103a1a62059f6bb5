package relay

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"bp/devtools"
)

const (
	firstChunkBytes = 4 << 10
	lastChunkBytes  = 256 << 10
	// A client that has stopped reading must not hold up a switch.
	cutPatience      = 100 * time.Millisecond
	noticeGrace      = 40 * time.Millisecond
	farewellPatience = 5 * time.Second
)

// Splice joins a client's WebSocket to the one at a browser's address, byte for byte, until
// either hangs up or ctx ends. By then the browser is out of the client's
// reach; farewell is what is left of closing the client's side, which may take a while.
func Splice(ctx context.Context, w http.ResponseWriter, r *http.Request, browser *devtools.Endpoint, address string, d Destination, answered func()) (farewell func(), err error) {
	far, accept, err := browser.DialStream(ctx, address, r.Header.Get("Sec-WebSocket-Key"))
	answered()
	if err != nil {
		return nil, err
	}
	defer func() { _ = far.Close() }()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(client, "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n", accept)

	defer context.AfterFunc(ctx, func() {
		_ = client.SetWriteDeadline(time.Now().Add(cutPatience))
		_ = far.Close()
	})()
	var sent, received frames
	sending := make(chan struct{})
	go func() {
		defer close(sending)
		if pump(far, buffered.Reader, &sent) { // else the browser hung up, and its last words are still to be read
			_ = far.Close()
		}
	}()
	intact := pump(client, far, &received)
	_ = far.Close()
	_ = client.SetReadDeadline(time.Unix(1, 0))
	<-sending

	if intact && received.isBetween() && !received.closed {
		_ = client.SetWriteDeadline(time.Now().Add(cutPatience))
		_, _ = client.Write(explainEnd(ctx, &sent))
	}
	if half, ok := client.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	}
	if ctx.Err() != nil && d.IsBrowser() {
		awaitClose(client, buffered.Reader, &sent)
	}
	return func() {
		// Closing with input unread would reset the connection, and the client might never see the reason.
		_ = client.SetReadDeadline(time.Now().Add(farewellPatience))
		_, _ = io.Copy(io.Discard, client)
		_ = client.Close()
	}, nil
}

// awaitClose gives a client a moment to acknowledge a cut. An MCP server that
// is called before it has noticed answers with an error, or from what it remembers.
func awaitClose(client net.Conn, from io.Reader, sent *frames) {
	_ = client.SetReadDeadline(time.Now().Add(cutPatience))
	chunk := make([]byte, firstChunkBytes)
	for err := error(nil); err == nil && !sent.closed; {
		var n int
		n, err = from.Read(chunk)
		sent.pass(chunk[:n])
	}
	if sent.closed { // its socket knows, and the layers above that take a little longer
		time.Sleep(noticeGrace)
	}
}

// pump copies until it cannot, and reports whether that was the reader's doing.
func pump(to io.Writer, from io.Reader, outline *frames) (readerEnded bool) {
	chunk := make([]byte, firstChunkBytes)
	for n := 0; ; {
		if n == len(chunk) && n < lastChunkBytes { // most connections never see a large message
			chunk = make([]byte, 4*n)
		}
		var err error
		n, err = from.Read(chunk)
		if n > 0 {
			outline.pass(chunk[:n])
			if _, err := to.Write(chunk[:n]); err != nil {
				return false
			}
		}
		if err != nil {
			return true
		}
	}
}

func explainEnd(ctx context.Context, sent *frames) []byte {
	switch {
	case ctx.Err() != nil:
		return closeFrame(websocket.CloseGoingAway, context.Cause(ctx).Error())
	case sent.closed:
		return closeFrame(websocket.CloseNormalClosure, "")
	case sent.message >= devtools.MaxCallBytes:
		return closeFrame(websocket.CloseMessageTooBig, fmt.Sprintf("bp: the browser hung up on a message over its limit of %d MB", devtools.MaxCallBytes>>20))
	}
	return closeFrame(websocket.CloseGoingAway, "bp: the browser closed the connection")
}
