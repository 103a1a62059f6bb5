package devtools

import (
	"context"
	"errors"
	"strings"

	"github.com/mafredri/cdp/protocol/browser"
	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/target"
)

// Desktop marks a browser whose windows may be on a person's screen.
type Desktop struct {
	// These are for a browser that has no window, and will restore its last ones with the next. They may be nil.

	// RestoreOutOfSight has those windows leave the keyboard alone.
	RestoreOutOfSight func()
	// SelectedTab returns the position of the tab that was in front.
	SelectedTab func() int
}

// On returns the same endpoint for a browser on that desktop, or on none for nil.
func (e *Endpoint) On(desktop *Desktop) *Endpoint {
	return &Endpoint{base: e.base, route: e.route, server: e.server, desktop: desktop}
}

// IsOnDesktop reports whether a person may see the browser's windows.
func (e *Endpoint) IsOnDesktop() bool { return e.desktop != nil }

// Placement says how a browser's first window appears.
type Placement int

// The placements.
const (
	// Minimized keeps out of a person's way.
	Minimized Placement = iota
	// Unfocused is shown, as other tools need for their pages to draw, and leaves the keyboard where it is.
	Unfocused
	// InFront takes the keyboard.
	InFront
)

// OpenFirstWindow gives a browser that has no window its last ones back, or else an empty one.
func (e *Endpoint) OpenFirstWindow(ctx context.Context, placement Placement) error {
	conn, err := e.DialBrowser(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	address := "chrome://newtab/"
	if placement != InFront {
		address = BlankPage // the new-tab page would take the keyboard for its address bar
	}
	var selected int
	if placement == InFront && e.desktop != nil && e.desktop.SelectedTab != nil { // selecting a tab raises its window
		selected = e.desktop.SelectedTab()
	}
	opened, err := createTab(ctx, conn, e.firstWindow(address, placement))
	if err != nil {
		return err
	}
	// Beside restored tabs it is not needed, and each start would add one.
	tabs, err := e.Tabs(ctx)
	if err != nil || len(tabs) < 2 {
		return err
	}
	if err = e.CloseTabs(ctx, opened); err == nil && selected > 0 {
		selectTab(ctx, conn, selected)
	}
	return err
}

func (e *Endpoint) firstWindow(address string, placement Placement) ScratchTabArgs {
	args := ScratchTabArgs{CreateTargetArgs: *target.NewCreateTargetArgs(address)}
	if placement == InFront {
		return args
	}
	if args.SetBackground(true); placement == Minimized {
		args.WindowState = browser.WindowStateMinimized
	}
	if e.desktop != nil && e.desktop.RestoreOutOfSight != nil {
		e.desktop.RestoreOutOfSight()
	}
	return args
}

// createOutOfSight makes a blank tab that covers nothing and takes no keyboard.
// On a desktop it lies behind another tab, since a click in a front tab raises its window, even a minimized one.
func (e *Endpoint) createOutOfSight(ctx context.Context, conn *Conn, isScratch bool) (id string, err error) {
	// Where nobody looks, a window of its own keeps the page drawing with no help.
	onDesktop := e.hasVisibleWindows(ctx, conn)
	tab := ScratchTabArgs{CreateTargetArgs: *target.NewCreateTargetArgs(BlankPage).SetNewWindow(!onDesktop).SetBackground(true), IsScratch: isScratch}
	if id, err = createTab(ctx, conn, tab); !onDesktop || !isRefusal(err) {
		return id, err
	}
	// There is no window. If the browser refuses to open the first, another caller has just done so.
	if isScratch {
		window := e.firstWindow(BlankPage, Minimized) // it goes when its tab does
		window.IsScratch = true
		if id, err = createTab(ctx, conn, window); !isRefusal(err) {
			return id, err
		}
	} else if err := e.OpenFirstWindow(ctx, Minimized); err != nil && !isRefusal(err) {
		return "", err
	}
	return createTab(ctx, conn, tab)
}

// hasVisibleWindows asks the browser too, since bp does not know how a remote one was started.
func (e *Endpoint) hasVisibleWindows(ctx context.Context, conn *Conn) bool {
	var version browser.GetVersionReply
	return e.IsOnDesktop() && conn.Call(ctx, "Browser.getVersion", nil, &version) == nil && !strings.Contains(version.UserAgent, "Headless")
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*CallError](err)
	return refused
}

// KeepDrawing makes a tab that is out of sight draw and take input as a visible one does, until the connection closes.
func KeepDrawing(ctx context.Context, tab *Conn) error {
	return tab.Call(ctx, "Emulation.setFocusEmulationEnabled", emulation.NewSetFocusEmulationEnabledArgs(true), nil)
}
