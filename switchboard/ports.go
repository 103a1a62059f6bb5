package switchboard

import (
	"context"
	"os"
	"path/filepath"
	"strconv"

	"bp/devtools/atomicfile"
	"bp/launcher"
	"bp/switchboard/config"
)

// Named profiles count up from firstPort. Path profiles keep clear of them,
// since a config may later name any port near those.
const (
	firstPort     = 9250
	firstPathPort = 19250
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
		claimed[b.rememberedPort(filepath.Join(b.browsersDir(), dir.Name()))] = true
	}
	for port < 65535 && (claimed[port] || !launcher.PortIsFree(port)) {
		port++
	}
	return port
}

func (*Board) rememberedPort(stateDir string) int {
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
	if placed.Port = b.rememberedPort(b.StateDir(p)); placed.Port != lost {
		return &placed, nil
	}
	placed.Port = b.freePortFrom(firstPathPort, b.Config)
	return &placed, atomicfile.Write(filepath.Join(b.StateDir(p), "port"), []byte(strconv.Itoa(placed.Port)))
}
