// Package control is the private channel between bp's commands and a keeper:
// how a keeper is started, found, asked and ended.
//
// It is loopback TCP, since agents' sandboxes block Unix sockets. Each side
// proves itself with a secret from a file that only the owner can read.
package control

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/segmentio/encoding/json"

	"bp/internal/atomicfile"
	"bp/launcher/process"
)

// Dir is a profile's state folder, through which its keeper is found.
type Dir string

// File describes a keeper. One that was killed leaves it behind.
type File struct {
	Process process.ID `json:"process"`
	Address string     `json:"address"`
	// Namespaces is where its pid and address hold.
	Namespaces process.Namespaces `json:"namespaces,omitzero"`
	// BrowserID is that of the local browser that it keeps, or "" for a remote one.
	BrowserID string `json:"browser_id,omitempty"`
	// Port is where it serves other tools, or 0.
	Port int `json:"port,omitempty"`

	CallerSecret string `json:"caller_secret"`
	KeeperSecret string `json:"keeper_secret"`
}

// FilePath is where the File is kept.
func (d Dir) FilePath() string { return filepath.Join(string(d), "keeper.json") }

// LogPath is where the keeper's own remarks and panics go.
func (d Dir) LogPath() string { return filepath.Join(string(d), "keeper.log") }

// alive is the lock that a keeper holds while it runs. Unlike a pid, it means the same in every container that shares the folder.
func (d Dir) alive() *flock.Flock { return flock.New(filepath.Join(string(d), "keeper.alive")) }

// Read returns the file of the last keeper that did not end in good order.
func (d Dir) Read() (file File, ok bool) {
	data, err := os.ReadFile(d.FilePath())
	return file, err == nil && json.Unmarshal(data, &file) == nil
}

// Running returns the file of the keeper that runs now.
func (d Dir) Running() (File, bool) {
	if file, ok := d.Read(); ok && d.isHeld() {
		return file, true
	}
	return File{}, false
}

func (d Dir) isHeld() bool {
	lock := d.alive()
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}

// Claim makes this process the profile's one keeper, until release is called or it dies.
func (d Dir) Claim(ctx context.Context) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, endPatience)
	defer cancel()
	lock := d.alive()
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return nil, fmt.Errorf("another keeper still holds %s: %w", lock.Path(), err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// Listen opens the keeper's end of the channel, and completes and writes its file.
func (d Dir) Listen(file File) (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	file.Process, _ = process.Identify(os.Getpid())
	file.Namespaces = process.OwnNamespaces()
	file.Address, file.CallerSecret, file.KeeperSecret = listener.Addr().String(), rand.Text(), rand.Text()
	data, err := json.Marshal(file)
	if err == nil {
		err = atomicfile.WriteQuick(d.FilePath(), data)
	}
	if err != nil {
		_ = listener.Close()
		return nil, err
	}
	return provingListener{listener, file}, nil
}
