package config

import (
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

func systemHome() string {
	local := os.Getenv("LOCALAPPDATA")
	if local == "" {
		local = filepath.Join(xdg.Home, "AppData", "Local")
	}
	return windowsHome(xdg.Home, local, os.Getenv("XDG_CONFIG_HOME"))
}
