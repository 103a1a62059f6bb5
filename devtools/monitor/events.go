package monitor

import (
	"strings"

	"github.com/mafredri/cdp/protocol/console"
	"github.com/mafredri/cdp/protocol/log"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
)

var recordedEvents = []string{
	"Target.attachedToTarget", "Page.frameNavigated", "Page.frameDetached", "Inspector.targetCrashed",
	"Console.messageAdded", "Log.entryAdded",
	"Network.requestWillBeSent", "Network.requestWillBeSentExtraInfo", "Network.responseReceived", "Network.responseReceivedExtraInfo",
	"Network.dataReceived", "Network.loadingFinished", "Network.loadingFailed",
	"Network.webSocketCreated", "Network.webSocketWillSendHandshakeRequest", "Network.webSocketHandshakeResponseReceived",
	"Network.webSocketFrameError", "Network.webSocketClosed",
}

// record takes in one event. The mutex is held.
func (m *Monitor) record(s *source, event devtools.Event) {
	switch event.Method {
	case "Target.attachedToTarget":
		handle(event, func(e *target.AttachedToTargetReply) { m.childAttached(s, e) })
	case "Page.frameNavigated":
		handle(event, func(e *page.FrameNavigatedReply) { m.frameNavigated(s, e.Frame) })
	case "Page.frameDetached":
		handle(event, func(e *page.FrameDetachedReply) {
			if e.Reason != "swap" { // such a frame lives on in another process
				m.requests.abandon(func(r *request) bool { return r.frame == e.FrameID })
			}
		})
	case "Inspector.targetCrashed":
		m.requests.abandon(func(r *request) bool { return r.source == s })
	case "Console.messageAdded":
		handle(event, func(e *console.MessageAddedReply) { m.pageLogged(s, e.Message) })
	case "Log.entryAdded":
		handle(event, func(e *log.EntryAddedReply) { m.browserLogged(e.Entry) })
	case "Network.requestWillBeSent":
		handle(event, func(e *network.RequestWillBeSentReply) { m.requests.begin(s, e) })
	case "Network.requestWillBeSentExtraInfo":
		handle(event, m.requests.addSentHeaders)
	case "Network.responseReceivedExtraInfo":
		handle(event, m.headersReceived)
	case "Network.responseReceived":
		handle(event, func(e *network.ResponseReceivedReply) { m.responded(s, e) })
	case "Network.dataReceived":
		handle(event, m.requests.addData)
	case "Network.loadingFinished":
		handle(event, func(e *network.LoadingFinishedReply) { m.requests.finish(s, e) })
	case "Network.loadingFailed":
		handle(event, m.loadingFailed)
	default:
		m.recordWebSocket(s, event)
	}
}

// handle skips an event that it cannot read, which costs one line of the record.
func handle[Params any](event devtools.Event, use func(*Params)) {
	var params Params
	if event.Decode(&params) == nil {
		use(&params)
	}
}

func (m *Monitor) childAttached(parent *source, e *target.AttachedToTargetReply) {
	child := parent.Session(e.SessionID)
	switch kind := e.TargetInfo.Type; kind {
	case kindFrame, kindWorker, kindServiceWorker:
		s := m.addSource(child, kind)
		m.sendMocks(m.ctx, s, false)
		m.emulation.send(m.ctx, s, Emulation{})
		child.Send(m.ctx, "Runtime.runIfWaitingForDebugger", nil)
	default:
		child.Send(m.ctx, "Runtime.runIfWaitingForDebugger", nil)
	}
}

func (m *Monitor) frameNavigated(s *source, frame page.Frame) {
	loader := frame.LoaderID
	if s != m.tab || frame.ParentID != nil {
		m.requests.abandon(func(r *request) bool { return r.frame == frame.ID && r.loader != loader && r.kind != kindDocument })
		return
	}
	m.console.clear()
	sawRequest := m.requests.startPage(loader)
	m.mainFrame, m.sawPageLoad = frame.ID, sawRequest || !strings.HasPrefix(frame.URL, "http")
}
