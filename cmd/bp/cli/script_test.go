package cli_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/devtools/browsertest/toolbox"
)

// TestStories runs each script in testdata/script as one user's story.
//
// A script's config.jsonc becomes the config, with $PORT, $PORT2 and $PORT3
// filled in; they are variables too. Its site/ folder is served at $SITE.
// One in which bp chooses a browser's port has a file named bp-chooses-ports.
func TestStories(t *testing.T) {
	t.Parallel()
	scripts, _ := filepath.Glob("testdata/script/*.txtar")
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".txtar"), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Files:               []string{script},
				Setup:               func(env *testscript.Env) error { return setUpStory(t, env) },
				Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "capture": capture, "eventually": eventually},
				RequireExplicitExec: true,
			})
		})
	}
}

func setUpStory(t *testing.T, env *testscript.Env) error {
	if _, err := os.Stat(filepath.Join(env.WorkDir, "bp-chooses-ports")); err == nil {
		browsertest.HoldChosenPorts(t)
	}
	configText, _ := os.ReadFile(filepath.Join(env.WorkDir, "config.jsonc"))
	user := bptest.New(t, string(configText))
	site := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(env.WorkDir, "site"))))
	env.Defer(site.Close)
	env.Setenv("SITE", site.URL)
	env.Setenv("BP_HOME", user.Dir)
	env.Setenv("HOME", browsertest.TempDir(t))
	env.Setenv("TMPDIR", browsertest.TempDir(t)) // the browser's socket path must be short
	env.Setenv("PATH", os.Getenv("PATH"))
	env.Setenv("NODE", browsertest.Program(t, "node"))
	env.Vars = append(env.Vars, toolbox.NodeEnv()...)
	for _, name := range []string{"PORT", "PORT2", "PORT3", "PORT_LISTEN"} {
		env.Setenv(name, strconv.Itoa(user.Port(name)))
	}
	return nil
}

// exits CODE PROGRAM ARGS... is exec for a command that must end with that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// capture NAME sets a variable to the last command's standard output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

// eventually TEXT PROGRAM ARGS... repeats a command until its standard output holds the text.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	if !browsertest.Await(func() bool {
		return ts.Exec(args[1], args[2:]...) == nil && strings.Contains(ts.ReadFile("stdout"), args[0])
	}) {
		ts.Fatalf("gave up waiting for %q", args[0])
	}
}
