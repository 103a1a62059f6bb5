//go:build unix

package browsers

import "os"

func systemFolder(variable string) string { return os.Getenv(variable) }
