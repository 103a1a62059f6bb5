package cli

import "runtime/debug"

// Version is the release that this source belongs to. The changelog's first heading must agree.
const Version = "0.2.0"

// release names this build of bp. Anywhere but on the release's tag, it adds the commit.
func release() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "v"+Version {
		return Version
	}
	var commit, dirty string
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = "+" + setting.Value[:min(7, len(setting.Value))]
		case setting.Key == "vcs.modified" && setting.Value == "true":
			dirty = ".dirty"
		}
	}
	if commit == "" {
		return Version
	}
	return Version + commit + dirty
}
