package policy

import (
	"context"
	"fmt"

	"github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
	"bp/devtools/intercept"
)

// guardPopups stops the first request of the tab's pop-ups, which comes before anyone can attach to
// them. Only the browser as a whole sees that request. It then shows every tab's, and the others go on.
func (g *NavigationGuard) guardPopups(ctx context.Context, browser *devtools.Endpoint) error {
	conn, err := browser.DialBrowser(ctx)
	if err != nil {
		return err
	}
	g.conns = append(g.conns, conn)
	tab := g.conns[0]
	go func() {
		select {
		case <-tab.Done():
			conn.Close()
		case <-conn.Done():
		}
	}()
	_, err = intercept.Add(ctx, conn, intercept.Rule{Patterns: g.patterns(), OnRequest: func(ctx context.Context, request *intercept.Request) intercept.Verdict {
		return g.judgeAnyRequest(ctx, conn, request)
	}})
	return err
}

// judgeAnyRequest closes a tab that asks for a refused address if it came from the guarded one.
func (g *NavigationGuard) judgeAnyRequest(ctx context.Context, browser *devtools.Conn, request *intercept.Request) intercept.Verdict {
	ctx, cancel := context.WithTimeout(ctx, devtools.StepTimeout)
	defer cancel()
	frame := target.ID(request.FrameID)
	isPopup, lookErr := g.hasOpened(ctx, browser, frame)
	if lookErr == nil && !isPopup {
		return intercept.Continue()
	}
	refusal := g.addresses.Vet(request.Request.URL)
	if refusal == nil {
		return intercept.Continue()
	}
	if isPopup {
		g.refuse(fmt.Errorf("its new tab was closed: %w", refusal))
		_ = browser.Call(ctx, "Target.closeTarget", target.NewCloseTargetArgs(frame), nil) // the request is stopped either way
	}
	return stop()
}

// hasOpened reports whether a frame is a tab that the guarded one opened, directly or through others.
func (g *NavigationGuard) hasOpened(ctx context.Context, browser *devtools.Conn, frame target.ID) (bool, error) {
	if string(frame) == g.tab {
		return false, nil
	}
	var open target.GetTargetsReply
	if err := browser.Call(ctx, "Target.getTargets", nil, &open); err != nil {
		return false, err
	}
	openers := map[target.ID]target.ID{}
	for _, info := range open.TargetInfos {
		if info.OpenerID != nil {
			openers[info.TargetID] = *info.OpenerID
		}
	}
	for range openers { // tabs can be each other's openers
		if frame = openers[frame]; string(frame) == g.tab {
			return true, nil
		}
	}
	return false, nil
}
