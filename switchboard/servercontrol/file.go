// Package servercontrol finds, starts, asks and ends the switchboard's process, for the commands that need it.
package servercontrol

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/segmentio/encoding/json"

	"bp/internal/atomicfile"
	"bp/launcher/process"
	"bp/switchboard/config"
	"bp/switchboard/control"
)

// Server is the switchboard of one config, whether or not it is running.
type Server struct {
	Config  *config.Config
	Program control.Program
	Noticef func(format string, args ...any)
}

// File describes the switchboard process of one config and state folder.
// One that was killed leaves it behind, and that is the sign to bring it back.
type File struct {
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

// FilePath is where the File is kept. Its lock is held by whoever starts or stops the switchboard.
func (s Server) FilePath() string {
	return filepath.Join(s.Config.State, "serve.json")
}

// LogPath is where a switchboard in the background writes.
func (s Server) LogPath() string {
	return filepath.Join(s.Config.State, "serve.log")
}

// AliveLock is the lock that the switchboard holds while it serves. Unlike a
// pid, it means the same in every container that shares the folder.
func (s Server) AliveLock() *flock.Flock {
	return flock.New(filepath.Join(s.Config.State, "serve.alive"))
}

// Find returns the switchboard's file, or nil, and whether that switchboard runs.
// With no file, which is the everyday case, it costs one system call.
func (s Server) Find() (file *File, running bool) {
	if _, err := os.Stat(s.FilePath()); err != nil {
		return nil, false
	}
	running = s.isRunning() // first, since the file is written before the lock is taken
	data, err := os.ReadFile(s.FilePath())
	if err != nil || json.Unmarshal(data, &file) != nil || file == nil {
		return nil, false
	}
	return file, running
}

func (s Server) isRunning() bool {
	lock := s.AliveLock()
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}

// Write is for the switchboard itself.
func (s Server) Write(file *File) error {
	data, err := json.Marshal(file)
	if err != nil {
		return err
	}
	return atomicfile.WriteQuick(s.FilePath(), data)
}
