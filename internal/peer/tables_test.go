package peer

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// The structures below are the systems' own, field by field, so that the parsers' offsets are checked against a second count.

type xinpgen struct {
	Len, Count uint32
	Gen, SoGen uint64
}

type xinpcbN struct {
	Len, Kind               uint32
	Inpp                    uint64
	ForeignPort, LocalPort  [2]byte
	Ppcb, GenCount          uint64
	Flags, Flow             uint32
	VFlag, TTL, Protocol, _ byte
	Foreign, Local          [16]byte
	Depend4                 [4]byte
	Depend6                 [12]byte
	FlowHash, Flags2        uint32
}

type xsocketN struct {
	Len, Kind                             uint32
	So                                    uint64
	Type, _                               int16
	Options                               uint32
	Linger, State                         int16
	Pcb                                   uint64
	Protocol, Family                      int32
	QLen, IncQLen, QLimit, Timeo, Err, _  int16
	Pgid, OOBMark, UID, LastPID, EPID     uint32
	GenCount                              uint64
	Flags, Flags1, Uses, Retains, Filters uint32
}

type xtcpcbN struct {
	Len, Kind uint32
	Rest      [196]byte
	Padding   [4]byte
}

type socketFDInfo struct {
	FileInfo                                                  [24]byte
	Stat                                                      [136]byte
	So, Pcb                                                   uint64
	Type, Protocol, Family                                    int32
	Options, Linger, State, QLen, IncQLen, QLimit, Timeo, Err int16
	OOBMark                                                   uint32
	Receive, Send                                             [24]byte
	Kind, _                                                   int32
	ForeignPort, _, LocalPort, _                              [2]byte
	GenCount                                                  uint64
	Flags, Flow                                               uint32
	VFlag, TTL, _, _                                          byte
	_                                                         uint32
	Foreign, Local                                            [16]byte
	RestOfUnion                                               [464]byte
}

type tcpRowOwnerModule struct {
	State        uint32
	LocalAddr    [4]byte
	LocalPort, _ [2]byte
	RemoteAddr   [4]byte
	RemotePort   [2]byte
	_            [2]byte
	PID          uint32
	Created      uint64
	Module       [16]uint64
}

type tcp6RowOwnerModule struct {
	LocalAddr     [16]byte
	LocalScope    uint32
	LocalPort, _  [2]byte
	RemoteAddr    [16]byte
	RemoteScope   uint32
	RemotePort, _ [2]byte
	State, PID    uint32
	Created       uint64
	Module        [16]uint64
}

func encode(values ...any) (data []byte) {
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value)
	}
	return data
}

func portOf(a netip.AddrPort) [2]byte { return [2]byte{byte(a.Port() >> 8), byte(a.Port())} }

func macIP(a netip.AddrPort) (ip [16]byte, vflag byte) {
	if a.Addr().Is6() {
		return a.Addr().As16(), 2
	}
	copy(ip[12:], a.Addr().AsSlice())
	return ip, 1
}

func macRecords(local, remote netip.AddrPort, s xsocketN) []byte {
	pcb := xinpcbN{Len: 104, Kind: 0x10, LocalPort: portOf(local), ForeignPort: portOf(remote)}
	pcb.Local, pcb.VFlag = macIP(local)
	pcb.Foreign, _ = macIP(remote)
	s.Len, s.Kind = 104, 1
	return encode(pcb, s, xtcpcbN{Len: 204, Kind: 0x20})
}

func macTable(records ...[]byte) []byte {
	return encode(xinpgen{Len: 24}, slices.Concat(records...), xinpgen{Len: 24})
}

var (
	server, client   = netip.MustParseAddrPort("127.0.0.1:9222"), netip.MustParseAddrPort("127.0.0.1:50001")
	server6, client6 = netip.MustParseAddrPort("[::1]:9222"), netip.MustParseAddrPort("[::1]:50001")
	nowhere          = netip.MustParseAddrPort("0.0.0.0:0")
)

func TestMacOSTable(t *testing.T) {
	ours := xsocketN{State: 2, UID: 501, LastPID: 70}
	sockets, err := parsePCBList(macTable(
		macRecords(server, client, ours),
		macRecords(client, server, xsocketN{State: 2, UID: 502, LastPID: 71}),
		macRecords(client6, server6, xsocketN{State: 2, UID: 503, LastPID: 72}),
		macRecords(server, nowhere, xsocketN{Options: 6, UID: 501, LastPID: 73})))
	four, _ := findConnection(sockets, client, server)
	six, _ := findConnection(sockets, client6, server6)
	listener := findListener(sockets, 9222)
	if err != nil || four.owner != (Peer{User: "502", Process: 71}) || six.owner.User != "503" || listener.owner.Process != 73 {
		t.Errorf("got %+v, %+v and %+v (%v)", four, six, listener, err)
	}
	for name, closed := range map[string]xsocketN{"closed": {State: 3, UID: 501, LastPID: 71}, "without a socket": {}} {
		sockets, _ = parsePCBList(macTable(macRecords(server, client, ours), macRecords(client, server, closed)))
		if found, err := findConnection(sockets, client, server); !errors.Is(err, ErrGone) {
			t.Errorf("a connection that is %s passes as %+v", name, found)
		}
	}
	whole := macTable(macRecords(client, server, ours))
	for _, damaged := range [][]byte{nil, whole[8:], whole[:200], macTable(macRecords(client, server, ours)[104:])} {
		if _, err := parsePCBList(damaged); err == nil {
			t.Errorf("a damaged table of %d bytes is read", len(damaged))
		}
	}
}

func TestMacOSSocketOfAProcess(t *testing.T) {
	info := socketFDInfo{Kind: 2, Options: 2, LocalPort: portOf(client), ForeignPort: portOf(server)}
	info.Local, info.VFlag = macIP(client)
	info.Foreign, _ = macIP(server)
	if got, ok := parseSocketInfo(encode(info)); !ok || got != (socket{local: client, remote: server, listening: true, held: true}) {
		t.Errorf("got %+v, %v", got, ok)
	}
	info.Kind = 3
	if got, ok := parseSocketInfo(encode(info)); ok {
		t.Errorf("a Unix socket passes as %+v", got)
	}
}

func TestWindowsTables(t *testing.T) {
	const year2020 = 132_223_104_000_000_000
	row := func(local, remote netip.AddrPort, state, pid uint32) tcpRowOwnerModule {
		return tcpRowOwnerModule{
			State: state, PID: pid, Created: year2020,
			LocalAddr: local.Addr().As4(), LocalPort: portOf(local), RemoteAddr: remote.Addr().As4(), RemotePort: portOf(remote),
		}
	}
	table := encode(uint64(5), row(netip.MustParseAddrPort("0.0.0.0:9222"), nowhere, 2, 4), row(server, nowhere, 2, 8),
		row(server, client, 5, 8), row(client, server, 11, 0), row(client, server, 5, 12))
	sockets, err := parseTCPTable(table, rowIPv4)
	found, _ := findConnection(sockets, client, server)
	listener := findListener(sockets, 9222)
	if err != nil || found.owner.Process != 12 || listener.owner.Process != 8 {
		t.Errorf("got %+v and %+v (%v)", found, listener, err)
	}
	bound := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	if found.predates(bound.Add(-time.Second)) || !found.predates(bound.Add(time.Second)) {
		t.Errorf("a socket of %v is not told from a later process with its pid", found.bound)
	}
	if _, err := parseTCPTable(table[:len(table)-1], rowIPv4); err == nil {
		t.Error("a table that is cut short is read")
	}

	// An IPv6 socket shows an IPv4 connection under mapped addresses.
	mapped := tcp6RowOwnerModule{
		State: 5, PID: 16, Created: year2020,
		LocalAddr: client.Addr().As16(), LocalPort: portOf(client), RemoteAddr: server.Addr().As16(), RemotePort: portOf(server),
	}
	sockets, err = parseTCPTable(encode(uint64(2), tcp6RowOwnerModule{}, mapped), rowIPv6)
	if found, _ := findConnection(sockets, client, server); err != nil || found.owner.Process != 16 || !found.bound.Equal(bound) {
		t.Errorf("got %+v (%v)", found, err)
	}
}

func TestDamageMakesNoSockets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table := macTable(macRecords(client, server, xsocketN{}), macRecords(server, client, xsocketN{}))
		for range 8 {
			table[rapid.IntRange(0, len(table)-1).Draw(t, "offset")&^3] = rapid.Byte().Draw(t, "byte")
		}
		table = table[:rapid.IntRange(0, len(table)).Draw(t, "length")]
		mac, _ := parsePCBList(table)
		windows, _ := parseTCPTable(table, rowIPv4)
		if len(mac)*(pcbBytes+socketBytes) > len(table) || len(windows)*rowIPv4.bytes > len(table) {
			t.Fatalf("%d and %d sockets in %d bytes", len(mac), len(windows), len(table))
		}
	})
}
