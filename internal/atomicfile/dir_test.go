package atomicfile

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAWriteSyncsEachFolderThatGainedAName(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "a", "b", "file")
	var synced []string
	original := syncDir
	t.Cleanup(func() { syncDir = original })
	syncDir = func(dir string) error {
		if _, err := os.Stat(path); err != nil {
			t.Errorf("%s was synced before the file was in place", dir)
		}
		synced = append(synced, dir)
		return original(dir)
	}
	if err := Write(path, []byte("1")); err != nil {
		t.Fatal(err)
	}
	if want := []string{filepath.Dir(path), filepath.Join(root, "a"), root}; !slices.Equal(synced, want) {
		t.Errorf("synced %q, want %q", synced, want)
	}
}
