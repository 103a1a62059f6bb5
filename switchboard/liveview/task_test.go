package liveview_test

import (
	"context"
	"sync/atomic"
	"testing"

	"bp/switchboard/liveview"
)

func (r rig) done(t *testing.T) {
	var signedIn atomic.Bool
	check := func(context.Context, string) liveview.Verdict {
		if signedIn.Load() {
			return liveview.Verdict{Text: "You are signed in."}
		}
		return liveview.Verdict{Unfinished: true, Text: "You are still signed out."}
	}
	begin := func() session {
		tab := r.newTab(t)
		view := r.handOver(t, liveview.Task{Tab: tab, URL: r.site + "/form.html", Check: check})
		s := r.join(t, tab, view, view.URL())
		s.Click("#done")
		s.Sees("#toast", "still signed out")
		return s
	}
	s := begin()
	s.Click("#toast-action")
	s.Sees("#message", "still signed out")

	s = begin()
	s.Photograph("signed-out")
	s.clickOn("#user")
	s.Type("on")
	s.expect("user.value", "on")
	signedIn.Store(true)
	s.Click("#done")
	s.Sees("#message", "You are signed in.")
	if ending := s.view.Ending(); ending != liveview.PressedDone {
		t.Errorf("the view ended as %q", ending)
	}
}

func (r rig) request(t *testing.T) {
	const message = `<img src=x onerror="document.title = 1"> Solve it`
	other, tab := r.agentsTab(t, r.site+"/tools.html"), r.agentsTab(t, r.site+"/form.html")
	view := r.handOver(t, liveview.Task{Tab: tab, Message: message})
	s := r.join(t, tab, view, view.URL())
	s.Sees("#request", message)
	s.WaitFor(`tabs.children.length === 1 && !tabs.querySelector('[data-key="` + other + `"]')`)
	s.Photograph("request")
	s.Click("#cancel")
	s.Sees("#message", "Cancelled")
	if ending := view.Ending(); ending != liveview.PressedCancel {
		t.Errorf("the view ended as %q", ending)
	}

	s.view = r.handOver(t, liveview.Task{Tab: tab, Message: message})
	must(t, r.remote.CloseTabs(t.Context(), tab))
	s.waitForEnd()
	if ending := s.view.Ending(); ending != liveview.TabClosed {
		t.Errorf("with its tab closed, the view ended as %q", ending)
	}
}
