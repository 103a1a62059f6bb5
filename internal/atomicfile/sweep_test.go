//go:build unix

package atomicfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"bp/internal/atomicfile"
)

func TestWriteSweepsOnlyWhatKilledWritersLeft(t *testing.T) {
	dir := t.TempDir()
	left, theirs := filepath.Join(dir, ".other.123.bp.tmp"), filepath.Join(dir, ".notes.123.tmp")
	slow, err := atomicfile.Create(filepath.Join(dir, "slow"))
	err = errors.Join(err, os.WriteFile(left, nil, 0o600), os.WriteFile(theirs, nil, 0o600), atomicfile.Write(filepath.Join(dir, "quick"), nil))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(left); err == nil {
		t.Error("the killed writer's file is still there")
	}
	if _, err := os.Stat(theirs); err != nil {
		t.Errorf("another program's file: %v", err)
	}
	if err := slow.Commit(); err != nil {
		t.Errorf("the writer that was still at work: %v", err)
	}
}

func TestWritersInOneFolderNeverSweepEachOther(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state")
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for range 200 {
				if err := atomicfile.WriteQuick(path, nil); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
}
