package atomicfile

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 3 * time.Millisecond

// Lock takes the lock that guards path, a file named path + ".lock", and waits
// for it until ctx ends. The system releases the lock of a killed process.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, cannotWrite(path, err)
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		if ctx.Err() != nil {
			return nil, fmt.Errorf("another bp still holds %s; try again once it has finished: %w", lock.Path(), err)
		}
		return nil, cannotWrite(lock.Path(), err)
	}
	return func() { _ = lock.Unlock() }, nil
}
