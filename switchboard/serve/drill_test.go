//go:build drill

package serve_test

import "testing"

func TestThousandSwitches(t *testing.T) {
	p := newPair(t)
	p.Run("switch", "a")
	switchUnderLoad(t, p, 1000)
}

func TestAnMCPServerFollowsOnItsVeryNextCall(t *testing.T) {
	p := newPair(t)
	p.Run("switch", "a")
	realClientsFollow(t, p, 0)
}

func TestTwoThousandClients(t *testing.T) {
	p := newPair(t)
	p.Run("switch", "a")
	clientsAtOnce(t, p, 2000)
}
