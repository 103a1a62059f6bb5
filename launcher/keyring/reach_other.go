//go:build !linux

package keyring

import (
	"context"
	"errors"
)

// HasSessionBus reports false: only Linux has a choice of stores.
func HasSessionBus() bool { return false }

func walletRuns(context.Context) bool { return false }

func reach(context.Context, string, bool) error {
	return errors.New("this is not Linux")
}
