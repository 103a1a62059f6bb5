package peer

import (
	"encoding/binary"
	"net/netip"
	"strconv"
)

// The records of the sysctl net.inet.tcp.pcblist_n, from XNU's bsd/netinet/in_pcblist.c. Each
// begins with its length and kind, and is padded to 8 bytes. Their fields are packed to 4 bytes.
const (
	generationBytes = 24 // struct xinpgen, which opens and closes the list

	kindAddresses = 0x10 // struct xinpcb_n
	pcbRemotePort = 16
	pcbLocalPort  = 18
	pcbVersion    = 44
	pcbRemoteIP   = 48
	pcbLocalIP    = 64
	pcbBytes      = 80

	kindSocket   = 0x1 // struct xsocket_n, which follows its addresses
	socketOption = 20
	socketState  = 26
	socketUID    = 64
	socketPID    = 68
	socketBytes  = 72
)

// The layout of struct socket_fdinfo, from bsd/sys/proc_info.h.
const (
	infoOption     = 188
	infoKind       = 256
	infoRemotePort = 264
	infoLocalPort  = 268
	infoVersion    = 288
	infoRemoteIP   = 296
	infoLocalIP    = 312
	infoBytes      = 792

	infoKindTCP = 2
)

// Flags in both.
const (
	versionIPv4     = 0x1 // INP_IPV4
	optionListening = 0x2 // SO_ACCEPTCONN
	stateClosed     = 0x1 // SS_NOFDREF
)

// parsePCBList reads macOS's table of all TCP sockets.
func parsePCBList(table []byte) (sockets []socket, err error) {
	if len(table) < generationBytes || binary.LittleEndian.Uint32(table) != generationBytes {
		return nil, errUnknownLayout
	}
	var addresses []byte
	for rest := table[generationBytes:]; len(rest) > generationBytes; {
		length, kind := int(binary.LittleEndian.Uint32(rest)), binary.LittleEndian.Uint32(rest[4:])
		padded := (length + 7) &^ 7
		if length < 8 || padded > len(rest) {
			return nil, errUnknownLayout
		}
		record := rest[:length]
		rest = rest[padded:]
		switch kind {
		case kindAddresses:
			addresses = record
		case kindSocket:
			if len(addresses) < pcbBytes || length < socketBytes {
				return nil, errUnknownLayout
			}
			sockets = append(sockets, socketOfRecords(addresses, record))
			addresses = nil
		}
	}
	return sockets, nil
}

func socketOfRecords(addresses, record []byte) socket {
	version := addresses[pcbVersion]
	uid, pid := binary.LittleEndian.Uint32(record[socketUID:]), int(binary.LittleEndian.Uint32(record[socketPID:]))
	return socket{
		local:     macAddress(version, addresses[pcbLocalIP:], addresses[pcbLocalPort:]),
		remote:    macAddress(version, addresses[pcbRemoteIP:], addresses[pcbRemotePort:]),
		listening: record[socketOption]&optionListening != 0,
		// Addresses that have outlived their socket get a record of zeros, which would read as root's.
		held:  pid != 0 && record[socketState]&stateClosed == 0,
		owner: Peer{User: strconv.FormatUint(uint64(uid), 10), Process: pid},
	}
}

// parseSocketInfo reads what macOS says of one socket that a process has open. It reports false unless that is a TCP socket.
func parseSocketInfo(info []byte) (socket, bool) {
	if len(info) < infoBytes || binary.LittleEndian.Uint32(info[infoKind:]) != infoKindTCP {
		return socket{}, false
	}
	return socket{
		local:     macAddress(info[infoVersion], info[infoLocalIP:], info[infoLocalPort:]),
		remote:    macAddress(info[infoVersion], info[infoRemoteIP:], info[infoRemotePort:]),
		listening: info[infoOption]&optionListening != 0,
		held:      true,
	}, true
}

// macAddress reads a field of 16 bytes, whose last 4 hold an IPv4 address.
func macAddress(version byte, ip, port []byte) netip.AddrPort {
	address := netip.AddrFrom16([16]byte(ip))
	if version&versionIPv4 != 0 {
		address = netip.AddrFrom4([4]byte(ip[12:]))
	}
	return netip.AddrPortFrom(address, binary.BigEndian.Uint16(port))
}
