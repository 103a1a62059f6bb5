package devtools

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/mafredri/cdp/rpcc"
	"github.com/segmentio/encoding/json"

	"bp/internal/fault"
)

// ErrConnLost is in the chain of an error when the connection ended under a
// call. The call may have run, so it must not be sent again.
var ErrConnLost = errors.New("the connection to the browser closed")

// Conn is a CDP connection to a browser, tab or frame. It is safe for
// concurrent use. Call and Send take the argument and reply types of
// github.com/mafredri/cdp/protocol, or any others with the same JSON.
type Conn struct {
	rpc   *rpcc.Conn
	codec *codec
}

// DialBrowser connects to the browser as a whole.
func (e *Endpoint) DialBrowser(ctx context.Context) (*Conn, error) {
	socketURL, err := e.BrowserSocketURL(ctx)
	if err != nil {
		return nil, err
	}
	return e.Dial(ctx, socketURL)
}

// DialSameBrowser is DialBrowser for work whose effect must outlast the connection.
// It refuses a WebSocket address, where each connection may get a browser of its own.
func (e *Endpoint) DialSameBrowser(ctx context.Context) (*Conn, error) {
	if err := e.RequireHTTP(); err != nil {
		return nil, err
	}
	return e.DialBrowser(ctx)
}

// DialTarget connects to a tab, or to a cross-site frame by its frame id.
func (e *Endpoint) DialTarget(ctx context.Context, id string) (*Conn, error) {
	return e.Dial(ctx, e.SocketURL("/devtools/page/"+id))
}

// Dial connects to a WebSocket URL of this endpoint. The connection outlives ctx.
func (e *Endpoint) Dial(ctx context.Context, socketURL string) (*Conn, error) {
	socket, err := e.DialSocket(ctx, socketURL)
	if err != nil {
		return nil, err
	}
	wire := newCodec(socket)
	rpc, err := rpcc.Dial("",
		rpcc.WithDialer(func(context.Context, string) (io.ReadWriteCloser, error) { return socket.NetConn(), nil }),
		rpcc.WithCodec(func(io.ReadWriter) rpcc.Codec { return wire }))
	if err != nil {
		return nil, err
	}
	return &Conn{rpc: rpc, codec: wire}, nil
}

// Close ends the connection and leaves the browser and its tabs alone.
func (c *Conn) Close() { _ = c.rpc.Close() }

// Done is closed once the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.rpc.Context().Done() }

// Call runs one method and decodes its result. Either of params and result may be nil.
func (c *Conn) Call(ctx context.Context, method string, params, result any) error {
	call := &Pending{method: method, params: params}
	call.invoke(ctx, c)
	return call.decode(result)
}

// Send puts a call on the wire and returns without its reply, so that several
// calls share one round trip. The browser receives calls in the order sent.
func (c *Conn) Send(ctx context.Context, method string, params any) *Pending {
	call := &Pending{method: method, params: params, sent: make(chan struct{}), done: make(chan struct{})}
	go func() {
		call.invoke(ctx, c)
		close(call.done)
	}()
	select {
	case <-call.sent:
	case <-call.done:
	}
	return call
}

// Pending is a call that was sent.
type Pending struct {
	method string
	params any
	sent   chan struct{}
	done   chan struct{}
	result json.RawMessage
	err    error
}

// Done is closed once Wait would return at once.
func (p *Pending) Done() <-chan struct{} { return p.done }

// Wait waits for the reply, or the end of Send's context, and decodes it into result unless that is nil.
func (p *Pending) Wait(result any) error {
	<-p.done
	return p.decode(result)
}

func (p *Pending) invoke(ctx context.Context, c *Conn) {
	err := rpcc.Invoke(ctx, p.method, p, nil, c.rpc)
	refusal, refused := errors.AsType[*rpcc.ResponseError](err)
	switch {
	case err == nil:
	case refused:
		p.err = &CallError{Method: p.method, Code: refusal.Code, Message: refusal.Message, Data: refusal.Data}
	case errors.Is(err, context.DeadlineExceeded):
		p.err = fmt.Errorf("the browser did not reply to %s in time: %w", p.method, err)
	case errors.Is(err, context.Canceled), errors.Is(err, errUnsendable), errors.Is(err, errTooLarge):
		p.err = err
	default:
		p.err = fault.NoBrowser.Errorf("%w during %s, which may or may not have run", ErrConnLost, p.method)
	}
}

func (p *Pending) decode(result any) error {
	if p.err != nil || result == nil {
		return p.err
	}
	if err := json.Unmarshal(p.result, result); err != nil {
		return fmt.Errorf("the browser's reply to %s has an unknown shape", p.method)
	}
	return nil
}

// CallError is the browser's refusal of a call.
type CallError struct {
	Method  string
	Code    int64
	Message string
	Data    string
}

func (e *CallError) Error() string {
	if e.Data != "" {
		return fmt.Sprintf("%s: %s (%s)", e.Method, e.Message, e.Data)
	}
	return e.Method + ": " + e.Message
}
