package monitor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"bp/internal/fault"
	"bp/internal/plaintext"
)

const (
	// maxProblems is how many different problems one report names.
	maxProblems = 5
	// responseWait is how long an action waits for the responses to its own fetches. The next action tells of later ones.
	responseWait = 250 * time.Millisecond
)

// problem is an uncaught error or a failed request that no action has reported yet.
type problem struct {
	uncaught *Message
	request  *request
	repeats  int
	earlier  bool // it arose between two actions
}

type problemLog struct {
	items []problem
	more  int
}

func (l *problemLog) add(added problem, same func(problem) bool) {
	switch at := slices.IndexFunc(l.items, func(p problem) bool { return !p.earlier && same(p) }); {
	case at >= 0:
		l.items[at].repeats++
	case len(l.items) < maxProblems:
		l.items = append(l.items, added)
	case l.items[0].earlier: // the action's own come first
		l.more += 1 + l.items[0].repeats
		l.items = append(slices.Delete(l.items, 0, 1), added)
	default:
		l.more++
	}
}

func (l *problemLog) addUncaught(message Message) {
	message.Text, _, _ = strings.Cut(message.Text, "\n    at ")
	message.URL = shorten(message.URL, maxURLBytes)
	l.add(problem{uncaught: &message}, func(p problem) bool { return p.uncaught != nil && p.uncaught.Text == message.Text })
}

func (m *Monitor) noteIfFailed(r *request) {
	// The browser asks for an icon by itself, and an action has its own words for a page that does not load.
	isIcon := r.kind == "other" && strings.HasSuffix(r.url, "/favicon.ico")
	isPage := r.kind == kindDocument && r.frame == m.mainFrame && r.status != http.StatusUnauthorized
	if r.reported || !r.failed() || isIcon || isPage || r.kind == "preflight" {
		return
	}
	r.reported = true
	m.problems.add(problem{request: r}, func(p problem) bool {
		return p.request != nil && p.request.url == r.url && p.request.method == r.method && p.request.status == r.status
	})
}

// Action is the span of one action, whose problems Report tells apart from earlier ones.
type Action struct {
	monitor      *Monitor
	firstRequest int
}

// BeginAction is called before an action is sent to the page.
func (m *Monitor) BeginAction(ctx context.Context) Action {
	// A recent reading stays, so that a request that came just after one action is told of by the next.
	m.permissionRequests.start(ctx, m.tab.Conn, 10*time.Second)
	m.passwordForms.start(ctx, m.tab.Conn, 0)
	m.lockAndCatchUp()
	defer m.mu.Unlock()
	for i := range m.problems.items {
		m.problems.items[i].earlier = true
	}
	return Action{monitor: m, firstRequest: m.requests.count + 1}
}

// Report tells of the uncaught errors, failed requests and demands for a permission or a password since
// the last report. Each is one masked line that is safe for a terminal, and may carry a remedy.
// vet says why the browser may not reach an address, which explains a failure better than the network does.
func (a Action) Report(ctx context.Context, vet func(address string) error) (notes []error) {
	m := a.monitor
	m.flush(ctx)
	if a.awaitResponses(ctx) {
		m.flush(ctx) // the page may stumble over what it got
	}
	prompts := a.prompts(ctx)

	m.lockAndCatchUp()
	defer m.mu.Unlock()
	for _, p := range m.problems.items {
		if note := p.note(m, vet); note != nil {
			notes = append(notes, note)
		}
	}
	if more := m.problems.more; more > 0 {
		notes = append(notes, fault.Advise(fmt.Errorf("%d more errors or failed requests", more), "see %s", fault.Run("console").With("errors", "")))
	}
	m.problems = problemLog{}
	return append(notes, prompts...)
}

// prompts tells of what the browser may now be asking a person.
func (a Action) prompts(ctx context.Context) (notes []error) {
	m := a.monitor
	asked := m.permissionRequests.risen(ctx, m.tab.Conn)
	for _, p := range permissions {
		if asked[p.bucket] {
			notes = append(notes, fault.Advise(fmt.Errorf("a page asked for the permission %s", p.name), "%s gives it to this one", fault.Run("grant", p.name)))
		}
	}
	// While the browser asks for the password of a fetch, it tells nothing of the response.
	waiting, _ := m.pending(func(r *request) bool { return a.caused(r) && r.status == 0 })
	if len(waiting) > 0 && len(m.passwordForms.risen(ctx, m.tab.Conn)) > 0 && m.lacksPasswordField(ctx) {
		address := plaintext.Line(shorten(showURL(waiting[len(waiting)-1].URL), 200))
		notes = append(notes, advisePassword(fmt.Errorf("%s has no answer yet, and the browser seems to be asking for an HTTP password", address), address))
	}
	return notes
}

func advisePassword(note error, address string) error {
	return fault.Advise(note, "%s gives it, with the password on standard input", fault.Run("open", plaintext.ShellWord(plaintext.Line(address))).With("auth", "USER"))
}

// caused reports whether a script made the request during the action.
func (a Action) caused(r *request) bool {
	return r.number >= a.firstRequest && (r.kind == "fetch" || r.kind == "xhr" || r.kind == "websocket")
}

// awaitResponses reports whether the action made the page fetch anything.
func (a Action) awaitResponses(ctx context.Context) (fetched bool) {
	for deadline := time.Now().Add(responseWait); ; time.Sleep(2 * time.Millisecond) {
		pending, _ := a.monitor.pending(func(r *request) bool { return a.caused(r) && r.status != http.StatusUnauthorized })
		if len(pending) == 0 || time.Now().After(deadline) || ctx.Err() != nil {
			a.monitor.mu.Lock()
			defer a.monitor.mu.Unlock()
			return a.monitor.requests.count >= a.firstRequest
		}
	}
}

// note returns nil for what has turned out to be no problem.
func (p problem) note(m *Monitor, vet func(string) error) error {
	say := func(text string) error {
		if p.repeats > 0 {
			text += fmt.Sprintf(" (%d times)", p.repeats+1)
		}
		if p.earlier {
			text = "since the last action, " + text
		}
		return errors.New(plaintext.Line(text))
	}
	if p.uncaught != nil {
		message := p.uncaught.masked()
		text := fmt.Sprintf("uncaught error: %q", shorten(strings.TrimPrefix(message.Text, "Uncaught "), 300))
		if message.URL != "" {
			text += " at " + place(shorten(message.URL, 200), message.Line)
		}
		return say(text)
	}
	r := p.request.summary()
	address := shorten(showURL(r.URL), 200)
	switch {
	case !p.request.failed(): // a password was given after all
		return nil
	case p.request.asksForPassword():
		return advisePassword(say(address+" asks for an HTTP password"), address)
	case p.request.kind == kindDocument && p.request.frame == m.mainFrame:
		return nil
	case vet(r.URL) != nil:
		return fmt.Errorf("%w: %w", say(fmt.Sprintf("request failed: %s %s", r.Method, address)), vet(r.URL))
	default:
		return fault.Advise(say(fmt.Sprintf("request failed: %s %s: %s (id %s)", r.Method, address, r.outcome(), r.ID)), "%s shows it", fault.Run("network", r.ID))
	}
}

func (r *request) asksForPassword() bool {
	if r.status != http.StatusUnauthorized {
		return false
	}
	for challenge := range strings.Lines(strings.ToLower(r.responseHeaders()["www-authenticate"])) {
		scheme, _, _ := strings.Cut(strings.TrimSpace(challenge), " ")
		if slices.Contains([]string{"basic", "digest", "ntlm", "negotiate"}, scheme) {
			return true
		}
	}
	return false
}
