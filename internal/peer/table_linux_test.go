package peer

import (
	"errors"
	"net"
	"testing"
)

func TestTableAgreesWithSockDiag(t *testing.T) {
	listener, _ := listen(t, "127.0.0.1:0")
	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	from, to := conn.LocalAddr().(*net.TCPAddr).AddrPort(), conn.RemoteAddr().(*net.TCPAddr).AddrPort()
	want, _ := lookUp(from, to)
	got, err := lookUpInTable(from, to)
	for again := 0; err != nil && again < 5; again++ { // a read can skip a row while other tests close sockets
		got, err = lookUpInTable(from, to)
	}
	if got != want || err != nil {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
	_ = conn.Close()
	if got, err := lookUpInTable(from, to); !errors.Is(err, ErrGone) {
		t.Errorf("a closed socket passes as %+v (%v)", got, err)
	}
}
