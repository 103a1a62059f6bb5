package peer

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

func listenerOn(port int) (Peer, error) {
	sockets, err := allSockets()
	return findListener(sockets, port).owner, err
}

// lookUpInTable is the slow way, for a kernel or sandbox that has no sock_diag.
func lookUpInTable(from, to netip.AddrPort) (Peer, error) {
	sockets, err := allSockets()
	if err != nil {
		return Peer{}, err
	}
	found, err := findConnection(sockets, from, to)
	return found.owner, err
}

func allSockets() ([]socket, error) {
	four, err := readTable("/proc/net/tcp")
	if err != nil {
		return nil, err
	}
	six, err := readTable("/proc/net/tcp6")
	if errors.Is(err, fs.ErrNotExist) { // the machine has no IPv6
		return four, nil
	}
	return append(four, six...), err
}

func readTable(path string) (sockets []socket, err error) {
	// Its columns, from the kernel's Documentation/networking/proc_net_tcp.rst.
	const local, remote, state, uid, inode, listening = 1, 2, 3, 7, 9, "0A"
	table, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	_, rows, _ := strings.Cut(string(table), "\n")
	for row := range strings.Lines(rows) {
		fields := strings.Fields(row)
		if len(fields) <= inode {
			return nil, errUnknownLayout
		}
		from, fromErr := parseHexAddress(fields[local])
		to, toErr := parseHexAddress(fields[remote])
		number, numberErr := strconv.ParseUint(fields[inode], 10, 32)
		if errors.Join(fromErr, toErr, numberErr) != nil {
			return nil, errUnknownLayout
		}
		sockets = append(sockets, socket{
			local: from, remote: to, listening: fields[state] == listening,
			held: number != 0, owner: Peer{User: fields[uid], Inode: uint32(number)},
		})
	}
	return sockets, nil
}

// parseHexAddress reads one such as 0100007F:2406, whose IP is printed as 32-bit words in the machine's byte order.
func parseHexAddress(text string) (netip.AddrPort, error) {
	ipText, portText, _ := strings.Cut(text, ":")
	ip, ipErr := hex.DecodeString(ipText)
	port, portErr := strconv.ParseUint(portText, 16, 16)
	for word := ip; len(word) >= 4; word = word[4:] {
		binary.NativeEndian.PutUint32(word, binary.BigEndian.Uint32(word))
	}
	address, _ := netip.AddrFromSlice(ip)
	return netip.AddrPortFrom(address, uint16(port)), errors.Join(ipErr, portErr)
}
