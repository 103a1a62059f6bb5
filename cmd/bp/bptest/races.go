package bptest

import (
	"os"
	"path/filepath"
	"testing"

	"bp/devtools/browsertest"
)

// watchRaces fails the test if any bp that runs with the returned variables reports a data race.
// Reports go to files, since a switchboard in the background has no one reading its output.
func watchRaces(t testing.TB) (env []string) {
	if !browsertest.Race {
		return nil
	}
	dir := browsertest.TempDir(t)
	t.Cleanup(func() {
		reports, _ := filepath.Glob(filepath.Join(dir, "*"))
		for _, path := range reports {
			report, _ := os.ReadFile(path)
			t.Errorf("bp has a data race:\n%s", report)
		}
	})
	return []string{"GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(dir, "race")}
}
