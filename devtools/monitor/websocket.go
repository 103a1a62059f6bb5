package monitor

import (
	"net/http"

	"github.com/mafredri/cdp/protocol/network"

	"bp/devtools"
)

// recordWebSocket lists a WebSocket as a request that ends with its handshake. Its messages are not recorded.
func (m *Monitor) recordWebSocket(s *source, event devtools.Event) {
	update := func(id network.RequestID, change func(*request)) {
		if r := m.requests.find(id); r != nil && !r.ended {
			change(r)
			m.noteIfFailed(r)
		}
	}
	switch event.Method {
	case "Network.webSocketCreated":
		handle(event, func(e *network.WebSocketCreatedReply) {
			m.requests.append(e.RequestID, &request{source: s, method: http.MethodGet, url: e.URL, kind: "websocket"})
		})
	case "Network.webSocketWillSendHandshakeRequest":
		handle(event, func(e *network.WebSocketWillSendHandshakeRequestReply) {
			update(e.RequestID, func(r *request) { r.sentHeaders = readHeaders(e.Request.Headers) })
		})
	case "Network.webSocketHandshakeResponseReceived":
		handle(event, func(e *network.WebSocketHandshakeResponseReceivedReply) {
			update(e.RequestID, func(r *request) {
				r.status, r.headers = e.Response.Status, readHeaders(e.Response.Headers)
				m.requests.end(r, 0)
			})
		})
	case "Network.webSocketFrameError":
		handle(event, func(e *network.WebSocketFrameErrorReply) {
			update(e.RequestID, func(r *request) {
				r.failure = shorten(e.ErrorMessage, 200)
				m.requests.end(r, 0)
			})
		})
	case "Network.webSocketClosed":
		handle(event, func(e *network.WebSocketClosedReply) {
			update(e.RequestID, func(r *request) {
				r.failure = cancelled
				m.requests.end(r, 0)
			})
		})
	}
}
