package page

import (
	"context"
	"errors"
	"slices"

	"bp/devtools"
)

// rootListeners is more listeners than a control has. An element with that
// many is the root of a framework, which listens for everything below it.
const rootListeners = 40

// unseen is what CDP found in a document that no script can.
type unseen struct {
	Listeners []int `json:"listeners"` // backend ids of the nodes with a mouse listener
	Roots     int   `json:"roots"`     // shadow roots in this process's documents, closed ones included
	searchID  string
}

// needs is the part of unseen that the script has not been handed yet.
type needs struct {
	Listeners []int `json:"listeners"`
	Roots     bool  `json:"roots"`
}

// countRoots starts a search whose selector the browser also tries inside closed shadow roots.
func (f *frame) countRoots() func(*unseen) error {
	f.locked(func() {
		if f.link == f.run.link && !f.searching {
			f.searching = true
			f.undo = append(f.undo, func(ctx context.Context) { f.link.Send(ctx, "DOM.disable", nil) })
		}
	})
	f.link.Send(f.ctx, "DOM.enable", nil)
	call := f.link.Send(f.ctx, "DOM.performSearch", params{"query": ":host>:first-child"})
	return func(into *unseen) error {
		var search struct {
			ID    string `json:"searchId"`
			Count int    `json:"resultCount"`
		}
		err := call.Wait(&search)
		into.Roots, into.searchID = search.Count, search.ID
		return err
	}
}

// lookForUnseen asks for listeners, unless only text is wanted, and for shadow roots.
func (f *frame) lookForUnseen(listeners bool) (unseen, error) {
	seen := unseen{Listeners: []int{}}
	if !listeners {
		return seen, f.countRoots()(&seen)
	}
	document, err := f.pageDocument()
	if err != nil {
		return seen, err
	}
	call := f.link.Send(f.ctx, "DOMDebugger.getEventListeners", params{"objectId": document, "depth": -1, "pierce": true})
	roots := f.countRoots()
	f.afterwards(func(ctx context.Context) { f.link.Send(ctx, "Runtime.releaseObject", params{"objectId": document}) })
	var reply struct {
		Listeners []struct {
			Type string `json:"type"`
			Node int    `json:"backendNodeId"`
		} `json:"listeners"`
	}
	if err := call.Wait(&reply); err != nil {
		return seen, orGone(err)
	}
	counts := map[int]int{}
	for _, listener := range reply.Listeners {
		counts[listener.Node]++
	}
	for _, listener := range reply.Listeners {
		switch listener.Type {
		case "click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "drop":
			if count := counts[listener.Node]; count > 0 && count < rootListeners {
				seen.Listeners = append(seen.Listeners, listener.Node)
				delete(counts, listener.Node)
			}
		}
	}
	return seen, roots(&seen)
}

// pageDocument returns a handle on the document in the page's own world. Asking
// for listeners through a handle from an isolated world makes Chromium crash
// the tab at a later garbage collection. The handle has no object group, so
// the browser does not describe each handler's function.
func (f *frame) pageDocument() (string, error) {
	var reply struct {
		Result remote `json:"result"`
		Object remote `json:"object"`
	}
	call := f.document
	if f.documentNode != 0 {
		call = f.link.Send(f.ctx, "DOM.resolveNode", params{"backendNodeId": f.documentNode})
	} else if call == nil {
		call = askForDocument(f.ctx, f.link)
	}
	err := call.Wait(&reply)
	return reply.Result.ObjectID + reply.Object.ObjectID, orGone(err)
}

func askForDocument(ctx context.Context, l *link) *devtools.Pending {
	return l.Send(ctx, "Runtime.evaluate", params{"expression": "document"})
}

// handOver gives the script the nodes that it lacks. It keeps them, so each is handed over once.
func (f *frame) handOver(seen unseen, lacking needs) error {
	if lacking.Roots {
		nodes, err := f.rootChildren(seen)
		if err == nil {
			err = f.give("adoptRoots", seen.Roots, "nodeId", nodes)
		}
		if err != nil {
			return err
		}
	}
	for ids := range slices.Chunk(lacking.Listeners, 2000) {
		if err := f.give("adoptListeners", ids, "backendNodeId", ids); err != nil {
			return err
		}
	}
	return nil
}

func (f *frame) rootChildren(seen unseen) ([]int, error) {
	// Node ids exist only once the document was asked for, and asking again voids them.
	f.link.document.Lock()
	defer f.link.document.Unlock()
	if f.link.documentRun != f.run {
		f.link.documentRun = f.run
		f.link.Send(f.ctx, "DOM.getDocument", params{"depth": 0})
	}
	if err := f.countRoots()(&seen); err != nil || seen.Roots == 0 {
		return nil, err
	}
	var results struct {
		Nodes []int `json:"nodeIds"`
	}
	err := f.link.Call(f.ctx, "DOM.getSearchResults", params{"searchId": seen.searchID, "fromIndex": 0, "toIndex": seen.Roots}, &results)
	return results.Nodes, err
}

// give calls a function of the script with a value and the nodes that ids name.
func (f *frame) give(function string, value any, idKind string, ids []int) error {
	f.holdObjects(f.link)
	calls := make([]*devtools.Pending, len(ids))
	for i, id := range ids {
		calls[i] = f.link.Send(f.ctx, "DOM.resolveNode", params{idKind: id, "executionContextId": f.context, "objectGroup": objectGroup})
	}
	arguments := []params{{"value": value}}
	for _, call := range calls {
		var resolved struct {
			Object remote `json:"object"`
		}
		err := call.Wait(&resolved)
		if _, removed := errors.AsType[*devtools.CallError](err); err != nil && !removed {
			return err
		}
		if resolved.Object.ObjectID != "" {
			arguments = append(arguments, params{"objectId": resolved.Object.ObjectID})
		}
	}
	return f.decode(f.link.Send(f.ctx, "Runtime.callFunctionOn", params{
		"functionDeclaration": "(value, ...nodes) => " + scriptAPI + "?." + function + "(value, nodes)",
		"executionContextId":  f.context, "arguments": arguments, "returnByValue": true,
	}), nil)
}

// adoptClosedRoots reports whether there were shadow roots that the script did not know.
func (f *frame) adoptClosedRoots() (bool, error) {
	seen, err := f.lookForUnseen(false)
	if err != nil || seen.Roots == 0 {
		return false, err
	}
	var reply struct {
		Needs *needs `json:"needs"`
	}
	if err := f.call(&reply, "lacks", seen); err != nil || reply.Needs == nil {
		return false, err
	}
	return true, f.handOver(seen, *reply.Needs)
}
