package browsers

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestPlacesOnEachSystem(t *testing.T) {
	getenv := func(name string) string {
		return map[string]string{"ProgramFiles(x86)": "C:/PF86", "LOCALAPPDATA": "C:/Local"}[name]
	}
	for _, want := range []struct {
		kind               Kind
		goos, binary, data string
	}{
		{Chrome, "darwin", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/h/Library/Application Support/Google/Chrome"},
		{Edge, "windows", "C:/PF86/Microsoft/Edge/Application/msedge.exe", "C:/Local/Microsoft/Edge"},
		{Chromium, "linux", "/snap/bin/chromium", "/h/snap/chromium/common/chromium"},
		{Brave, "linux", "/var/lib/flatpak/exports/bin/com.brave.Browser", "/h/.var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser"},
		{BraveOrigin, "linux", "brave-origin", "/h/.config/BraveSoftware/Brave-Origin"},
	} {
		product := catalog[slices.Index(Kinds(), want.kind)]
		if places := product.candidates(want.goos, "/h", getenv); !slices.Contains(places, want.binary) {
			t.Errorf("%s is not in %q", want.binary, places)
		}
		if dirs := product.everydayDirs(want.goos, "/h", getenv); !slices.Contains(dirs, want.data) {
			t.Errorf("%s is not in %q", want.data, dirs)
		}
	}
}

func TestMajor(t *testing.T) {
	for text, want := range map[string]int{"HeadlessChrome/156.0.1.2": 156, "Chromium 140.0.1.2 built on Debian GNU/Linux 12": 140, "Brave Browser 143.1.85.120": 143, "usage: x 2": 0} {
		if got := Major(text); got != want {
			t.Errorf("%s: got %d", text, got)
		}
	}
}

func TestAGivenBinaryIsKnownByItsPath(t *testing.T) {
	for path, want := range map[string]Kind{
		"C:/Program Files/Google/Chrome/Application/chrome.exe":             Chrome,
		"C:/Users/ada/AppData/Local/Chromium/Application/chrome.exe":        Chromium,
		"c:/program files (x86)/microsoft/edge/application/msedge.exe":      Edge,
		"C:/Program Files/BraveSoftware/Brave-Origin/Application/brave.exe": BraveOrigin,
		"/opt/brave-origin-bin/brave":                                       BraveOrigin,
		"/usr/bin/brave":                                                    Brave,
		"/Applications/Chromium.app/Contents/MacOS/Chromium":                Chromium,
		"/opt/other/chrome":                                                 "",
	} {
		if got := kindAt(path); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestAWindowsBrowserIsKnownFromWSL(t *testing.T) {
	drive := t.TempDir()
	edge := filepath.Join(drive, "Program Files (x86)/Microsoft/Edge/Application/msedge.exe")
	if err := errors.Join(os.MkdirAll(filepath.Dir(edge), 0o700), os.WriteFile(edge, nil, 0o700), os.Symlink(edge, drive+"/microsoft-edge")); err != nil {
		t.Fatal(err)
	}
	if first, chrome := onWindowsDrive(drive, ""), onWindowsDrive(drive, Chrome); first != edge || chrome != "" {
		t.Errorf("found %q, and %q as Chrome", first, chrome)
	}
	if !isWindowsProgram(drive+"/microsoft-edge") || isWindowsProgram(drive) {
		t.Error("a link to a Windows program is not told from other files")
	}
}
