package refs

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestNoRefIsHandedOutTwice(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "refs")
	var taken sync.Map
	reserve := func(bootID string, count int) {
		first, err := reserveRefs(t.Context(), path, bootID, count)
		if err != nil || first < 1 {
			t.Errorf("got %d, %v", first, err)
		}
		for ref := first; ref < first+count; ref++ {
			if _, twice := taken.LoadOrStore(ref, true); twice {
				t.Errorf("ref %d again, in boot %q", ref, bootID)
				return
			}
		}
	}
	reserve("first", 3)
	early, _ := os.ReadFile(path + "-next")
	var callers sync.WaitGroup
	for i := range 20 {
		callers.Go(func() { reserve("first", 1+i*40) })
	}
	callers.Wait()

	// A power cut loses writes that did not wait for the disk.
	for boot, left := range map[string][]byte{"second": early, "third": nil, "": early} {
		if err := os.WriteFile(path+"-next", left, 0o600); err != nil {
			t.Fatal(err)
		}
		reserve(boot, 10)
		reserve(boot, 10)
	}

	if err := os.WriteFile(path, []byte("junk"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := reserveRefs(t.Context(), path, "first", 1); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("a damaged counter: %v", err)
	}
}
