package launcher

import (
	"context"
	"fmt"
	"os"
	"time"

	"bp/launcher/datadir"
	"bp/launcher/process"
)

const (
	closePatience  = 15 * time.Second
	signalPatience = 5 * time.Second
	helperPatience = 5 * time.Second
)

// Ending says how Stop went.
type Ending int

// The ways that Stop succeeds.
const (
	WasStopped Ending = iota
	Closed
	Killed // it would not quit, so its newest cookies may not be on disk
	Forgot // a headless shell could not save all its session cookies
)

// Stop quits a browser that bp started, and returns once it has gone.
func (l Local) Stop(ctx context.Context) (Ending, error) {
	unlock, err := l.Lock(ctx)
	if err != nil {
		return WasStopped, err
	}
	defer unlock()
	status := l.inspectSettled(ctx)
	instance := status.Instance
	switch {
	case status.State == Stopped:
		l.forget()
		return WasStopped, nil
	case instance.Process.PID == 0:
		return WasStopped, status.Err
	case !instance.StartedByBP:
		return WasStopped, fmt.Errorf("bp did not start the browser of %q, %s, and leaves it running; quit it yourself", l.Name, process.Describe(instance.Process.PID))
	}
	return l.end(ctx, instance)
}

// end asks over CDP first, since a signal often costs the newest cookies.
func (l Local) end(ctx context.Context, instance Instance) (Ending, error) {
	browser, ending := instance.Process, Closed
	group := process.Group(browser.PID)
	// A browser that dies while it quits has dropped the link to its socket, but not the socket.
	var socket datadir.Socket
	if lock, _ := datadir.ReadLock(instance.DataDir); lock.PID == browser.PID {
		socket = datadir.SocketOf(instance.DataDir)
	}
	asked, saved, err := l.askToClose(ctx, instance)
	if err != nil {
		return ending, fmt.Errorf("the browser of %q is left running, since its session cookies could not be saved: %w", l.Name, err)
	}
	if !saved && instance.IsShell {
		ending = Forgot
	}
	if !asked || !browser.Wait(ctx, closePatience) {
		if ctx.Err() == nil {
			browser.Interrupt()
		}
		if !browser.Wait(ctx, signalPatience) && ctx.Err() == nil {
			browser.Kill()
			ending = Killed
		}
	}
	if !browser.Wait(ctx, signalPatience) {
		return ending, fmt.Errorf("the browser of %q (pid %d) has not quit yet; run `bp stop %s` again", l.Name, browser.PID, l.Name)
	}
	// Its network and storage processes write the cookies.
	process.WaitGroup(ctx, group, helperPatience)
	socket.Remove()
	if instance.Piped {
		_ = os.RemoveAll(string(pipeDirOf(instance.DataDir)))
	}
	l.forget()
	return ending, nil
}

// askToClose reports whether the browser took the request, and whether a headless
// shell saved its session cookies first. One that does not answer is no error.
func (l Local) askToClose(ctx context.Context, instance Instance) (asked, saved bool, err error) {
	if instance.BrowserID == "" {
		return false, false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, ProbeTimeout)
	defer cancel()
	browser, err := instance.dial(ctx)
	if err != nil {
		return false, false, nil
	}
	defer browser.Close()
	if instance.IsShell {
		cookies, err := sessionCookies(ctx, browser)
		if err == nil {
			saved, err = makeLasting(ctx, browser, cookies)
		}
		if err != nil && ctx.Err() == nil {
			return false, false, err
		}
	}
	instance.Closing = true
	_ = l.record(instance)
	_ = browser.Call(ctx, "Browser.close", nil, nil) // it may hang up before it replies
	asked = ctx.Err() == nil
	return asked, asked && saved, nil
}
