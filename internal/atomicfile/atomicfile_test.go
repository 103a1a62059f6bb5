package atomicfile_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bp/internal/atomicfile"
)

func TestWriteKeepsLinksAndModesAndLeavesNoLitter(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if os.WriteFile(target, nil, 0o600) != nil || os.Chmod(target, 0o640) != nil || os.Symlink(target, link) != nil || atomicfile.Write(link, []byte("new")) != nil {
		t.Fatal("cannot write")
	}
	abandoned, err := atomicfile.Create(link)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = abandoned.WriteString("half")
	abandoned.Discard()

	data, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	if entries, _ := os.ReadDir(dir); string(data) != "new" || info.Mode().Perm() != 0o640 || len(entries) != 2 {
		t.Errorf("got %q, %v, %v", data, info.Mode(), entries)
	}
}

func TestLockExcludes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state")
	unlock, err := atomicfile.Lock(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := atomicfile.Lock(ctx, path); err == nil {
		t.Fatal("locked twice")
	}
	unlock()
	if _, err := atomicfile.Lock(t.Context(), path); err != nil {
		t.Fatal(err)
	}
}

func TestTheLongestNameCanBeWritten(t *testing.T) {
	if err := atomicfile.Write(filepath.Join(t.TempDir(), strings.Repeat("東", 85)), nil); err != nil {
		t.Error(err)
	}
}
