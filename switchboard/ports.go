package switchboard

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"bp/internal/atomicfile"
	"bp/launcher"
	"bp/switchboard/config"
)

// Named profiles count up from firstPort. The ports that no config names keep clear of those, and
// are picked at random, so that two configs are unlikely ever to hand out the same address.
const (
	firstPort      = 9250
	firstRelayPort = 10300
	firstPathPort  = 18000
	portsToPick    = 1600
)

// FreePort returns a port that nothing listens on and no profile of c has.
func (b *Board) FreePort(c *config.Config) int {
	return b.freePortFrom(firstPort, c)
}

func (b *Board) freePortFrom(port int, c *config.Config) int {
	claimed := map[int]bool{c.ListenPort(): true}
	for _, profile := range c.Profiles {
		claimed[profile.Port] = true
	}
	dirs, _ := os.ReadDir(b.browsersDir())
	for _, dir := range dirs {
		claimed[rememberedPort(filepath.Join(b.browsersDir(), dir.Name()))] = true
	}
	for port < 65535 && (claimed[port] || !launcher.PortIsFree(port)) {
		port++
	}
	return port
}

func rememberedPort(stateDir string) int {
	text, _ := os.ReadFile(filepath.Join(stateDir, "port"))
	port, _ := strconv.Atoi(string(text))
	return port
}

// withPathPort gives a path profile its remembered port, or a new one if it
// has none or the old one, lost, has been taken since.
func (b *Board) withPathPort(ctx context.Context, p *config.Profile, lost int) (*config.Profile, error) {
	unlock, err := atomicfile.Lock(ctx, filepath.Join(b.Config.State, "ports"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	placed := *p
	if placed.Port = rememberedPort(b.StateDir(p)); placed.Port != lost {
		return &placed, nil
	}
	placed.Port, err = b.pickPort(p, firstPathPort)
	return &placed, err
}

// RelayPort returns the port on which a remote profile's keeper has served it, or 0.
func (b *Board) RelayPort(p *config.Profile) int {
	return rememberedPort(b.StateDir(p))
}

// NewRelayPort picks such a port and remembers it. It is for the keeper itself.
func (b *Board) NewRelayPort(p *config.Profile) (int, error) {
	return b.pickPort(p, firstRelayPort)
}

func (b *Board) pickPort(p *config.Profile, first int) (int, error) {
	port := b.freePortFrom(first+rand.IntN(portsToPick), b.Config)
	return port, atomicfile.Write(filepath.Join(b.StateDir(p), "port"), []byte(strconv.Itoa(port)))
}
