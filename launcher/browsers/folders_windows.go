package browsers

import (
	"os"

	"golang.org/x/sys/windows"
)

// systemFolder asks the system where the variable is not set, since MCP clients pass their servers only a few.
func systemFolder(variable string) string {
	id := map[string]*windows.KNOWNFOLDERID{
		"ProgramFiles":      windows.FOLDERID_ProgramFiles,
		"ProgramFiles(x86)": windows.FOLDERID_ProgramFilesX86,
		"LOCALAPPDATA":      windows.FOLDERID_LocalAppData,
	}[variable]
	if folder := os.Getenv(variable); folder != "" || id == nil {
		return folder
	}
	folder, err := windows.KnownFolderPath(id, windows.KF_FLAG_DEFAULT)
	if err != nil {
		return "" // this Windows has no such folder
	}
	return folder
}
