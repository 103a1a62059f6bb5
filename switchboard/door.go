package switchboard

import (
	"math/rand/v2"
	"path/filepath"
	"strconv"

	"bp/devtools/atomicfile"
	"bp/switchboard/config"
)

// Doors are picked at random, so that two configs are unlikely ever to hand out the same address.
const (
	firstDoorPort = 10300
	doorPorts     = 1600
)

// Door returns the port on which the switchboard serves a remote profile alone, or 0 if it has had none.
func (b *Board) Door(p *config.Profile) int {
	return b.rememberedPort(b.StateDir(p))
}

// NewDoor picks such a port and remembers it. It is for the switchboard itself.
func (b *Board) NewDoor(p *config.Profile) (int, error) {
	port := b.freePortFrom(firstDoorPort+rand.IntN(doorPorts), b.Config)
	return port, atomicfile.Write(filepath.Join(b.StateDir(p), "port"), []byte(strconv.Itoa(port)))
}
