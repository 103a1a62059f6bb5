package page

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/runtime"

	"bp/devtools"
	"bp/internal/fault"
)

// Action is something to do in a tab, such as Open, Click or Fill.
type Action interface {
	perform(r *run) error
}

// Answer says what to do with a confirm, prompt or leave-page dialog that an
// action raises. The zero value dismisses it, which fails the action.
type Answer struct {
	Accept bool
	Text   *string // for a prompt; nil keeps the prompt's own default
}

// Do performs an action and waits for the navigation that it causes. Even with
// an error, the outcome says what had happened by then.
func (t *Tab) Do(ctx context.Context, action Action, answer Answer) (Outcome, error) {
	outcome, err := t.within(ctx, &answer, func(r *run) error {
		r.watchPaths()
		if !keepsValues(action) {
			r.forgetGivenValues()
		}
		err := action.perform(r)
		if r.blockedSubmit != "" {
			r.note(r.blockedSubmit)
		}
		if err == nil {
			err = r.settle()
		}
		if refused := r.refusedDialog(); refused != nil {
			return refused
		}
		return err
	})
	outcome.Notes = append(t.TakenBack(), outcome.Notes...)
	return outcome, err
}

// run is one call on a Tab.
type run struct {
	*Tab
	options        Options // the Tab's, with this caller's Session and Allow
	id             string  // tells the page one call from the next
	ctx            context.Context
	abort          context.CancelCauseFunc
	answer         *Answer           // nil in a call that only reads, which answers no dialog
	hello          *devtools.Pending // the first call, whose reply shows that the page is alive
	changed        chan struct{}
	acted          *frame // where the input went
	awaiting       string // what a timeout would have been waiting for
	sent           bool   // input is on its way, or has arrived
	loadError      string // the browser's code for a navigation that failed
	reviving       bool   // the tab had crashed
	expectDownload bool
	downloads      *downloadWatcher
	valueChecks    []valueCheck
	tabsBefore     []devtools.Target // of a click with modifiers, whose new tab has no opener
	lastThrow      string            // of a script that Wait runs
	blockedSubmit  string            // the report of it
	modifiers      int               // the keys that are held
	mac            bool              // the browser runs on macOS
	awake          bool              // the page is being told that it is visible

	// The Tab's mutex guards these.
	outcome            Outcome
	loads              map[string]*load
	popups             []string
	leaving            bool // the action is a navigation, which a crash does not stop
	holding, searching bool // what there is to undo on the tab's own link
	chooser            *fileChooser
	drag               []byte
	links              []*link
	undo               []func(ctx context.Context)
}

func (t *Tab) within(ctx context.Context, answer *Answer, work func(r *run) error) (Outcome, error) {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, DefaultTimeout)
		defer cancel()
	}
	t, endTurn, turnErr := t.takeTurn(ctx)
	if turnErr != nil {
		return Outcome{}, turnErr
	}
	defer endTurn()
	r := &run{Tab: t, options: t.optionsFor(ctx), id: rand.Text(), answer: answer, changed: make(chan struct{}, 1), loads: map[string]*load{}}
	r.ctx, r.abort = context.WithCancelCause(ctx)
	defer r.abort(nil)
	t.drain(t.link)
	t.locked(func() { t.current = r })

	r.askTakenBack()
	err := r.explain(work(r))
	r.collectTakenBack()

	t.locked(func() { t.current = nil })
	r.tidy()
	return r.outcome, err
}

// greet starts a run that needs a live page. It does not wait for the page, so
// calls that are safe to repeat can share its round trip.
func (r *run) greet() error {
	if r.hello != nil {
		return nil
	}
	var blocked error
	r.locked(func() { blocked = r.blocker() })
	if blocked != nil && (!r.leaving || !errors.Is(blocked, ErrCrashed)) {
		return blocked
	}
	hello := r.link.Send(r.ctx, "Page.enable", params{"enableFileChooserOpenedEvent": true})
	r.hello = hello
	watchdog := time.AfterFunc(silenceLimit, func() { r.diagnoseSilence(hello) })
	r.afterwards(func(context.Context) { watchdog.Stop() })
	return nil
}

// greeted waits until the page answers. A call that changes something must not
// be sent before: it would run when the page wakes, long after it was given up.
func (r *run) greeted() error {
	if err := r.greet(); err != nil {
		return err
	}
	return r.hello.Wait(nil)
}

func (t *Tab) locked(work func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	work()
}

// afterwards undoes something when the run ends, so that a kept connection leaves no trace.
func (r *run) afterwards(undo func(ctx context.Context)) {
	r.locked(func() { r.undo = append(r.undo, undo) })
}

func (r *run) tidy() {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), time.Second)
	defer cancel()
	for _, undo := range slices.Backward(r.undo) {
		undo(ctx)
	}
	for _, l := range r.links {
		l.Close()
	}
}

// wake makes a hidden tab draw and take input, without bringing it to the front.
func (r *run) wake() error {
	r.awake = true
	r.afterwards(func(ctx context.Context) {
		r.link.Send(ctx, "Emulation.setFocusEmulationEnabled", emulation.NewSetFocusEmulationEnabledArgs(false))
	})
	return r.link.Call(r.ctx, "Emulation.setFocusEmulationEnabled", emulation.NewSetFocusEmulationEnabledArgs(true), nil)
}

// signal ends a pause.
func (r *run) signal() {
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// pause sleeps, unless the run ends or an event comes first.
func (r *run) pause(length time.Duration) error {
	timer := time.NewTimer(length)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-r.changed:
	case <-r.ctx.Done():
		return r.ctx.Err()
	case <-r.link.Done():
		return devtools.ErrConnLost
	}
	return nil
}

// passing marks a failure that may be over in a moment, and in which nothing reached the page.
type passing struct{ error }

func (p passing) Unwrap() error { return p.error }

// persist repeats try while it fails in a passing way, for as long as the Tab has patience.
func (r *run) persist(try func() error) error {
	var giveUp time.Time
	var last error
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := try()
		if last != nil && errors.Is(err, context.DeadlineExceeded) && !r.sent {
			return last
		}
		again, ok := errors.AsType[passing](err)
		if !ok {
			return err
		}
		if last = again.error; giveUp.IsZero() {
			giveUp = time.Now().Add(r.options.Patience)
		}
		if time.Now().After(giveUp) || r.pause(pause) != nil {
			return last
		}
	}
}

func (r *run) did(format string, args ...any) {
	r.locked(func() { r.outcome.Did = fmt.Sprintf(format, args...) })
}

func (r *run) note(text string) {
	r.locked(func() { r.outcome.Notes = append(r.outcome.Notes, text) })
}

// advise is note with a clause that recommends remedies, as in fault.Advise.
func (r *run) advise(text, clause string, remedies ...fault.Remedy) {
	note := fault.Message{Text: text}.Advise(clause, remedies...)
	r.locked(func() {
		r.outcome.Notes = append(r.outcome.Notes, note.Text)
		r.outcome.Advice = append(r.outcome.Advice, note.Advice...)
	})
}

// holdObjects arranges for the handles that this run takes on a link to be released.
func (r *run) holdObjects(l *link) {
	r.locked(func() {
		if l == r.link && !r.holding {
			r.holding = true
			r.undo = append(r.undo, func(ctx context.Context) {
				l.Send(ctx, "Runtime.releaseObjectGroup", runtime.NewReleaseObjectGroupArgs(objectGroup))
			})
		}
	})
}
