package monitor

// The Console domain gives each message as text, in which an object is "[object Object]", and tells
// of no uncaught error from before uncaught.js ran. The Runtime domain has both. But while it is
// on, and as it replays earlier messages, it runs the getters of logged errors and the page's
// Error.prepareStackTrace, which is how sign-in pages detect a debugger. So it is switched on only
// for the moment of a read, and unasked only for a page under development.

import (
	"context"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"bp/devtools"
)

// inspectLimit is how long a page that is busy or behind a dialog is waited for.
const inspectLimit = 3 * time.Second

// mayInspectUnasked allows a local page that has no sign-in form and has not logged
// an error as a mere remark, as the checks for a debugger do.
func (m *Monitor) mayInspectUnasked(ctx context.Context, recorded []Message) bool {
	probes := slices.ContainsFunc(recorded, func(message Message) bool {
		first, _, _ := strings.Cut(message.Text, " ")
		return (message.Level == "debug" || message.Level == "log") && strings.HasSuffix(strings.TrimSuffix(first, ":"), "Error")
	})
	info, err := m.pageInfo(ctx)
	return !probes && err == nil && isLocal(info.URL) && m.lacksPasswordField(ctx)
}

// lacksPasswordField is false too if the page does not answer.
func (m *Monitor) lacksPasswordField(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	m.mu.Lock()
	frame := m.mainFrame
	m.mu.Unlock()
	var world page.CreateIsolatedWorldReply
	if m.tab.Call(ctx, "Page.createIsolatedWorld", page.NewCreateIsolatedWorldArgs(frame).SetWorldName("bp-monitor"), &world) != nil {
		return false
	}
	var reply runtime.EvaluateReply
	err := m.tab.Call(ctx, "Runtime.evaluate", runtime.NewEvaluateArgs(`!document.querySelector("input[type=password]")`).SetContextID(world.ExecutionContextID), &reply)
	return err == nil && string(reply.Result.Value) == "true"
}

func isLocal(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return strings.HasPrefix(address, "data:")
	}
	host := parsed.Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate()
	}
	return slices.Contains([]string{"file", "data", "about"}, parsed.Scheme) ||
		slices.Contains([]string{"localhost", "test"}, host[strings.LastIndex(host, ".")+1:])
}

// inspect replaces each target's recorded messages with those that the target itself has stored since that time.
func (m *Monitor) inspect(ctx context.Context, recorded []Message, since time.Time) []Message {
	ctx, cancel := context.WithTimeout(ctx, inspectLimit)
	defer cancel()
	m.inspecting.Lock()
	defer m.inspecting.Unlock()
	for _, s := range m.allSources() {
		isOwn := func(message Message) bool { return message.from == s }
		others := slices.DeleteFunc(slices.Clone(recorded), isOwn)
		needed := s == m.tab || slices.ContainsFunc(recorded, func(message Message) bool { return isOwn(message) && lacksDetail(message.Text) })
		if !needed {
			continue
		}
		// It has stored fewer if it has cleared its console.
		if stored, err := m.replay(ctx, s, since); err == nil && len(stored) >= len(recorded)-len(others) {
			recorded = slices.Concat(others, stored)
		}
	}
	slices.SortStableFunc(recorded, func(a, b Message) int { return a.Time.Compare(b.Time) })
	return recorded
}

func (m *Monitor) replay(ctx context.Context, s *source, since time.Time) ([]Message, error) {
	events := s.Listen("Runtime.consoleAPICalled", "Runtime.exceptionThrown")
	defer s.Send(m.ctx, "Runtime.disable", nil)
	err := s.Call(ctx, "Runtime.enable", nil, nil)
	events.Close()
	var stored []Message
	for event, ok := events.Poll(); ok && err == nil; event, ok = events.Poll() {
		if message, ok := readStored(ctx, s.Conn, event); ok && message.Time.After(since) {
			message.Text, message.URL = shorten(message.Text, maxMessageBytes), shorten(message.URL, maxURLBytes)
			stored = append(stored, message)
		}
	}
	return stored, err
}

func readStored(ctx context.Context, conn *devtools.Conn, event devtools.Event) (message Message, ok bool) {
	if event.Method == "Runtime.exceptionThrown" {
		handle(event, func(e *runtime.ExceptionThrownReply) {
			details := e.ExceptionDetails
			message, ok = Message{Level: levelError, Text: details.Text, URL: valueOf(details.URL), Line: details.LineNumber + 1, Time: e.Timestamp.Time()}, true
			if details.Exception != nil && (details.Text == "Uncaught" || details.Text == "Uncaught (in promise)") {
				message.Text += " " + showValue(ctx, conn, *details.Exception)
			}
		})
		return message, ok
	}
	handle(event, func(e *runtime.ConsoleAPICalledReply) {
		message = Message{Level: levelOf(e.Type), Text: showArguments(ctx, conn, e.Args), Time: e.Timestamp.Time()}
		if e.StackTrace != nil && len(e.StackTrace.CallFrames) > 0 {
			message.URL, message.Line = e.StackTrace.CallFrames[0].URL, e.StackTrace.CallFrames[0].LineNumber+1
		}
		ok = !strings.HasPrefix(message.Text, markerPrefix)
	})
	return message, ok
}

func levelOf(call string) string {
	switch call {
	case "debug", "info", "warning", levelError:
		return call
	case "assert":
		return levelError
	default:
		return "log"
	}
}
