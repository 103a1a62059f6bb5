package peer

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// lookUp asks the table of all sockets, and then this user's processes. Since
// macOS 27 the table shows a program without a developer's signature only its own sockets.
func lookUp(from, to netip.AddrPort) (Peer, error) {
	all, tableErr := allSockets()
	if found, err := findConnection(all, from, to); err == nil {
		return found.owner, nil
	}
	own, err := ownSockets()
	if found, err := findConnection(own, from, to); err == nil {
		return found.owner, nil
	}
	if err := errors.Join(tableErr, err); err != nil {
		return Peer{}, err
	}
	return Peer{}, fmt.Errorf("%w, or is another user's and hidden by macOS", ErrGone)
}

// listenerOn does without the table, whose pid is only that of the last process to use the socket.
func listenerOn(port int) (Peer, error) {
	own, err := ownSockets()
	return findListener(own, port).owner, err
}

func allSockets() (sockets []socket, err error) {
	const name, attempts = "net.inet.tcp.pcblist_n", 4
	var table []byte
	for range attempts {
		if table, err = unix.SysctlRaw(name); !errors.Is(err, unix.ENOMEM) { // it has grown since it was measured
			break
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return parsePCBList(table)
}

// ownSockets lists the TCP sockets that this user's processes have open, as lsof does.
func ownSockets() (sockets []socket, err error) {
	processes, err := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Geteuid())
	if err != nil {
		return nil, fmt.Errorf("kern.proc.uid: %w", err)
	}
	for _, process := range processes {
		pid := int(process.Proc.P_pid)
		open, err := socketsOf(pid)
		// Another process may have ended, or be protected. If this one cannot be read, none can.
		if err != nil && pid == os.Getpid() {
			return nil, fmt.Errorf("proc_info: %w", err)
		}
		sockets = append(sockets, open...)
	}
	return sockets, nil
}

// Calls and flavours of proc_info, and the layout of struct proc_fdinfo, from bsd/sys/proc_info.h.
const (
	callProcess, flavourDescriptors = 2, 1
	callDescriptor, flavourSocket   = 3, 3

	descriptorBytes = 8
	descriptorType  = 4
	typeSocket      = 2
)

func socketsOf(pid int) (sockets []socket, err error) {
	size, err := procInfo(callProcess, pid, flavourDescriptors, 0, nil) // with room to spare
	if err != nil {
		return nil, err
	}
	list := make([]byte, size)
	if size, err = procInfo(callProcess, pid, flavourDescriptors, 0, list); err != nil {
		return nil, err
	}
	info := make([]byte, 2*infoBytes)
	for rest := list[:min(size, len(list))]; len(rest) >= descriptorBytes; rest = rest[descriptorBytes:] {
		if binary.LittleEndian.Uint32(rest[descriptorType:]) != typeSocket {
			continue
		}
		size, err := procInfo(callDescriptor, pid, flavourSocket, binary.LittleEndian.Uint32(rest), info)
		if errors.Is(err, unix.EBADF) || errors.Is(err, unix.ENOTSOCK) { // it has been closed since
			continue
		} else if err != nil {
			return sockets, err
		}
		if s, ok := parseSocketInfo(info[:size]); ok {
			s.owner = Peer{User: Self(), Process: pid}
			sockets = append(sockets, s)
		}
	}
	return sockets, nil
}

// procInfo is the system call behind libproc. With no buffer it returns the size that one needs.
func procInfo(call, pid, flavour int, descriptor uint32, buffer []byte) (int, error) {
	size, _, errno := unix.Syscall6(unix.SYS_PROC_INFO, uintptr(call), uintptr(pid), uintptr(flavour), uintptr(descriptor),
		uintptr(unsafe.Pointer(unsafe.SliceData(buffer))), uintptr(len(buffer)))
	if errno != 0 {
		return 0, errno
	}
	return int(size), nil
}
