package monitor

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/console"
	"github.com/mafredri/cdp/protocol/log"
	"github.com/segmentio/encoding/json"

	"bp/internal/plaintext"
	"bp/internal/secrets"
)

//go:embed uncaught.js
var uncaughtScript string

const (
	maxMessages     = 1000
	maxMessageBytes = 4 << 10
	maxURLBytes     = 4 << 10
	markerPrefix    = "bp:uncaught:"
	levelError      = "error"
)

// Message is a line of the console.
type Message struct {
	Level string    `json:"level"` // debug, log, info, warning or error
	Text  string    `json:"text"`
	URL   string    `json:"url"`
	Line  int       `json:"line"` // from 1, or 0 if it is unknown
	Time  time.Time `json:"time"`

	from *source // nil for the browser's own messages, such as a failed load
}

// String is safe for a terminal. Later lines are indented, so that none can pose as a message.
func (m Message) String() string {
	first, rest, _ := strings.Cut(m.Text, "\n")
	text := fmt.Sprintf("%-7s %s", m.Level, plaintext.Line(first))
	if m.URL != "" {
		text += "  (" + plaintext.Line(place(m.URL, m.Line)) + ")"
	}
	for line := range strings.Lines(rest) {
		text += "\n        " + plaintext.Line(strings.TrimSuffix(line, "\n"))
	}
	return text
}

func place(address string, line int) string {
	if line == 0 {
		return address
	}
	return address + ":" + strconv.Itoa(line)
}

func (m Message) masked() Message {
	m.Text, m.URL = secrets.Body(secrets.Text(m.Text)), showURL(m.URL)
	return m
}

func showURL(address string) string {
	if strings.HasPrefix(address, "data:") {
		return shorten(address, 60)
	}
	return secrets.URL(address)
}

type consoleLog struct {
	boundedList[Message]
	dropped   int
	clearedAt time.Time // by the caller, on this page
}

func newConsoleLog() consoleLog {
	return consoleLog{boundedList: boundedList[Message]{limit: maxMessages, important: func(m Message) bool { return m.Level == levelError }}}
}

func (l *consoleLog) clear() { l.items, l.dropped, l.clearedAt = nil, 0, time.Time{} }

func (l *consoleLog) append(message Message) {
	message.Text, message.URL = shorten(message.Text, maxMessageBytes), shorten(message.URL, maxURLBytes)
	if _, full := l.add(message); full {
		l.dropped++
	}
}

func (m *Monitor) pageLogged(s *source, logged console.Message) {
	if !strings.HasPrefix(logged.Text, markerPrefix) {
		m.console.append(Message{Level: logged.Level, Text: logged.Text, URL: valueOf(logged.URL), Line: valueOf(logged.Line), Time: time.Now(), from: s})
		return
	}
	report, ours := strings.CutPrefix(logged.Text, m.marker) // another session may hold the tab too
	reporter, report, _ := strings.Cut(report, " ")
	var uncaught Message
	if !ours || json.Unmarshal([]byte(report), &uncaught) != nil || report == s.lastReport && reporter != s.lastReporter {
		return
	}
	s.lastReport, s.lastReporter = report, reporter
	uncaught.Level, uncaught.Time, uncaught.from = levelError, time.Now(), s
	uncaught.Text = shorten(uncaught.Text, maxMessageBytes)
	if uncaught.URL == "" {
		uncaught.URL, uncaught.Line = topOfStack(uncaught.Text)
	}
	m.console.append(uncaught)
	m.problems.addUncaught(uncaught)
}

func topOfStack(stack string) (address string, line int) {
	_, frames, _ := strings.Cut(stack, "\n    at ")
	top, _, _ := strings.Cut(frames, "\n")
	top = strings.Trim(top[strings.LastIndex(top, " ")+1:], "()")
	parts := strings.Split(top, ":") // it ends in :LINE:COLUMN
	if len(parts) < 4 {
		return "", 0
	}
	line, _ = strconv.Atoi(parts[len(parts)-2])
	return strings.Join(parts[:len(parts)-2], ":"), line
}

func (m *Monitor) browserLogged(entry log.Entry) {
	if entry.Source == "worker" { // the worker's own session has it too
		return
	}
	message := Message{Level: strings.Replace(entry.Level, "verbose", "debug", 1), Text: entry.Text, URL: valueOf(entry.URL), Time: entry.Timestamp.Time()}
	if entry.LineNumber != nil {
		message.Line = *entry.LineNumber + 1
	}
	m.console.append(message)
}

// ConsoleOptions says which messages are wanted.
type ConsoleOptions struct {
	ErrorsOnly bool
	Clear      bool // forget the messages once they are returned
	// Inspect asks the page for the contents of logged objects, and for errors from before
	// the recording, even where the page might care. See inspect.go.
	Inspect bool
	// Allow vets the address that each message comes from. Nil allows all.
	Allow func(address string) error
}

// Console is the messages of the tab's current page, oldest first.
type Console struct {
	Messages []Message
	Dropped  int
	// Partial says that Inspect would show more.
	Partial bool
}

// Console returns the page's messages, uncaught errors and failed loads.
func (m *Monitor) Console(ctx context.Context, options ConsoleOptions) Console {
	m.flush(ctx)
	m.lockAndCatchUp()
	result := Console{Messages: append([]Message{}, m.console.items...), Dropped: m.console.dropped}
	since := m.console.clearedAt
	result.Partial = !m.sawPageLoad && since.IsZero() || slices.ContainsFunc(result.Messages, func(message Message) bool {
		return lacksDetail(message.Text) && (!options.ErrorsOnly || message.Level == levelError)
	})
	if options.Clear {
		m.console.clear()
		m.console.clearedAt = time.Now()
	}
	m.mu.Unlock()

	// After a flood, the page's own store has lost the errors that this one spared.
	if result.Dropped > 0 {
		result.Partial = false
	} else if options.Inspect || result.Partial && m.mayInspectUnasked(ctx, result.Messages) {
		result.Messages, result.Partial = m.inspect(ctx, result.Messages, since), false
	}
	result.Messages = slices.DeleteFunc(result.Messages, func(message Message) bool {
		refused := options.Allow != nil && strings.HasPrefix(message.URL, "http") && options.Allow(message.URL) != nil
		return refused || options.ErrorsOnly && message.Level != levelError
	})
	for i, message := range result.Messages {
		result.Messages[i] = message.masked()
	}
	return result
}

// lacksDetail reports whether a message holds an object, or is an error of another origin's script.
func lacksDetail(text string) bool {
	return strings.Contains(text, "[object ") || strings.HasSuffix(text, "an object") || text == "Script error."
}

func quoteJS(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}
