package peer

import (
	"errors"
	"fmt"
	"net/netip"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// lookUp finds the socket's process in the system's table, and that process's user in its token.
func lookUp(from, to netip.AddrPort) (Peer, error) {
	sockets, err := allSockets()
	if err != nil {
		return Peer{}, err
	}
	found, err := findConnection(sockets, from, to)
	if err != nil {
		return Peer{}, err
	}
	if found.owner.Process == 0 {
		return Peer{}, errors.New("the system names no process for the connection")
	}
	user, started, err := userOf(found.owner.Process)
	switch {
	case errors.Is(err, windows.ERROR_ACCESS_DENIED):
		return Peer{}, fmt.Errorf("only an administrator may ask whose process %d is: %w", found.owner.Process, err)
	case err != nil:
		return Peer{}, fmt.Errorf("process %d: %w", found.owner.Process, err)
	case found.predates(started):
		return Peer{}, ErrGone
	}
	return Peer{User: user, Process: found.owner.Process}, nil
}

func userOf(pid int) (sid string, started time.Time, err error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return "", started, err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	var created, exited, inKernel, inUser windows.Filetime
	if err := windows.GetProcessTimes(process, &created, &exited, &inKernel, &inUser); err != nil {
		return "", started, err
	}
	var token windows.Token
	if err := windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token); err != nil {
		return "", started, err
	}
	defer func() { _ = token.Close() }()
	owner, err := token.GetTokenUser()
	if err != nil {
		return "", started, err
	}
	return owner.User.Sid.String(), time.Unix(0, created.Nanoseconds()), nil
}

func listenerOn(port int) (Peer, error) {
	sockets, err := allSockets()
	return findListener(sockets, port).owner, err
}

// allSockets reads both tables, since an IPv6 socket may speak IPv4.
func allSockets() ([]socket, error) {
	four, err := readTable(windows.AF_INET, rowIPv4)
	if err != nil {
		return nil, err
	}
	six, err := readTable(windows.AF_INET6, rowIPv6)
	if errors.Is(err, windows.ERROR_NOT_SUPPORTED) { // the machine has no IPv6
		return four, nil
	}
	return append(four, six...), err
}

var getExtendedTCPTable = windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetExtendedTcpTable")

func readTable(family uintptr, layout rowLayout) ([]socket, error) {
	const ownerModuleAll, unsorted, attempts = 8, 0, 8 // TCP_TABLE_OWNER_MODULE_ALL
	err := getExtendedTCPTable.Find()
	if err != nil {
		return nil, err
	}
	size := uint32(64 << 10)
	for range attempts {
		table := make([]byte, size)
		code, _, _ := getExtendedTCPTable.Call(uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)), unsorted, family, ownerModuleAll, 0)
		if code == 0 {
			return parseTCPTable(table, layout)
		}
		// A table that grows while it is read can fail in other ways than by being too large, so every error is tried again.
		err = windows.Errno(code)
		size += size / 4
	}
	return nil, fmt.Errorf("GetExtendedTcpTable: %w", err)
}
