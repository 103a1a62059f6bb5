package switchboard

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/segmentio/encoding/json"

	"bp/internal/atomicfile"
	"bp/launcher/process"
)

// ServerFile describes the switchboard process of one config and state folder.
// One that was killed leaves it behind, and that is the sign to bring it back.
type ServerFile struct {
	Process process.ID `json:"process"`
	Listen  string     `json:"listen"`
	// Token lets in control requests from those who can read the state folder, and no others.
	Token      string    `json:"token"`
	Background bool      `json:"background"`
	Release    string    `json:"release"`
	Built      time.Time `json:"built"`
	// ChecksUsers is false for a bp that lets every user of the machine in.
	ChecksUsers bool `json:"checks_users"`
}

// ServerPath is where the ServerFile is kept. Its lock is held by whoever starts or stops the switchboard.
func (b *Board) ServerPath() string {
	return filepath.Join(b.Config.State, "serve.json")
}

// ServerLogPath is where a switchboard in the background writes.
func (b *Board) ServerLogPath() string {
	return filepath.Join(b.Config.State, "serve.log")
}

// ServerPulse is the lock that the switchboard holds while it serves. Unlike a
// pid, it means the same in every container that shares the folder.
func (b *Board) ServerPulse() *flock.Flock {
	return flock.New(filepath.Join(b.Config.State, "serve.alive"))
}

// Server returns the switchboard's file, or nil, and whether that switchboard runs.
// With no file, which is the everyday case, it costs one system call.
func (b *Board) Server() (file *ServerFile, running bool) {
	if _, err := os.Stat(b.ServerPath()); err != nil {
		return nil, false
	}
	running = b.serverRuns() // first, since the file is written before the lock is taken
	data, err := os.ReadFile(b.ServerPath())
	if err != nil || json.Unmarshal(data, &file) != nil || file == nil {
		return nil, false
	}
	return file, running
}

func (b *Board) hasServer() bool {
	_, running := b.Server()
	return running
}

func (b *Board) serverRuns() bool {
	pulse := b.ServerPulse()
	free, err := pulse.TryRLock()
	_ = pulse.Unlock()
	return err == nil && !free
}

// WriteServer is for the switchboard itself.
func (b *Board) WriteServer(file *ServerFile) error {
	data, err := json.Marshal(file)
	if err != nil {
		return err
	}
	return atomicfile.WriteQuick(b.ServerPath(), data)
}
