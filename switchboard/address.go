package switchboard

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"bp/devtools"
	"bp/switchboard/config"
)

// Address is what another tool is given to reach a browser. It holds no secret.
type Address struct {
	URL    string
	Socket string
	// Relayed is true for an address that bp passes on to the browser's, whose Socket outlives restarts.
	Relayed bool
}

func relayed(address string) Address {
	return Address{URL: address, Socket: "ws" + strings.TrimPrefix(address, "http") + "/cdp", Relayed: true}
}

// IsRelayed reports whether tools reach a remote profile through a port of its
// keeper's, because its own address is a tunnel's or may hold a secret.
func IsRelayed(p *config.Profile) bool {
	return p.HasTunnel() || p.URL != nil && p.URL.HoldsSecret()
}

// directAddress is the address of a browser that has answered at an endpoint, if tools may be given that.
func directAddress(p *config.Profile, endpoint *devtools.Endpoint, version devtools.Version) Address {
	switch {
	case IsRelayed(p):
		return Address{}
	case endpoint.SocketOnly():
		return Address{URL: endpoint.URL(), Socket: endpoint.URL()}
	}
	return Address{URL: endpoint.URL(), Socket: version.WebSocketURL}
}

// String is the browser's address for people and logs.
func (b *Browser) String() string {
	if endpoint := ConfiguredEndpoint(b.Profile); endpoint != nil && b.Profile.IsRemote() {
		return endpoint.String()
	}
	return b.Address.URL
}

// Pinned returns the switchboard's address for one profile, and starts the switchboard if need be.
func (b *Board) Pinned(ctx context.Context, p *config.Profile) (Address, error) {
	return b.serverAddress(ctx, p, "/p/"+url.PathEscape(PinName(p)))
}

// Following returns the address that follows the switch, and starts the switchboard if need be.
func (b *Board) Following(ctx context.Context) (Address, error) {
	active, _ := b.ActiveProfile()
	return b.serverAddress(ctx, active, "")
}

func (b *Board) serverAddress(ctx context.Context, p *config.Profile, path string) (Address, error) {
	// Tools must get the browser that this shell's variables mean, and only a keeper can hold them.
	if p != nil && p.Err == nil && p.IsRemote() && p.Variables != nil {
		if err := b.Keeper(p).StartForRemote(ctx); err != nil {
			return Address{}, err
		}
	}
	_, err := b.Server().Ensure(ctx)
	return relayed("http://" + b.Config.Listen + path), err
}

// PinName is what stands for a profile after /p/. A data folder's path would not do there.
func PinName(p *config.Profile) string {
	if p.IsPath {
		return config.FolderName(p.Name)
	}
	return p.Name
}

// Whereabouts changes when a profile comes to mean another browser. It holds secrets.
func Whereabouts(p *config.Profile) string {
	switch {
	case p.URL != nil:
		return p.URL.Given()
	case p.IsRemote():
		return fmt.Sprintf("%q %q %q %q %d", p.Attach, p.Host, p.SSH, p.Tunnel, p.Port)
	}
	return fmt.Sprintf("%q %q", p.DataDir, p.Launch.ProfileDirectory)
}
