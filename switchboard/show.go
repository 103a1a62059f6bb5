package switchboard

import (
	"context"
	"errors"
	"net/url"

	"bp/devtools"
	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/launcher"
	"bp/switchboard/config"
)

// Placing returns the same board with another placement for the windows of the browsers that it starts.
// A new board minimizes them.
func (b *Board) Placing(placement devtools.Placement) *Board {
	board := *b
	board.placement = placement
	return &board
}

// DesktopOf is nil for a browser whose windows nobody can have on their screen.
func DesktopOf(p *config.Profile, instance launcher.Instance) *devtools.Desktop {
	switch {
	case !p.IsRemote():
		return instance.Desktop()
	case p.URL != nil: // a hosted browser
		return nil
	}
	return &devtools.Desktop{}
}

// WebAddress completes a typed address, and refuses all but http and https.
// A link handler passes on whatever a mail or a chat message holds.
func WebAddress(typed string) (string, error) {
	address, err := devtools.NormalizeURL(typed)
	if err != nil {
		return "", err
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return "", fault.Usage.Errorf("that is not a web address; write one like https://example.com, since only http and https are shown")
	}
	return address, nil
}

// Show starts a profile's browser if need be, and is then the browser's Show. It starts none that would have no window.
func (b *Board) Show(ctx context.Context, p *config.Profile, mode Mode, address string) (browser *Browser, tab string, err error) {
	if !p.IsRemote() && p.Err == nil && wantsHeadless(p, mode) {
		if status := b.Status(ctx, p); status.Browser == nil {
			if !launcher.HasDisplay() {
				return nil, "", launcher.ErrNoDisplay
			}
			return nil, "", errNoWindow(p, "would start")
		}
	}
	if browser, err = b.Placing(devtools.InFront).Start(ctx, p, mode); err != nil {
		return nil, "", err
	}
	if browser.Instance.Headless {
		return nil, "", errNoWindow(p, "is running")
	}
	tab, err = browser.Show(ctx, address)
	return browser, tab, err
}

func errNoWindow(p *config.Profile, how string) error {
	return fault.Failed.Errorf("profile %q %s headless, so it has no window to show; `bp restart --headed %[3]s` gives it one, and `bp view -p %[3]s` shows it without one",
		p.Name, how, plaintext.ShellWord(p.Name))
}

// Show brings a browser's window to the front, and opens one if it has none.
// An address, if given, opens in a new tab, whose id is returned.
func (b *Browser) Show(ctx context.Context, address string) (tab string, err error) {
	tabs, err := b.Tabs(ctx)
	if err != nil {
		return "", err
	}
	switch {
	case address != "":
		return b.showNewTab(ctx, address, tabs)
	case len(tabs) == 0:
		return "", b.OpenFirstWindow(ctx, devtools.InFront)
	}
	front, err := b.FrontTab(ctx, tabs)
	if err != nil {
		return "", err
	}
	return "", b.ActivateTab(ctx, front)
}

func (b *Browser) showNewTab(ctx context.Context, address string, others []devtools.Target) (string, error) {
	opened, err := b.OpenTab(ctx, address)
	if err == nil {
		err = b.ActivateTab(ctx, opened.ID)
	}
	if errors.Is(err, devtools.ErrNoTarget) { // it did open, and the page or the person has closed it at once
		return opened.ID, nil
	}
	if err == nil && b.Launched && len(others) == 1 && others[0].IsEmpty() {
		err = b.CloseTabs(ctx, others[0].ID)
	}
	return opened.ID, err
}

// ShowSwitched raises the window of the browser that a person has switched to, if it has one on this machine.
// The switch has happened, so a failure here is only a remark.
func (b *Board) ShowSwitched(ctx context.Context, switched Switched) {
	if switched.Profile.IsRemote() || switched.Instance.Headless {
		return
	}
	if _, err := switched.Show(ctx, ""); err != nil {
		b.Noticef("Its window could not be brought to the front: %v", err)
	}
}
