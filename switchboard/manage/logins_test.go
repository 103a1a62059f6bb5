package manage_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/launcher/datadir"
	"bp/switchboard/signin/signintest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start starts a profile as a user would, and returns its browser.
func start(t *testing.T, user *bptest.User, name string) *devtools.Endpoint {
	t.Helper()
	endpoint, err := devtools.Parse(user.Run("start", name, "--timeout", "3m"))
	must(t, err)
	return endpoint
}

func TestAnEditedConfigNeverStartsAProfileSignedOut(t *testing.T) {
	t.Parallel()
	site, user := signintest.NewSite(t), bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`)
	folder := user.Profile("work").DataDir
	site.SignIn(t, start(t, user, "work"))
	user.Run("stop", "work")

	// A newer browser has used the folder.
	version, err := os.ReadFile(datadir.VersionPath(folder))
	must(t, err)
	must(t, os.WriteFile(datadir.VersionPath(folder), []byte("9999.0.1.2"), 0o600))
	user.Expect(1, "would erase its cookies", "start", "work")
	must(t, os.WriteFile(datadir.VersionPath(folder), version, 0o600))

	// The profile is renamed by hand.
	user.WriteConfig(`{"profiles": {"acme": {"port": $PORT}}}`)
	user.Expect(2, "`bp set acme --data-dir "+folder+"`", "start", "acme")
	user.Run("set", "acme", "--data-dir", folder)

	// Its "keep" is changed by hand, and then back by command while it runs.
	user.WriteConfig(`{"profiles": {"acme": {"port": $PORT, "keep": "state", "data_dir": "` + folder + `"}}}`)
	user.Expect(2, "`bp set acme --keep state`", "start", "acme")
	user.Run("set", "acme", "--keep", "state")
	site.ExpectLogin(t, start(t, user, "acme"), true)
	must(t, os.RemoveAll(filepath.Join(folder, "Default"))) // so that only the carried logins can be found
	user.Run("set", "acme", "--keep", "all")
	site.ExpectLogin(t, devtools.Local(user.Port("PORT")), true)
	user.Run("stop", "acme")

	user.Run("set", "acme", "--keep", "nothing", "--binary", "false")
	user.Expect(1, "starts signed out", "start", "acme")
}

// These profiles have a browser that exits at once, which shows whether bp tried to launch it.
func TestWhichProfilesCountAsNew(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, "")
	write := func(profiles string) {
		user.WriteConfig(`{"defaults": {"binary": "false"}, "profiles": {` + profiles + `}}`)
	}
	launches := func(args ...string) string {
		t.Helper()
		return user.Expect(1, "cannot start", append([]string{"start"}, args...)...).Stderr
	}
	write(`"a": {"port": $PORT}`)
	launches("a")

	write(`"b": {"port": $PORT2}`)
	if said := launches("b"); !strings.Contains(said, "b starts with no logins") {
		t.Errorf("a new name on a new port: %s", said)
	}
	user.Run("remove", "b")
	write(`"c": {"port": $PORT2}`)
	launches("c")

	write(``)
	user.Run("add", "d", "--port", "$PORT")
	launches("d")

	write(`"e": {"port": $PORT}`)
	user.Expect(2, "bp reset e --yes", "start", "e")
	user.Run("reset", "e", "--yes")
	launches("e")

	// Where the new name has a folder of its own, no remedy may delete that.
	write(`"b": {"port": $PORT}`)
	if said := user.Expect(2, "in its own folder", "start", "b").Stderr; strings.Contains(said, "reset") {
		t.Error(said)
	}
	write(`"e": {"port": $PORT}`)

	// A copy of a config is a new one, and a moved one is not.
	text, err := os.ReadFile(user.Paths.File)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(user.Dir, "copy.jsonc"), text, 0o600))
	launches("e", "--config", "copy.jsonc")
	must(t, os.Rename(filepath.Join(user.Dir, "copy.jsonc"), filepath.Join(user.Dir, "moved.jsonc")))
	user.Expect(2, "copy.jsonc, which has moved", "start", "e", "--config", "moved.jsonc")
}
