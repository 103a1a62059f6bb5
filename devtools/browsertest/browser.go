// Package browsertest gives tests a real Chromium, a display and the real CDP
// clients. A missing program fails the test; nothing here skips.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"bp/devtools"
)

// Patience is how long tests wait for something that should happen. It is
// long so that a busy machine fails no test.
const Patience = 60 * time.Second

// OfflineFlags keep Chromium's background services from calling out.
var OfflineFlags = []string{"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"}

// Options says how to start a browser. The zero value is headless, with a new folder and port.
type Options struct {
	Display string // from Display, for a headed browser
	DataDir string
	Port    int
	Args    []string
}

// Browser is a Chromium that a test started by hand, without bp's launcher.
type Browser struct {
	*devtools.Endpoint
	Port    int
	DataDir string
	PID     int
	exited  chan struct{}
}

// Chromium returns the path of the installed browser.
func Chromium(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("Chromium is not installed; `make test` installs it")
	return ""
}

// Start starts a browser with one blank tab and stops it when the test ends.
func Start(t testing.TB, opts Options) *Browser {
	t.Helper()
	if opts.Port == 0 {
		opts.Port = FreePort(t)
	}
	if opts.DataDir == "" {
		opts.DataDir = TempDir(t)
	}
	args := slices.Concat(OfflineFlags, []string{
		"--remote-debugging-port=" + strconv.Itoa(opts.Port), "--user-data-dir=" + opts.DataDir,
		"--no-first-run", "--no-default-browser-check", "--disable-component-extensions-with-background-pages",
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,Translate,OptimizationHints",
	}, opts.Args)
	if opts.Display == "" {
		args = append(args, "--headless", "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	logPath := filepath.Join(TempDir(t), "browser.log")
	log, err := os.Create(logPath)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	cmd := exec.Command(Chromium(t), append(args, devtools.BlankPage)...)
	cmd.Env = append(os.Environ(), "DISPLAY="+opts.Display)
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	browser := &Browser{
		Endpoint: devtools.Local(opts.Port), Port: opts.Port, DataDir: opts.DataDir,
		PID: cmd.Process.Pid, exited: make(chan struct{}),
	}
	go func() {
		_ = cmd.Wait()
		close(browser.exited)
	}()
	t.Cleanup(browser.Stop)
	Eventually(t, "the browser's first tab", func() bool {
		if !browser.Running() {
			said, _ := os.ReadFile(logPath)
			t.Fatalf("the browser exited:\n%s", said)
		}
		tabs, _ := browser.Tabs(t.Context())
		return len(tabs) > 0
	})
	return browser
}

// Running reports whether the browser's process is still there.
func (b *Browser) Running() bool {
	select {
	case <-b.exited:
		return false
	default:
		return true
	}
}

// Stop closes the browser cleanly and waits for it.
func (b *Browser) Stop() {
	if !b.Running() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	if conn, err := b.DialBrowser(ctx); err == nil {
		_ = conn.Call(ctx, "Browser.close", nil, nil)
		conn.Close()
	}
	select {
	case <-b.exited:
	case <-ctx.Done():
		b.Kill()
	}
}

// Kill ends the browser as a crash would. Its helpers go first, or they might still save the cookies.
func (b *Browser) Kill() {
	if b.Running() {
		KillTree(b.PID)
	}
	<-b.exited
}

// Open loads an address in a new front tab and returns the tab's id.
func Open(t testing.TB, browser *devtools.Endpoint, address string) string {
	t.Helper()
	tab, err := browser.OpenTab(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	Eventually(t, address+" to load", func() bool {
		loaded, _ := evaluate[bool](t.Context(), browser, tab.ID, `document.readyState === "complete" && location.href !== "about:blank"`)
		return loaded || strings.HasPrefix(address, "about:")
	})
	return tab.ID
}
