//go:build unix

package realpath

import "path/filepath"

func follow(path string) (string, error) { return filepath.EvalSymlinks(path) }
