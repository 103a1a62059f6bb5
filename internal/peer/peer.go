// Package peer tells who is at the other end of a loopback connection.
package peer

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os/user"
)

// ErrGone is why a peer that has hung up cannot be identified. What it sent may still be readable.
var ErrGone = errors.New("the other end has hung up")

// Peer is the socket at the other end of a connection.
type Peer struct {
	// User is a uid, or on Windows a SID.
	User string `json:"user"`
	// Process is 0 where the system tells only the Inode.
	Process int    `json:"process,omitempty"`
	Inode   uint32 `json:"inode,omitempty"`
}

// Of identifies the other end of a connection that this process has accepted.
func Of(conn net.Conn) (Peer, error) {
	near, nearErr := netip.ParseAddrPort(conn.LocalAddr().String())
	far, farErr := netip.ParseAddrPort(conn.RemoteAddr().String())
	if err := errors.Join(nearErr, farErr); err != nil {
		return Peer{}, err
	}
	return lookUp(far, near)
}

// Check fails if this system cannot tell who connects.
func Check() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	found, err := lookUp(conn.LocalAddr().(*net.TCPAddr).AddrPort(), listener.Addr().(*net.TCPAddr).AddrPort())
	if err == nil && found.User != Self() {
		err = fmt.Errorf("it takes user %s for user %s", Self(), found.User)
	}
	return err
}

// UserID turns a user's name or number into what Peer.User holds.
func UserID(nameOrNumber string) (string, error) {
	if isUserID(nameOrNumber) {
		return nameOrNumber, nil
	}
	found, err := user.Lookup(nameOrNumber)
	if err != nil {
		return "", err
	}
	return found.Uid, nil
}

// UserName is the name of the peer's user, or its number if it has none.
func (p Peer) UserName() string {
	if found, err := user.LookupId(p.User); err == nil {
		return found.Username
	}
	return p.User
}

// Listener returns the process that answers on 127.0.0.1:port. It is 0 if there
// is none that this user may see. It reads every process's sockets, so it is slow.
func Listener(port int) (pid int, err error) {
	found, err := listenerOn(port)
	if err != nil {
		return 0, fmt.Errorf("cannot tell which program listens on port %d: %w", port, err)
	}
	if found == (Peer{}) {
		return 0, nil
	}
	return PIDs([]Peer{found})[0], nil
}
