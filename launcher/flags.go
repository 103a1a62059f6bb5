package launcher

import (
	"fmt"
	"hash/fnv"
	"os"
	"slices"
	"strconv"
	"strings"

	"bp/devtools"
	"bp/launcher/browsers"
	"bp/launcher/datadir"
	"bp/launcher/keyring"
)

// idleFeatures start renderers and services that cost time and memory, and that no page can see.
const idleFeatures = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton"

// headlessIdleFeatures serve only a person at the window.
const headlessIdleFeatures = "SpareRendererForSitePerProcess,Translate,OptimizationHints"

// debugging is how bp reaches a browser that it launches.
type debugging int

const (
	byPipe debugging = iota
	byPort
	noDebugging
)

// defaultHeadlessWindow stands in for Chromium's 800x600, at which sites show their phone layout.
var defaultHeadlessWindow = Size{Width: 1280, Height: 900}

// CheckArg refuses a browser flag that would undo what bp promises.
func CheckArg(arg string) error {
	if !strings.HasPrefix(arg, "-") || strings.Trim(arg, "-") == "" {
		return fmt.Errorf(`%q is not a flag; write each as one string, such as "--accept-lang=de"`, arg)
	}
	name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	var member string
	switch name {
	case "user-data-dir", "temp-profile":
		member = "data_dir"
	case "remote-debugging-port", "remote-debugging-pipe", "remote-debugging-io-pipes":
		member = "port"
	case "profile-directory":
		member = "profile_directory"
	case "headless":
		member = "headless"
	case "remote-debugging-address":
		return fmt.Errorf("--%s would open the browser to the network; reach it over SSH instead", name)
	default:
		return nil
	}
	return fmt.Errorf("bp sets --%s itself; use the %q member", name, member)
}

// ownerFlag marks a browser as started by this bp, even if bp dies before it
// can record the pid. Browsers ignore it, and keep it when they restart themselves.
func (l Local) ownerFlag() string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(l.StateDir))
	return fmt.Sprintf("--started-by-bp=%016x", hash.Sum64())
}

func (p plan) flags() []string {
	o := p.Options
	flags := []string{
		"--user-data-dir=" + datadir.Resolve(p.DataDir),
		"--profile-directory=" + o.profileDirectory(),
		p.ownerFlag(),
		// These keep session cookies. Brave drops them even from a restored session, unless told not to.
		"--restore-last-session", "--disable-features=BraveCleanupSessionCookiesOnSessionRestore",
		"--enable-aggressive-domstorage-flushing", // localStorage reaches the disk in a second, not in up to a minute
		"--no-first-run", "--no-default-browser-check", "--hide-crash-restore-bubble",
	}
	add := func(wanted bool, more ...string) {
		if wanted {
			flags = append(flags, more...)
		}
	}
	// A fixed port leaves navigator.webdriver false, which sign-in pages check.
	add(p.debugging == byPort, "--remote-debugging-port="+strconv.Itoa(p.Port))
	// A pipe needs a flag for that, and a window that the command line opens would warn of the flag.
	add(p.debugging == byPipe, "--remote-debugging-pipe", "--disable-blink-features=AutomationControlled")
	// bp opens the first window itself, also so that it can keep that out of sight.
	add(p.debugging == byPipe || p.debugging == byPort && !p.headless, "--no-startup-window")
	add(true, p.lookFlags()...)
	add(os.Geteuid() == 0, "--no-sandbox")
	add(p.store != "" && (p.store != keyring.Basic || keyring.HasSessionBus()), "--password-store="+p.store)
	add(p.userAgent != "", "--user-agent="+p.userAgent)
	add(o.Proxy != "" && len(o.Allow) == 0, "--proxy-server="+o.Proxy)
	add(o.IgnoreHTTPSErrors, "--ignore-certificate-errors")
	add(o.ColorScheme == "dark", "--force-dark-mode", "--blink-settings=preferredColorScheme=0")
	add(o.ColorScheme == "light", "--blink-settings=preferredColorScheme=1")
	add(o.NoBoundSessions, "--disable-features=DeviceBoundSessions,EnableBoundSessionCredentials")
	add(len(o.Extensions) > 0, p.extensionsFlag())
	add(p.install.Kind == browsers.Edge, "--disable-features=msImplicitSignin") // or it signs a new profile in to the Windows account
	add(true, "--disable-features="+idleFeatures)
	add(p.headless, "--headless", "--disable-infobars", "--disable-features="+headlessIdleFeatures, "--disable-component-extensions-with-background-pages", "--disable-default-apps")
	// Pages hide their hover styles from a browser that has no mouse.
	add(p.headless, "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	// Without it, closing the last tab quits a headed browser under its clients.
	add(!p.headless && p.debugging != noDebugging, "--keep-alive-for-test")
	add(p.window != Size{}, fmt.Sprintf("--window-size=%d,%d", p.window.Width, p.window.Height))
	add(p.headless, fmt.Sprintf("--screen-info={%dx%d}", max(1920, p.window.Width), max(1080, p.window.Height)))

	flags = mergeLists(slices.Concat(flags, o.Args, o.allowFlags(p.Port)))
	add(p.headless && p.debugging == byPort, devtools.BlankPage)
	return flags
}

// mergeLists joins repeated list flags, of which the browser reads only the last.
func mergeLists(flags []string) []string {
	var merged []string
	for _, flag := range flags {
		name, values, _ := strings.Cut(flag, "=")
		isList := slices.Contains([]string{"--disable-features", "--enable-features", "--disable-blink-features", "--load-extension", "--blink-settings"}, name)
		first := slices.IndexFunc(merged, func(earlier string) bool { return strings.HasPrefix(earlier, name+"=") })
		switch {
		case !isList || first < 0:
			merged = append(merged, flag)
		case values != "":
			merged[first] += "," + values
		}
	}
	return merged
}
