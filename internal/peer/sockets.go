package peer

import (
	"errors"
	"net/netip"
	"time"
)

var errUnknownLayout = errors.New("the system's table of sockets has an unknown layout")

// socket is one row of a system's table of TCP sockets.
type socket struct {
	local, remote netip.AddrPort
	listening     bool
	// held says that a process still has it open. One that was closed lingers in the table.
	held bool
	// owner holds whatever the table says of it.
	owner Peer
	// bound is when it got its port. Only Windows tells that.
	bound time.Time
}

// plain writes an address as the tables are compared: IPv4 as itself, and with no zone.
func plain(address netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(address.Addr().Unmap().WithZone(""), address.Port())
}

// findConnection returns the open socket that connects from one address to another.
func findConnection(sockets []socket, from, to netip.AddrPort) (socket, error) {
	for _, s := range sockets {
		if s.held && !s.listening && plain(s.local) == plain(from) && plain(s.remote) == plain(to) {
			return s, nil
		}
	}
	return socket{}, ErrGone
}

// findListener returns the socket that takes connections to 127.0.0.1:port, or the zero one. The most specific address wins.
func findListener(sockets []socket, port int) socket {
	for _, address := range []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv4Unspecified(), netip.IPv6Unspecified()} {
		for _, s := range sockets {
			if s.listening && plain(s.local) == netip.AddrPortFrom(address, uint16(port)) {
				return s
			}
		}
	}
	return socket{}
}
