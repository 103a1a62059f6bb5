package manage_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/switchboard/savedstate"
	"bp/switchboard/signin"
)

// testdata/home-0.1.0 was written by release 0.1.0, which signed both of its profiles in to a site
// and saved their state. It has only the browser's files that hold the login. Its key opens nothing else.
func TestWhatTheFirstReleaseStoredOpensWhole(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, "")
	must(t, os.CopyFS(user.Dir, os.DirFS("testdata/home-0.1.0")))
	original, err := os.ReadFile(user.Paths.File)
	must(t, err)
	expectProfiles(t, user, "work stopped true, sealed stopped false")
	if listed := user.Run("list"); !strings.Contains(listed, "127.0.0.1:47811: signed in") {
		t.Errorf("the last health result is missing from\n%s", listed)
	}

	// It left no record of the last run, and a rename by hand is noticed all the same.
	user.WriteConfig(strings.Replace(string(original), `"work"`, `"renamed"`, 1))
	user.Expect(2, `has the port of "work"`, "start", "renamed")

	user.WriteConfig(strings.NewReplacer("47810", "$PORT_LISTEN", "47812", "$PORT", "47813", "$PORT2").Replace(string(original)))
	want, err := savedstate.Read(filepath.Join(user.Dir, "logins.json"), savedstate.Keys{})
	must(t, err)
	expectLogin := func(profile, where string) {
		t.Helper()
		user.Run("state", "save", "-p", profile, "--plain", "now.json")
		got, err := savedstate.Read(filepath.Join(user.Dir, "now.json"), savedstate.Keys{})
		if err != nil || len(got.Cookies) != 1 || got.Cookies[0] != want.Cookies[0] ||
			len(got.Origins) != 1 || !bytes.Equal(got.Origins[0].LocalStorage[0].Value, want.Origins[0].LocalStorage[0].Value) {
			t.Fatalf("%s: got %+v, %v", where, got, err)
		}
	}
	expectLogin("work", "the data folder")
	expectLogin("sealed", `"keep": "state"`)
	user.Run("stop", "sealed")
	user.Run("reset", "sealed", "--yes")
	user.Run("state", "load", "-p", "sealed", "logins.age")
	expectLogin("sealed", "the saved state")

	logPath := signin.LogPath(user.Board(), user.Profile("work"))
	before, err := os.ReadFile(logPath)
	must(t, err)
	user.Expect(1, "could not be checked", "health", user.Expand("http://127.0.0.1:$PORT_CLOSED/"), "--expect", "Sign out")
	if after, _ := os.ReadFile(logPath); !bytes.HasPrefix(after, before) || bytes.Count(after, []byte("\n")) != 2 {
		t.Errorf("the health log is now\n%s", after)
	}
}
