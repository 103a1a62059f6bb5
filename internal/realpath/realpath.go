// Package realpath tells where a path really leads, for checks that a link must not get around.
package realpath

import "path/filepath"

// Of follows every kind of link in a path, as far as the path exists.
func Of(path string) string {
	if resolved, err := follow(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(Of(parent), filepath.Base(path))
}
