// Package ports picks the ports of profiles, and remembers those that the config does not name.
package ports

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

// Free returns a port that nothing listens on and no profile of c has.
func Free(c *config.Config) int {
	return freeFrom(firstPort, c)
}

func freeFrom(port int, c *config.Config) int {
	claimed := map[int]bool{c.ListenPort(): true}
	for _, profile := range c.Profiles {
		claimed[profile.Port] = true
	}
	dirs, _ := os.ReadDir(c.BrowsersDir())
	for _, dir := range dirs {
		claimed[rememberedIn(filepath.Join(c.BrowsersDir(), dir.Name()))] = true
	}
	for port < 65535 && (claimed[port] || !launcher.PortIsFree(port)) {
		port++
	}
	return port
}

func rememberedIn(stateDir string) int {
	text, _ := os.ReadFile(filepath.Join(stateDir, "port"))
	port, _ := strconv.Atoi(string(text))
	return port
}

// AssignToPath gives a path profile its remembered port, or a new one if it
// has none or the old one, lost, has been taken since.
func AssignToPath(ctx context.Context, c *config.Config, p *config.Profile, lost int) (*config.Profile, error) {
	unlock, err := atomicfile.Lock(ctx, filepath.Join(c.State, "ports"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	placed := *p
	if placed.Port = rememberedIn(c.StateDir(p)); placed.Port != lost {
		return &placed, nil
	}
	placed.Port, err = pick(c, p, firstPathPort)
	return &placed, err
}

// Remembered returns the port of a path profile, or the one on which a remote profile's keeper has served it, or 0.
func Remembered(c *config.Config, p *config.Profile) int {
	return rememberedIn(c.StateDir(p))
}

// AssignRelay picks a port for a remote profile's keeper, and remembers it.
func AssignRelay(c *config.Config, p *config.Profile) (int, error) {
	return pick(c, p, firstRelayPort)
}

func pick(c *config.Config, p *config.Profile, first int) (int, error) {
	port := freeFrom(first+rand.IntN(portsToPick), c)
	return port, atomicfile.Write(filepath.Join(c.StateDir(p), "port"), []byte(strconv.Itoa(port)))
}
