package devtools_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
	"bp/devtools/browsertest"
)

func TestConnOnRealBrowser(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t, browsertest.Options{})
	id := browsertest.Open(t, browser.Endpoint, devtools.BlankPage)
	tab, err := browser.DialTarget(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	defer tab.Close()

	t.Run("large messages pass both ways", func(t *testing.T) {
		text := strings.Repeat("é<x", 1<<20)
		if got := browsertest.Eval[string](t, browser.Endpoint, id, `"`+text+`"`); got != text {
			t.Errorf("got %d bytes back, want %d", len(got), len(text))
		}
	})
	t.Run("pipelined calls keep their order", func(t *testing.T) {
		var last *devtools.Pending
		for _, digit := range "0123456789" {
			last = tab.Send(t.Context(), "Runtime.evaluate", runtime.NewEvaluateArgs(`globalThis.s = (globalThis.s ?? "") + "`+string(digit)+`"`))
		}
		var reply runtime.EvaluateReply
		if err := last.Wait(&reply); err != nil || string(reply.Result.Value) != `"0123456789"` {
			t.Errorf("got %s, %v", reply.Result.Value, err)
		}
	})
	t.Run("an event is queued before the reply that follows it", func(t *testing.T) {
		events := tab.Listen("Runtime.executionContextCreated")
		defer events.Close()
		if err := tab.Call(t.Context(), "Runtime.enable", nil, nil); err != nil {
			t.Fatal(err)
		}
		if _, ok := events.Poll(); !ok {
			t.Error("no event")
		}
	})
	t.Run("a refusal and a missing tab have their own errors", func(t *testing.T) {
		if _, ok := errors.AsType[*devtools.CallError](tab.Call(t.Context(), "No.suchMethod", nil, nil)); !ok {
			t.Error("want a CallError")
		}
		if _, err := browser.DialTarget(t.Context(), "0000"); !errors.Is(err, devtools.ErrNoTarget) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("a call that a crash cuts off fails", func(t *testing.T) {
		if err := browser.FlushCookies(t.Context()); err != nil {
			t.Fatal(err)
		}
		call := tab.Send(t.Context(), "Runtime.evaluate", runtime.NewEvaluateArgs(`new Promise(() => {})`).SetAwaitPromise(true))
		browser.Kill()
		if err := call.Wait(nil); !errors.Is(err, devtools.ErrConnLost) {
			t.Errorf("got %v", err)
		}
	})
}

func TestFlatSessions(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t, browsertest.Options{})
	conn, err := browser.DialBrowser(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	attach := func(id string) *devtools.Conn {
		var attached target.AttachToTargetReply
		if err := conn.Call(t.Context(), "Target.attachToTarget", target.NewAttachToTargetArgs(target.ID(id)).SetFlatten(true), &attached); err != nil {
			t.Fatal(err)
		}
		return conn.Session(attached.SessionID)
	}
	closing := browsertest.Open(t, browser.Endpoint, devtools.BlankPage)
	first, second := attach(closing), attach(browsertest.Open(t, browser.Endpoint, "data:text/html,second"))

	strays := first.Listen("Runtime.executionContextCreated")
	if err := second.Call(t.Context(), "Runtime.enable", nil, nil); err != nil {
		t.Fatal(err)
	}
	if event, ok := strays.Poll(); ok {
		t.Errorf("one session got another's %s", event.Method)
	}
	call := first.Send(t.Context(), "Runtime.evaluate", runtime.NewEvaluateArgs(`new Promise(() => {})`).SetAwaitPromise(true))
	if err := browser.CloseTabs(t.Context(), closing); err != nil {
		t.Fatal(err)
	}
	if <-first.Done(); call.Wait(nil) == nil {
		t.Error("a call in a closed tab succeeded")
	}
	var reply runtime.EvaluateReply
	if err := second.Call(t.Context(), "Runtime.evaluate", runtime.NewEvaluateArgs("document.body.innerText"), &reply); err != nil || string(reply.Result.Value) != `"second"` {
		t.Errorf("the other session got %s, %v", reply.Result.Value, err)
	}
	conn.Close()
	if !second.Ended() {
		t.Error("a session outlived its connection")
	}
}
