// Package boardtest gives a test a throwaway bp home whose browsers are real.
package boardtest

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"bp/devtools/browsertest"
	"bp/internal/atomicfile"
	"bp/switchboard"
	"bp/switchboard/config"
)

// Home is a BP_HOME. Every browser that bp started in it is stopped when the test ends.
type Home struct {
	Dir   string
	Paths config.Paths

	t       testing.TB
	mu      sync.Mutex
	ports   map[string]int
	notices []string
}

// New makes a home with a config, written as for WriteConfig.
func New(t testing.TB, configText string) *Home {
	t.Helper()
	isolate(t)
	Binary(t) // each browser gets a keeper, which is the bp on PATH
	home := &Home{Dir: browsertest.TempDir(t), t: t, ports: map[string]int{}}
	var err error
	if home.Paths, err = config.Locate(home.Dir, ""); err != nil {
		t.Fatal(err)
	}
	if configText != "" {
		home.WriteConfig(configText)
	}
	t.Cleanup(home.stopAll)
	return home
}

func (h *Home) stopAll() {
	board, err := switchboard.Open(h.Paths, nil)
	if err != nil { // the test left the config broken
		blank, _ := config.Parse(h.Paths, nil)
		board = &switchboard.Board{Config: blank}
	}
	ctx, cancel := context.WithTimeout(context.Background(), browsertest.Patience)
	defer cancel()
	if _, err := board.Server().Stop(ctx); err != nil {
		h.t.Errorf("stopping the test's switchboard: %v", err)
	}
	if _, err := board.StopAll(ctx); err != nil {
		h.t.Errorf("stopping the test's browsers: %v", err)
	}
}

var placeholder = regexp.MustCompile(`\$(PORT\w*|HOME_DIR)`)

// Expand replaces $HOME_DIR with the home, and each of $PORT, $PORT2, $PORT_X and so on with its own free port.
func (h *Home) Expand(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		if name == "$HOME_DIR" {
			return h.Dir
		}
		return strconv.Itoa(h.Port(name[1:]))
	})
}

// Port returns the port that stands for a name such as "PORT2".
func (h *Home) Port(name string) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ports[name] == 0 {
		h.ports[name] = browsertest.FreePort(h.t)
	}
	return h.ports[name]
}

// WriteConfig replaces the config with the expanded text. Unless the text says
// otherwise, the switchboard gets $PORT_LISTEN, and a launch gets time enough for a busy machine.
func (h *Home) WriteConfig(text string) {
	h.t.Helper()
	for name, value := range map[string]string{`"listen"`: `"127.0.0.1:$PORT_LISTEN"`, `"launch_timeout"`: "90"} {
		if !strings.Contains(text, name) && strings.HasPrefix(strings.TrimSpace(text), "{") && !strings.Contains(text, "browser-profiles") {
			text = strings.Replace(text, "{", "{"+name+": "+value+", ", 1)
		}
	}
	if err := atomicfile.Write(h.Paths.File, []byte(h.Expand(text))); err != nil {
		h.t.Fatal(err)
	}
}

// Script writes an executable shell script into the home, and returns its path.
func (h *Home) Script(name, body string) string {
	h.t.Helper()
	path := filepath.Join(h.Dir, name)
	if err := browsertest.WriteScript(path, h.Expand(body)); err != nil {
		h.t.Fatal(err)
	}
	return path
}

// Board reads the config as it is now.
func (h *Home) Board() *switchboard.Board {
	h.t.Helper()
	board, err := switchboard.Open(h.Paths, func(notice string) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.notices = append(h.notices, notice)
	})
	if err != nil {
		h.t.Fatal(err)
	}
	return board
}

// Notices returns what the home's boards have remarked since the last call.
func (h *Home) Notices() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	notices := strings.Join(h.notices, "\n")
	h.notices = nil
	return notices
}

// Profile returns a valid profile.
func (h *Home) Profile(name string) *config.Profile {
	h.t.Helper()
	profile, err := h.Board().Profile(name)
	if err != nil {
		h.t.Fatal(err)
	}
	return profile
}

// Start starts or finds a profile's browser.
func (h *Home) Start(name string) *switchboard.Browser {
	h.t.Helper()
	browser, err := h.Board().Start(h.t.Context(), h.Profile(name), switchboard.AsConfigured)
	if err != nil {
		h.t.Fatal(err)
	}
	return browser
}

// Stop stops a profile's browser.
func (h *Home) Stop(name string) {
	h.t.Helper()
	if _, err := h.Board().Stop(h.t.Context(), h.Profile(name)); err != nil {
		h.t.Fatal(err)
	}
}

var isolated sync.Once

// isolate keeps the developer's desktop and settings out of the tests, and
// puts first on PATH a "chromium" that adds the offline flags to the real one.
func isolate(t testing.TB) {
	isolated.Do(func() {
		for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP", "BP_HOME", "BP_CONFIG", "BP_PROFILE", "BP_SESSION", "CODEX_THREAD_ID", "CLAUDE_CODE_SESSION_ID", "BP_ENCRYPTION_KEY"} {
			_ = os.Unsetenv(name)
		}
		dir := browsertest.BuildDir(t)
		body := "exec '" + browsertest.Chromium(t) + "' " + strings.Join(browsertest.OfflineFlags, " ") + ` "$@"`
		if err := browsertest.WriteScript(filepath.Join(dir, "chromium"), body); err != nil {
			t.Fatal(err)
		}
		_ = os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	})
}
