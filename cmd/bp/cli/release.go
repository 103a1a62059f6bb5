package cli

import "runtime/debug"

// version is set at link time by the Makefile.
var version string

// release names this build of bp.
func release() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
