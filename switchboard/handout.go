package switchboard

import (
	"context"
	"net/url"
	"strings"

	"bp/devtools"
	"bp/switchboard/config"
)

// Address is what another tool is given to reach a browser. It holds no secret.
type Address struct {
	URL    string
	Socket string
	// Relayed is true for an address of the switchboard, whose Socket outlives restarts.
	Relayed bool
}

func relayed(address string) Address {
	return Address{URL: address, Socket: "ws" + strings.TrimPrefix(address, "http") + "/cdp", Relayed: true}
}

// String is the browser's address for people and logs. A tunnel's own port changes, so it is not shown.
func (b *Browser) String() string {
	if b.shown != "" {
		return b.shown
	}
	return b.Endpoint.String()
}

// Handout returns a browser's address for other tools. It is the switchboard's
// where the browser's own is a tunnel's, which may change, or may hold a secret.
func (b *Board) Handout(ctx context.Context, browser *Browser) (Address, error) {
	switch {
	case browser.shown != "":
		return relayed(browser.shown), nil
	case browser.HoldsSecret():
		answer, err := b.order(ctx, browser.Profile, Order{Door: true})
		return relayed(devtools.Local(answer.Door).URL()), err
	case browser.SocketOnly():
		return Address{URL: browser.URL(), Socket: browser.URL()}, nil
	}
	return Address{URL: browser.URL(), Socket: browser.Info.WebSocketURL}, nil
}

// Pinned returns the switchboard's address for one profile, and starts the switchboard if need be.
func (b *Board) Pinned(ctx context.Context, p *config.Profile) (Address, error) {
	_, err := b.order(ctx, p, Order{})
	return relayed("http://" + b.Config.Listen + "/p/" + url.PathEscape(PinName(p))), err
}

// Following returns the address that follows the switch, and starts the switchboard if need be.
func (b *Board) Following(ctx context.Context) (address Address, err error) {
	if active, none := b.ActiveProfile(); none == nil && active.Err == nil {
		_, err = b.order(ctx, active, Order{})
	} else {
		_, err = b.ensureServer(ctx)
	}
	return relayed("http://" + b.Config.Listen), err
}

// PinName is what stands for a profile after /p/. A data folder's path would not do there.
func PinName(p *config.Profile) string {
	if p.IsPath {
		return config.FolderName(p.Name)
	}
	return p.Name
}
