package realpath

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheMissingEndOfAPathIsKept(t *testing.T) {
	dir := t.TempDir()
	got := Of(filepath.Join(dir, "missing", "file"))
	here, _ := os.Stat(dir)
	there, err := os.Stat(strings.TrimSuffix(got, `\missing\file`))
	if err != nil || !os.SameFile(here, there) || strings.HasPrefix(got, `\\?\`) {
		t.Errorf("got %s (%v)", got, err)
	}
}

func TestAJunctionIsFollowed(t *testing.T) {
	target, junction := t.TempDir(), filepath.Join(t.TempDir(), "junction")
	if said, err := exec.Command("cmd", "/c", "mklink", "/J", junction, target).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	if got, want := Of(filepath.Join(junction, "new")), filepath.Join(Of(target), "new"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
