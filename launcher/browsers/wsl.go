package browsers

import (
	"os"
	"path/filepath"
	"strings"
)

// wslAdvice is the way out on WSL. A Windows program gets neither the pipe
// nor, by default, the network of the Linux side, so bp cannot drive one from there.
const wslAdvice = "bp for Linux cannot drive a Windows browser. Install Chromium or Chrome inside WSL, or install bp for Windows and run `bp.exe` from here"

// wslDrive is where WSL mounts C: by default.
const wslDrive = "/mnt/c"

func isWSL() bool {
	release, _ := os.ReadFile("/proc/sys/kernel/osrelease")
	return strings.Contains(strings.ToLower(string(release)), "microsoft")
}

// onWindowsDrive returns the first browser that is installed for all users of the Windows beside WSL, or "".
func onWindowsDrive(drive string, kind Kind) string {
	for _, product := range catalog {
		if product.windows == "" || kind != "" && kind != product.kind {
			continue
		}
		for _, folder := range []string{"Program Files", "Program Files (x86)"} {
			path := filepath.Join(drive, folder, product.windows)
			if _, err := os.Stat(path); err == nil {
				return path
			}
		}
	}
	return ""
}

// isWindowsProgram also sees through a link such as /usr/bin/google-chrome, which people make to chrome.exe.
func isWindowsProgram(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	return err == nil && strings.EqualFold(filepath.Ext(target), ".exe")
}
