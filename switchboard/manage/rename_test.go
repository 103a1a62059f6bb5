package manage_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/launcher/datadir"
	"bp/switchboard"
	"bp/switchboard/signin/signintest"
)

// failsOnAFullDisk runs bp under a limit on file size, which fails its writes as a full disk does.
func failsOnAFullDisk(t *testing.T, user *bptest.User, args ...string) {
	t.Helper()
	bp := user.Command(args...)
	cmd := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `trap "" XFSZ; ulimit -f 0; exec "$0" "$@"`}, bp.Args...)...)
	cmd.Env = bp.Env
	if said, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(said), "cannot write") {
		t.Fatalf("bp %v on a full disk: %v\n%s", args, err, said)
	}
}

func expectProfiles(t *testing.T, user *bptest.User, want string) {
	t.Helper()
	var got []string
	for _, row := range bptest.JSON[[]switchboard.Summary](user, "list") {
		got = append(got, fmt.Sprint(row.Name, " ", row.State, " ", row.Active))
	}
	if strings.Join(got, ", ") != want {
		t.Fatalf("the profiles are %q, want %s", got, want)
	}
}

func TestRenameAndCloneKeepEveryLogin(t *testing.T) {
	t.Parallel()
	site := signintest.NewSite(t)
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "args": ["--lang=de"], "note": "mine", "folders": ["/nowhere"]}}}`)
	user.Run("switch", "work")
	site.SignIn(t, devtools.Local(user.Port("PORT")))

	user.Run("rename", "work", "acme")
	expectProfiles(t, user, "acme running true")
	site.ExpectLogin(t, devtools.Local(user.Port("PORT")), true)

	user.Expect(2, "--all-sites", "clone", "acme", "copy")
	user.Expect(2, "already exists", "clone", "acme", "acme", "--all-sites")
	user.Expect(1, "holds nothing", "clone", "acme", "copy", "--site", "typo.test")
	failsOnAFullDisk(t, user, "clone", "acme", "copy", "--all-sites")
	expectProfiles(t, user, "acme running true")
	user.Run("stop")
	failsOnAFullDisk(t, user, "rename", "acme", "other")

	user.Expect(0, "2 cookies", "clone", "acme", "copy", "--all-sites", "--port", "$PORT2", "--keep", "state")
	expectProfiles(t, user, "acme stopped true, copy stopped false")
	if clone := user.Profile("copy"); len(clone.Launch.Args) != 1 || clone.Note != "" || clone.Folders != nil {
		t.Errorf("the clone is %+v", clone)
	}
	site.ExpectLogin(t, start(t, user, "copy"), true)

	user.Run("remove", "acme")
	user.Expect(2, "logins of an earlier profile", "rename", "copy", "acme")
}

// Each case is what a kill leaves after one more step of the work.
func TestTheNextCommandSettlesAKilledRename(t *testing.T) {
	t.Parallel()
	for steps := 1; steps <= 4; steps++ {
		user := bptest.New(t, `{"profiles": {"old": {"port": $PORT}}}`)
		at := func(path string) string { return filepath.Join(user.Dir, path) }
		_, err := datadir.Claim(at("profiles/old"), "Default")
		must(t, err)
		must(t, os.MkdirAll(at("state/browsers/old"), 0o700))
		must(t, os.WriteFile(at("state/browsers/old/health.jsonl"), nil, 0o600))
		must(t, os.WriteFile(at("state/active"), []byte("old\n\n"), 0o600))
		note := user.Expand(`{"name": "new", "old_name": "old", "old_data_dir": "$HOME_DIR/profiles/old", "data_dir": "$HOME_DIR/profiles/new"}`)
		for _, step := range []func(){
			func() { must(t, os.WriteFile(at("state/unfinished.json"), []byte(note), 0o600)) },
			func() { user.WriteConfig(`{"profiles": {"new": {"port": $PORT}}}`) },
			func() { must(t, os.Rename(at("profiles/old"), at("profiles/new"))) },
			func() { must(t, os.Rename(at("state/browsers/old"), at("state/browsers/new"))) },
		}[:steps] {
			step()
		}
		want := "new"
		if steps == 1 {
			want = "old"
		}
		expectProfiles(t, user, want+" stopped true")
		for _, path := range []string{"profiles/" + want + "/bp-folder.json", "state/browsers/" + want + "/health.jsonl"} {
			if _, err := os.Stat(at(path)); err != nil {
				t.Errorf("after %d steps: %v", steps, err)
			}
		}
	}
}

func TestTheNextCommandClearsAKilledClone(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"old": {"port": $PORT}}}`)
	copied := filepath.Join(user.Paths.State, "browsers", "new", "import.age")
	must(t, os.MkdirAll(filepath.Dir(copied), 0o700))
	must(t, os.WriteFile(copied, nil, 0o600))
	must(t, os.WriteFile(filepath.Join(user.Paths.State, "unfinished.json"), []byte(`{"name": "new"}`), 0o600))
	expectProfiles(t, user, "old stopped false")
	if _, err := os.Stat(copied); err == nil {
		t.Error("the copied logins are still there")
	}
}
