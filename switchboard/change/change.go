// Package change edits the config and its profiles' files as one step, which a kill cannot leave half made.
package change

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/internal/atomicfile"
	"bp/launcher/datadir"
	"bp/switchboard/active"
	"bp/switchboard/config"
	"bp/switchboard/lastrun"
)

// Change is an edit of the config that files must go along with: a rename, a clone, or the end of a temporary profile.
// It is noted on disk first. If bp is killed, the next command completes it or
// undoes it, depending on whether the config has the new name.
type Change struct {
	Name string `json:"name"`
	// OldName is set for a rename, and so are the folders if the data folder moves.
	OldName    string `json:"old_name,omitempty"`
	OldDataDir string `json:"old_data_dir,omitempty"`
	DataDir    string `json:"data_dir,omitempty"`
}

// Patience is how long a command waits for a change that another bp is making.
const Patience = 5 * time.Second

func changePath(paths config.Paths) string { return filepath.Join(paths.State, "unfinished.json") }

// Edit gets the config as it is now and returns the new one. It calls begin once it knows the change, and before it writes any file.
type Edit func(now *config.Config, begin func(Change) error) (*config.Config, error)

// Apply makes a change, and returns the config as it is then.
func Apply(ctx context.Context, paths config.Paths, edit Edit) (*config.Config, error) {
	unlock, err := atomicfile.Lock(ctx, changePath(paths))
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := settleChange(ctx, paths); err != nil {
		return nil, err
	}
	begin := func(change Change) error {
		data, _ := json.Marshal(change) // strings always encode
		return atomicfile.Write(changePath(paths), data)
	}
	edited, err := config.Edit(ctx, paths, func(now *config.Config) (*config.Config, error) { return edit(now, begin) })
	settling, cancel := context.WithTimeout(context.WithoutCancel(ctx), Patience)
	defer cancel()
	if err := errors.Join(err, settleChange(settling, paths)); err != nil {
		return nil, err
	}
	return edited, nil
}

// LoadSettled reads the config once no change is half made. One that cannot be
// settled, as on a full disk, stays noted and must not block the commands that make room.
func LoadSettled(paths config.Paths) (*config.Config, error) {
	if _, err := os.Lstat(changePath(paths)); err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), Patience)
		defer cancel()
		if unlock, err := atomicfile.Lock(ctx, changePath(paths)); err == nil {
			defer unlock()
			_ = settleChange(ctx, paths)
		}
	}
	return config.Load(paths)
}

// settleChange can be cut short at any point, and run again. The caller holds the lock.
func settleChange(ctx context.Context, paths config.Paths) error {
	data, err := os.ReadFile(changePath(paths))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var change Change
	if err == nil && json.Unmarshal(data, &change) == nil && config.CheckName(change.Name) == nil {
		err = change.settle(ctx, paths)
	}
	if err != nil {
		return err
	}
	return os.Remove(changePath(paths))
}

func (c Change) settle(ctx context.Context, paths config.Paths) error {
	now, err := config.Load(paths)
	if err != nil {
		return err
	}
	stateDir := paths.StateDir(&config.Profile{Name: c.Name})
	switch {
	case now.Find(c.Name) == nil && c.OldName == "":
		return os.RemoveAll(stateDir)
	case now.Find(c.Name) == nil || c.OldName == "" || now.Find(c.OldName) != nil:
		return nil
	}
	if _, err := os.Lstat(c.OldDataDir); err == nil {
		if err := atomicfile.Rename(c.OldDataDir, c.DataDir); err != nil {
			return err
		}
	}
	if err := moveState(paths.StateDir(&config.Profile{Name: c.OldName}), stateDir); err != nil {
		return err
	}
	if last, ok := lastrun.Read(stateDir); ok && last.DataDir == c.OldDataDir {
		last.DataDir = c.DataDir
		if err := last.Write(stateDir); err != nil {
			return err
		}
	}
	return active.In(paths).Rename(ctx, c.OldName, c.Name)
}

// moveState goes file by file, since a command may already have made the new folder for its locks.
func moveState(from, to string) error {
	entries, _ := os.ReadDir(from)
	err := os.MkdirAll(to, 0o700)
	for _, entry := range entries {
		if err == nil && !strings.HasSuffix(entry.Name(), ".lock") {
			err = atomicfile.Rename(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
		}
	}
	if err == nil && datadir.Key(from) != datadir.Key(to) {
		_ = os.RemoveAll(from) // only locks are left, which Windows keeps while they are held
	}
	return err
}
