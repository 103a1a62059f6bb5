package devtools

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"

	"bp/internal/fault"
)

// DialStream upgrades with another client's Sec-WebSocket-Key, and returns the
// bare frames and the Sec-WebSocket-Accept that answers the key. Host names
// that Chromium refuses must have been learnt by an earlier request.
func (e *Endpoint) DialStream(ctx context.Context, socketURL, key string) (frames io.ReadWriteCloser, accept string, err error) {
	const step = "the WebSocket upgrade"
	address, err := url.Parse(socketURL)
	if err != nil {
		return nil, "", e.notDevTools("with a WebSocket URL")
	}
	address.Scheme, address.User = strings.Replace(address.Scheme, "ws", "http", 1), nil
	header := e.header()
	header["Connection"], header["Upgrade"] = []string{"Upgrade"}, []string{"websocket"}
	header["Sec-WebSocket-Version"], header["Sec-WebSocket-Key"] = []string{"13"}, []string{key}
	ctx, cancel := context.WithTimeout(ctx, e.patience())
	defer cancel()
	response, _, err := e.send(ctx, &http.Request{Method: http.MethodGet, URL: address, Header: header}) //nolint:bodyclose // the caller or readReply closes it
	if err != nil {
		return nil, "", e.stepFailed(step, err)
	}
	if frames, upgraded := response.Body.(io.ReadWriteCloser); upgraded && response.StatusCode == http.StatusSwitchingProtocols {
		return frames, response.Header.Get("Sec-WebSocket-Accept"), nil
	}
	reply, _ := readReply(response)
	if isNoSuchTarget(reply) {
		return nil, "", fault.Failed.Wrap(ErrNoTarget)
	}
	return nil, "", e.refused(step, reply)
}
