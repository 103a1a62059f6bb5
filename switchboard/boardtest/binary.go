package boardtest

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"bp/devtools/browsertest"
	"bp/internal/atomicfile"
)

var (
	build    sync.Once
	buildErr error
)

// Binary builds bp as it is released, once, and returns its path. Under the race detector, bp gets it too.
func Binary(t testing.TB) string {
	t.Helper()
	path := filepath.Join(browsertest.BuildDir(t), "bp")
	if os.Getenv(browsertest.PrebuiltVariable) != "" {
		return path
	}
	build.Do(func() {
		var unlock func()
		if unlock, buildErr = atomicfile.Lock(context.Background(), path); buildErr != nil { // other test processes build it too
			return
		}
		defer unlock()
		cmd := exec.Command("go", "build", "-race="+strconv.FormatBool(browsertest.Race), "-o", path, "./cmd/bp")
		if cmd.Dir = browsertest.Root(); !browsertest.Race { // the detector needs cgo
			cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		}
		if said, err := cmd.CombinedOutput(); err != nil {
			buildErr = errors.Join(err, errors.New(string(said)))
		}
	})
	if buildErr != nil {
		t.Fatalf("building bp: %v", buildErr)
	}
	return path
}
