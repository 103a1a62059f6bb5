package launcher

import (
	"context"
	"fmt"
	"time"

	"bp/devtools"
	"bp/launcher/process"
)

const (
	closePatience  = 15 * time.Second
	signalPatience = 5 * time.Second
	helperPatience = 2 * time.Second
)

// Ending says how Stop went.
type Ending int

// The ways that Stop succeeds.
const (
	WasStopped Ending = iota
	Closed
	Killed // it would not quit, so its newest cookies may not be on disk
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
	return l.end(ctx, instance, devtools.Local(instance.Port).SocketURL("/devtools/browser/"+instance.BrowserID))
}

// end asks over CDP first, since a signal often costs the newest cookies. The
// socket's URL holds the browser's id, so no other browser can be closed through it.
func (l Local) end(ctx context.Context, instance Instance, socketURL string) (Ending, error) {
	browser, ending := instance.Process, Closed
	group := process.Group(browser.PID)
	if !askToClose(ctx, instance.Port, socketURL) || !browser.Wait(ctx, closePatience) {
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
	l.forget()
	return ending, nil
}

func askToClose(ctx context.Context, port int, socketURL string) bool {
	if socketURL == "" {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, ProbeTimeout)
	defer cancel()
	browser, err := devtools.Local(port).Dial(ctx, socketURL)
	if err != nil {
		return false
	}
	defer browser.Close()
	_ = browser.Call(ctx, "Browser.close", nil, nil) // it may hang up before it replies
	return ctx.Err() == nil
}
