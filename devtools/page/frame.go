package page

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/dom"
	cdppage "github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"bp/devtools"
)

// frameLimit is how long a frame may take to answer before the page is read without it.
const frameLimit = 6 * time.Second

// errGone says that a call met a document that is no longer there.
var errGone = errors.New("the page changed to another while bp was working in it; take a new snapshot")

// frame is bp's isolated world in one document.
type frame struct {
	*run
	ctx       context.Context // the run's, or a shorter one for a frame that may be given up
	link      *link
	id        string
	context   int
	parent    *frame
	slot      int // the parent's number for this frame's element
	installed bool
	// epoch is the Tab's worldEpoch when the main frame was entered.
	epoch int
	// documentNode is the backend id of a document that is not the first of its link.
	documentNode int
	// document is the answer of askForDocument, if it was asked ahead.
	document *devtools.Pending
}

// top enters the tab's main document.
func (r *run) top() (*frame, error) {
	// A kept tab is mostly in the document that it was in, so the question of its address shares a round trip.
	var address *devtools.Pending
	if r.options.Allow != nil && r.lastWorld != 0 && r.greet() == nil {
		address = (&frame{ctx: r.ctx, link: r.link, context: r.lastWorld}).evaluate("location.href")
	}
	f, err := r.topUnvetted()
	if err != nil {
		return nil, err
	}
	var known string
	if address != nil && f.context == r.lastWorld && f.decode(address, &known) == nil {
		return f, f.allow(known)
	}
	r.lastWorld = f.context
	return f, f.vet()
}

func (r *run) topUnvetted() (*frame, error) {
	if err := r.greet(); err != nil {
		return nil, err
	}
	f, known := r.knownWorld()
	if known {
		return f, nil
	}
	err := f.enter()
	if _, refused := errors.AsType[*devtools.CallError](err); refused {
		// After a prerendered page has taken over, the frame's id is not the tab's.
		var tree struct {
			FrameTree struct{ Frame struct{ ID string } }
		}
		if err = r.link.Call(r.ctx, "Page.getFrameTree", nil, &tree); err == nil {
			f.id = tree.FrameTree.Frame.ID
			r.locked(func() { r.mainFrame = f.id })
			err = f.enter()
		}
	}
	return f, orGone(err)
}

// knownWorld returns the main frame, and whether its world is known from an earlier call, which saves a round trip.
func (r *run) knownWorld() (*frame, bool) {
	r.drain(r.link)
	r.mu.Lock()
	defer r.mu.Unlock()
	f := &frame{run: r, ctx: r.ctx, link: r.link, id: r.mainFrame, context: r.world, installed: r.world != 0, epoch: r.worldEpoch}
	return f, f.installed
}

// noteWorld remembers the main frame's world after a call of the script, or forgets it after a failure.
func (f *frame) noteWorld(err error) {
	if f.parent != nil {
		return
	}
	f.drain(f.link)
	f.locked(func() {
		f.world = 0
		if err == nil && f.epoch == f.worldEpoch && f.arriving == "" {
			f.world = f.context
		}
	})
}

func (f *frame) enter() error {
	var world struct {
		Context int `json:"executionContextId"`
	}
	err := f.link.Call(f.ctx, "Page.createIsolatedWorld", cdppage.NewCreateIsolatedWorldArgs(cdppage.FrameID(f.id)).SetWorldName(worldName()), &world)
	f.context = world.Context
	return err
}

// child enters the document of one of this document's frames.
func (f *frame) child(slot int) (*frame, error) {
	element, err := f.object("frameElement", slot)
	if err != nil {
		return nil, err
	}
	var described struct {
		Node struct {
			FrameID  string `json:"frameId"`
			Document struct {
				Node int `json:"backendNodeId"`
			} `json:"contentDocument"`
		} `json:"node"`
	}
	if element != "" {
		err = f.link.Call(f.ctx, "DOM.describeNode", dom.NewDescribeNodeArgs().SetObjectID(runtime.RemoteObjectID(element)), &described)
	}
	if err != nil || described.Node.FrameID == "" {
		return nil, orGone(cmp.Or(err, errGone))
	}
	child := &frame{run: f.run, ctx: f.ctx, link: f.link, id: described.Node.FrameID, parent: f, slot: slot, documentNode: described.Node.Document.Node}
	err = child.enter()
	if _, refused := errors.AsType[*devtools.CallError](err); refused {
		// It lives in another process, which makes it a target of its own.
		child.documentNode = 0
		if child.link, err = f.dialFrame(child.id); err == nil {
			err = child.enter()
		}
	}
	if err != nil {
		return nil, orGone(err)
	}
	return child, child.vet()
}

func (r *run) dialFrame(id string) (*link, error) {
	l, err := r.dial(r.ctx, id)
	if errors.Is(err, devtools.ErrNoTarget) {
		// A frame becomes a target only once somebody has listed the targets.
		if _, err = r.browser.Targets(r.ctx); err == nil {
			l, err = r.dial(r.ctx, id)
		}
	}
	if err != nil {
		return nil, err
	}
	r.locked(func() { r.links = append(r.links, l) })
	if r.answer != nil {
		l.Send(r.ctx, "Page.enable", params{"enableFileChooserOpenedEvent": true})
	}
	return l, nil
}

// vet puts the document's URL to the caller. Later calls name this document's
// world, so they fail if another document takes its place.
func (f *frame) vet() error {
	if f.options.Allow == nil {
		return nil
	}
	var address string
	if err := f.decode(f.evaluate("location.href"), &address); err != nil {
		return err
	}
	return f.allow(address)
}

// forbidden is the caller's refusal of a URL.
type forbidden struct{ error }

func (f forbidden) Unwrap() error { return f.error }

func (r *run) allow(address string) error {
	// These show nothing of their own: a blank page, a frame's inline content, a failed load.
	if r.options.Allow == nil || address == devtools.BlankPage || address == "about:srcdoc" || address == errorPage {
		return nil
	}
	if err := r.options.Allow(address); err != nil {
		return forbidden{err}
	}
	return nil
}

// eachChild visits frames side by side and returns each one's error. A frame
// that hangs is given up in time for the rest to be of use.
func (f *frame) eachChild(slots []int, visit func(i int, child *frame) error) []error {
	deadline, _ := f.ctx.Deadline()
	ctx, cancel := context.WithTimeout(f.ctx, min(max(frameLimit, f.options.Patience), time.Until(deadline)*2/3))
	defer cancel()
	hurried := *f
	hurried.ctx = ctx
	failures := make([]error, len(slots))
	var visits sync.WaitGroup
	for i, slot := range slots {
		visits.Go(func() {
			child, err := hurried.child(slot)
			if failures[i] = err; err == nil {
				failures[i] = visit(i, child)
			}
		})
	}
	visits.Wait()
	return failures
}

// during returns the frame with another context, for a call that must outlast the run's.
func (f *frame) during(ctx context.Context) *frame {
	late := *f
	late.ctx = ctx
	return &late
}

// unhurried gives a frame from eachChild the run's own deadline back.
func (f *frame) unhurried() *frame {
	if f == nil {
		return nil
	}
	again := *f
	again.ctx, again.parent = f.run.ctx, f.parent.unhurried()
	return &again
}

// vetFrames vets every frame in view, before a picture shows them all.
func (f *frame) vetFrames() error {
	if f.options.Allow == nil {
		return nil
	}
	var slots []int
	if err := f.call(&slots, "frameSlotsShown"); err != nil {
		return err
	}
	for _, err := range f.eachChild(slots, func(_ int, child *frame) error { return child.vetFrames() }) {
		if err != nil && !errors.Is(err, errGone) {
			return err
		}
	}
	return nil
}
