package switchboard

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

// changePatience is how long a command waits for a change that another bp is making.
const changePatience = 5 * time.Second

func changePath(paths config.Paths) string { return filepath.Join(paths.State, "unfinished.json") }

// Apply makes a change. edit gets the config as it is now and returns the new one. It
// calls begin once it knows the change, and before it writes any file.
func (b *Board) Apply(ctx context.Context, edit func(now *config.Config, begin func(Change) error) (*config.Config, error)) (*Board, error) {
	paths := b.Config.Paths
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
	settling, cancel := context.WithTimeout(context.WithoutCancel(ctx), changePatience)
	defer cancel()
	if err := errors.Join(err, settleChange(settling, paths)); err != nil {
		return nil, err
	}
	return b.With(edited), nil
}

// loadSettled reads the config once no change is half made. One that cannot be
// settled, as on a full disk, stays noted and must not block the commands that make room.
func loadSettled(paths config.Paths) (*config.Config, error) {
	if _, err := os.Lstat(changePath(paths)); err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), changePatience)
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
	b := &Board{Config: now}
	stateDir := b.StateDir(&config.Profile{Name: c.Name})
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
	if err := moveState(b.StateDir(&config.Profile{Name: c.OldName}), stateDir); err != nil {
		return err
	}
	if last, ok := lastrun.Read(stateDir); ok && last.DataDir == c.OldDataDir {
		last.DataDir = c.DataDir
		if err := last.Write(stateDir); err != nil {
			return err
		}
	}
	return b.renameActive(ctx, c.OldName, c.Name)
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

func (b *Board) renameActive(ctx context.Context, old, name string) error {
	unlock, err := atomicfile.Lock(ctx, b.ActivePath())
	if err != nil {
		return err
	}
	defer unlock()
	active, previous := b.readActive()
	switch old {
	case active:
		active = name
	case previous:
		previous = name
	default:
		return nil
	}
	return atomicfile.Write(b.ActivePath(), []byte(active+"\n"+previous+"\n"))
}
