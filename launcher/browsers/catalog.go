// Package browsers knows where Chromium-based browsers install themselves and keep their data.
package browsers

// Kind names a browser, as the config's "browser" member does.
type Kind string

// The browsers that bp knows.
const (
	Chrome        Kind = "chrome"
	Chromium      Kind = "chromium"
	Brave         Kind = "brave"
	BraveOrigin   Kind = "brave-origin"
	Edge          Kind = "edge"
	HeadlessShell Kind = "headless-shell"
)

// product is one browser's row. Paths use forward slashes on every system.
type product struct {
	kind     Kind
	commands []string // looked up on PATH
	linux    []string // where packages put it, should PATH be short, as under cron
	flatpak  string
	macApp   string
	windows  string // under Program Files or LOCALAPPDATA

	// The everyday data folder, under the system's folder for such data.
	linuxData, macData, windowsData string
	snapData                        string // under the home folder
}

// catalog is in the order of preference.
var catalog = []product{
	{
		kind: Chrome, commands: []string{"google-chrome", "google-chrome-stable"},
		linux: []string{"/opt/google/chrome/google-chrome"}, flatpak: "com.google.Chrome",
		macApp: "Google Chrome", windows: "Google/Chrome/Application/chrome.exe",
		linuxData: "google-chrome", macData: "Google/Chrome", windowsData: "Google/Chrome",
	},
	{
		kind: Chromium, commands: []string{"chromium"},
		// Ubuntu's chromium-browser is a script that runs the snap, so the snap comes first.
		linux: []string{"/snap/bin/chromium", "chromium-browser"}, flatpak: "org.chromium.Chromium",
		macApp: "Chromium", windows: "Chromium/Application/chrome.exe",
		linuxData: "chromium", macData: "Chromium", windowsData: "Chromium", snapData: "snap/chromium/common/chromium",
	},
	{
		kind: Brave, commands: []string{"brave-browser", "brave-browser-stable", "brave"},
		linux: []string{"/opt/brave.com/brave/brave-browser", "/snap/bin/brave"}, flatpak: "com.brave.Browser",
		macApp: "Brave Browser", windows: "BraveSoftware/Brave-Browser/Application/brave.exe",
		linuxData: "BraveSoftware/Brave-Browser", macData: "BraveSoftware/Brave-Browser", windowsData: "BraveSoftware/Brave-Browser",
		snapData: "snap/brave/current/.config/BraveSoftware/Brave-Browser",
	},
	{
		kind: BraveOrigin, commands: []string{"brave-origin", "brave-origin-stable"},
		linux:  []string{"/opt/brave.com/brave-origin/brave-origin", "/opt/brave-origin-bin/brave"},
		macApp: "Brave Origin", windows: "BraveSoftware/Brave-Origin/Application/brave.exe",
		linuxData: "BraveSoftware/Brave-Origin", macData: "BraveSoftware/Brave-Origin", windowsData: "BraveSoftware/Brave-Origin",
	},
	{
		kind: Edge, commands: []string{"microsoft-edge", "microsoft-edge-stable"},
		linux: []string{"/opt/microsoft/msedge/microsoft-edge"}, flatpak: "com.microsoft.Edge",
		macApp: "Microsoft Edge", windows: "Microsoft/Edge/Application/msedge.exe",
		linuxData: "microsoft-edge", macData: "Microsoft Edge", windowsData: "Microsoft/Edge",
	},
	{kind: HeadlessShell, commands: []string{"chromium-headless-shell", "chrome-headless-shell", "headless_shell"}},
}

// Kinds lists the known browsers in the order of preference.
func Kinds() []Kind {
	kinds := make([]Kind, len(catalog))
	for i, product := range catalog {
		kinds[i] = product.kind
	}
	return kinds
}
