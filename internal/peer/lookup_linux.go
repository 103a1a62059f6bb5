package peer

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// The layout of struct inet_diag_req_v2 and struct inet_diag_msg, from linux/inet_diag.h.
const (
	requestBytes = 56
	requestID    = 8 // the offset of struct inet_diag_sockid

	replyBytes = 72
	replyState = 1
	replyUID   = 64
	replyInode = 68
)

// lookUp asks the kernel for the one socket that connects from one address to another.
func lookUp(from, to netip.AddrPort) (Peer, error) {
	reply, err := askKernel(diagRequest(from, to))
	if errors.Is(err, unix.ENOENT) {
		return Peer{}, ErrGone
	} else if err != nil {
		found, tableErr := lookUpInTable(from, to)
		if tableErr != nil {
			return Peer{}, fmt.Errorf("sock_diag: %w; /proc/net: %w", err, tableErr)
		}
		return found, nil
	}
	// A closed socket is said to be root's, and with none the kernel may answer with a listener.
	inode := binary.NativeEndian.Uint32(reply[replyInode:])
	if inode == 0 || reply[replyState] == unix.BPF_TCP_LISTEN {
		return Peer{}, ErrGone
	}
	return Peer{User: strconv.FormatUint(uint64(binary.NativeEndian.Uint32(reply[replyUID:])), 10), Inode: inode}, nil
}

func diagRequest(from, to netip.AddrPort) []byte {
	message := make([]byte, unix.SizeofNlMsghdr+requestBytes)
	binary.NativeEndian.PutUint32(message, uint32(len(message)))
	binary.NativeEndian.PutUint16(message[4:], unix.SOCK_DIAG_BY_FAMILY)
	binary.NativeEndian.PutUint16(message[6:], unix.NLM_F_REQUEST)

	request := message[unix.SizeofNlMsghdr:]
	source, destination := from.Addr().Unmap(), to.Addr().Unmap()
	request[0], request[1] = unix.AF_INET, unix.IPPROTO_TCP
	if source.Is6() {
		request[0] = unix.AF_INET6
	}
	const anyState, noCookie = 0xffffffff, 0xffffffffffffffff
	binary.NativeEndian.PutUint32(request[4:], anyState)
	id := request[requestID:]
	binary.BigEndian.PutUint16(id, from.Port())
	binary.BigEndian.PutUint16(id[2:], to.Port())
	copy(id[4:], source.AsSlice())
	copy(id[20:], destination.AsSlice())
	binary.NativeEndian.PutUint64(id[40:], noCookie)
	return message
}

func askKernel(request []byte) ([]byte, error) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(fd) }()
	if err := unix.Sendto(fd, request, 0, &unix.SockaddrNetlink{Family: unix.AF_NETLINK}); err != nil {
		return nil, err
	}
	buffer := make([]byte, 1024)
	n, err := unix.Read(fd, buffer) // the kernel has answered by the time that the request is sent
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseNetlinkMessage(buffer[:n])
	switch {
	case err != nil:
		return nil, err
	case len(messages) == 1 && messages[0].Header.Type == unix.NLMSG_ERROR && len(messages[0].Data) >= 4:
		return nil, unix.Errno(-int32(binary.NativeEndian.Uint32(messages[0].Data)))
	case len(messages) != 1 || len(messages[0].Data) < replyBytes:
		return nil, errors.New("the answer has an unknown shape")
	}
	return messages[0].Data, nil
}

// PIDs returns each peer's process, or 0 if it cannot be seen. It reads every process's open files, so it is slow.
func PIDs(peers []Peer) []int {
	pids := make([]int, len(peers))
	wanted := map[string][]int{}
	for i, p := range peers {
		if pids[i] = p.Process; p.Inode != 0 {
			socket := "socket:[" + strconv.FormatUint(uint64(p.Inode), 10) + "]"
			wanted[socket] = append(wanted[socket], i)
		}
	}
	processes, _ := os.ReadDir("/proc")
	for _, process := range slices.Backward(processes) {
		pid, err := strconv.Atoi(process.Name())
		if err != nil || len(wanted) == 0 {
			continue
		}
		dir := "/proc/" + process.Name() + "/fd/"
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			target, _ := os.Readlink(dir + file.Name())
			for _, i := range wanted[target] {
				pids[i] = pid
			}
			delete(wanted, target)
		}
	}
	return pids
}
