package datadir

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
)

// IsUsed reports whether dir is a data folder already, and fails if it could
// never be one. Unlike Claim, it creates nothing.
func IsUsed(dir, profileDirectory string) (bool, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !slices.ContainsFunc(entries, isContent) {
		return false, nil
	}
	_, err = Claim(dir, cmp.Or(profileDirectory, "Default"))
	return err == nil, err
}
