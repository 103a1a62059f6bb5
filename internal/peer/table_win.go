package peer

import (
	"encoding/binary"
	"net/netip"
	"time"
)

// rowLayout holds the offsets in a row of GetExtendedTcpTable, from tcpmib.h.
type rowLayout struct {
	bytes, ipBytes                           int
	localIP, localPort, remoteIP, remotePort int
	state, pid, bound                        int
}

var (
	// MIB_TCPROW_OWNER_MODULE
	rowIPv4 = rowLayout{bytes: 160, ipBytes: 4, state: 0, localIP: 4, localPort: 8, remoteIP: 12, remotePort: 16, pid: 20, bound: 24}
	// MIB_TCP6ROW_OWNER_MODULE
	rowIPv6 = rowLayout{bytes: 192, ipBytes: 16, localIP: 0, localPort: 20, remoteIP: 24, remotePort: 44, state: 48, pid: 52, bound: 56}
)

const (
	firstRow = 8 // after the count and its padding

	mibListen   = 2
	mibTimeWait = 11
)

// parseTCPTable reads one of Windows' tables of TCP sockets.
func parseTCPTable(table []byte, layout rowLayout) (sockets []socket, err error) {
	if len(table) < firstRow {
		return nil, errUnknownLayout
	}
	count := int(binary.LittleEndian.Uint32(table))
	if count > (len(table)-firstRow)/layout.bytes {
		return nil, errUnknownLayout
	}
	for i := range count {
		row := table[firstRow+i*layout.bytes:]
		address := func(ip, port int) netip.AddrPort {
			parsed, _ := netip.AddrFromSlice(row[ip : ip+layout.ipBytes])
			return netip.AddrPortFrom(parsed, binary.BigEndian.Uint16(row[port:]))
		}
		state, pid := binary.LittleEndian.Uint32(row[layout.state:]), int(binary.LittleEndian.Uint32(row[layout.pid:]))
		sockets = append(sockets, socket{
			local:     address(layout.localIP, layout.localPort),
			remote:    address(layout.remoteIP, layout.remotePort),
			listening: state == mibListen,
			held:      state != mibTimeWait,
			owner:     Peer{Process: pid},
			bound:     fromFileTime(binary.LittleEndian.Uint64(row[layout.bound:])),
		})
	}
	return sockets, nil
}

// fromFileTime reads a count of 100 ns since 1601, in which 0 is no time.
func fromFileTime(ticks uint64) time.Time {
	const perSecond, secondsBefore1970 = 10_000_000, 11_644_473_600
	if ticks == 0 {
		return time.Time{}
	}
	return time.Unix(int64(ticks/perSecond)-secondsBefore1970, int64(ticks%perSecond)*100)
}

// predates reports whether the socket is older than the process that has its pid now. The table names
// the process that bound it, which may have handed it on and ended, and left its pid to another user's.
func (s socket) predates(processStart time.Time) bool {
	const clockTick = 16 * time.Millisecond
	return !s.bound.IsZero() && processStart.After(s.bound.Add(2*clockTick))
}
