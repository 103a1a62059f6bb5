package switchboard_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/launcher/datadir"
	"bp/launcher/process"
	"bp/switchboard/doctor"
)

func plantFile(t *testing.T, path string, size int64) {
	t.Helper()
	for _, err := range []error{os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600), os.Truncate(path, size)} {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func isThere(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestL12_SpaceStaysBoundedAndIsReclaimedWithTheLoginKept(t *testing.T) {
	t.Parallel()
	site, user := newLoginSite(t), bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`)
	site.visit(t, user.Start("work").Endpoint, "-", "ann")
	user.Stop("work")
	dir := user.Profile("work").DataDir
	for range 20 {
		browser := user.Start("work").Instance.Process
		group := process.Group(browser.PID)
		browser.Kill()
		if !browser.Wait(t.Context(), browsertest.Patience) || !process.WaitGroup(t.Context(), group, browsertest.Patience) {
			t.Fatal("the browser outlived its killing")
		}
	}
	if metrics, state := datadir.Size(filepath.Join(dir, "BrowserMetrics")), datadir.Size(user.Paths.State); metrics > 10<<20 || state > 100<<10 {
		t.Errorf("twenty crashes left %d bytes of metrics and %d of state", metrics, state)
	}

	const huge = 20_000_000_000
	plantFile(t, filepath.Join(dir, "BrowserMetrics", "huge.pma"), huge)
	findings := bptest.JSON[[]doctor.Finding](user, "doctor")
	for check, fix := range map[string]string{"disk": "bp clean work", "locks": "bp start work"} {
		found := findings[slices.IndexFunc(findings, func(f doctor.Finding) bool { return f.Check == check })]
		if found.Level != doctor.Warning || !strings.Contains(found.Fix, fix) || check == "disk" && !strings.Contains(found.Message, "BrowserMetrics 20.0 GB") {
			t.Errorf("got %+v", found)
		}
	}
	before := datadir.Size(dir)
	freed := bptest.JSON[map[string]any](user, "clean", "work")["freed_bytes"]
	if gone := before - datadir.Size(dir); gone < huge || freed != float64(gone) || isThere(filepath.Join(dir, "Default", "Cache")) {
		t.Errorf("clean freed %d bytes and claimed %v", gone, freed)
	}
	site.visit(t, user.Start("work").Endpoint, "ann", "")
}

func TestLoginsGoOnlyWithConsentFromAStoppedFolder(t *testing.T) {
	t.Parallel()
	site, user := newLoginSite(t), bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`)
	site.visit(t, user.Start("work").Endpoint, "-", "ann")
	dir := user.Profile("work").DataDir
	deletions := [][]string{{"reset", "work", "--yes"}, {"remove", "work", "--purge", "--yes"}, {"clean", "work"}}
	for _, args := range append(deletions, []string{"remove", "work"}) {
		user.Expect(1, "bp stop work", args...)
	}
	user.Stop("work")
	user.Expect(2, "--yes", "reset", "work")
	user.Expect(2, "--yes", "remove", "work", "--purge")
	user.Expect(0, "Its logins stay", "remove", "work")
	user.Expect(0, "reuses the data folder", "add", "work", "--port", "$PORT")
	site.visit(t, user.Start("work").Endpoint, "ann", "")
	user.Stop("work")

	byHand := browsertest.Start(t, browsertest.Options{DataDir: dir})
	for _, args := range deletions {
		user.Expect(1, "is in use by", args...)
	}
	byHand.Stop()

	user.Run("reset", "work", "--yes")
	user.Run("switch", "work")
	site.visit(t, user.Start("work").Endpoint, "-", "")
	user.Stop("work")
	user.Expect(0, "No profile is active now", "remove", "work", "--purge", "--yes")
	if board := user.Board(); isThere(dir) || len(board.Config.Profiles) != 0 || board.Active() != "" {
		t.Errorf("after a purge: folder %v, profiles %v, active %q", isThere(dir), board.Config.Names(), board.Active())
	}
}

func TestAKeptStateIsCleanedAndResetLikeAFolder(t *testing.T) {
	t.Parallel()
	site, user := newLoginSite(t), bptest.New(t, `{"profiles": {"work": {"port": $PORT, "keep": "state"}}}`)
	who := func() string {
		browser := user.Start("work").Endpoint
		return browsertest.Eval[string](t, browser, browsertest.Open(t, browser, site.URL), "who()")
	}
	site.visit(t, user.Start("work").Endpoint, "-", "ann")
	user.Expect(1, "bp stop work", "reset", "work", "--yes")
	user.Stop("work")
	user.Run("clean", "work")
	if got := who(); !strings.HasPrefix(got, "ann ann ann") {
		t.Errorf("after clean: %q", got)
	}
	user.Stop("work")
	byHand := browsertest.Start(t, browsertest.Options{DataDir: user.Board().Local(user.Profile("work")).DataDir})
	user.Expect(1, "is in use by", "reset", "work", "--yes")
	byHand.Stop()
	user.Run("reset", "work", "--yes")
	if got := who(); got != "- - - -" {
		t.Errorf("after reset: %q", got)
	}
}

func TestNothingOfAnyoneElsesIsDeleted(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {
		"adopted": {"port": $PORT, "data_dir": "adopted"}, "papers": {"port": $PORT2, "data_dir": "papers"},
		"outer": {"port": $PORT3, "data_dir": "outer"}, "inner": {"port": $PORT4, "data_dir": "outer/inner"},
		"twin1": {"port": $PORT5, "data_dir": "twin"}, "twin2": {"port": $PORT6, "data_dir": "twin"},
		"linked": {"port": $PORT7, "data_dir": "linked"}}}`)
	at := func(path string) string { return filepath.Join(user.Dir, path) }
	for _, dir := range []string{"outer", "twin", "linked"} {
		if _, err := datadir.Claim(at(dir), "Default"); err != nil {
			t.Fatal(err)
		}
	}
	precious := []string{"adopted/Local State", "papers/ShaderCache/thesis", "outer/inner/Local State", "twin/Local State", "elsewhere/Preferences", "elsewhere/Cache/file"}
	for _, path := range precious {
		plantFile(t, at(path), 1)
	}
	if err := os.Symlink(at("elsewhere"), at("linked/Default")); err != nil {
		t.Fatal(err)
	}
	for name, refusal := range map[string]string{"adopted": "bp did not create", "papers": "bp did not create", "outer": "also holds"} {
		user.Expect(1, refusal, "reset", name, "--yes")
		user.Expect(1, refusal, "remove", name, "--purge", "--yes")
	}
	user.Expect(2, "no browser's data folder", "clean", "papers")
	user.Expect(2, "leave out --purge", "remove", "twin1", "--purge", "--yes")
	user.Run("clean", "linked")
	user.Run("reset", "linked", "--yes")
	for _, path := range precious {
		if !isThere(at(path)) {
			t.Errorf("%s was deleted", path)
		}
	}
	if names := user.Board().Config.Names(); len(names) != 7 {
		t.Errorf("a refused purge changed the config: %v", names)
	}
}

// The browser keeps the caches of such a folder under the user's cache folder.
func TestCleanFindsTheCachesOfAFolderAmongTheConfigs(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "data_dir": "configs/work"}}}`)
	user = user.With("XDG_CONFIG_HOME="+filepath.Join(user.Dir, "configs"), "XDG_CACHE_HOME="+filepath.Join(user.Dir, "caches"))
	user.Run("start", "work")
	browsertest.Open(t, user.Start("work").Endpoint, newLoginSite(t).URL)
	user.Run("stop", "work")
	cache := filepath.Join(user.Dir, "caches", "work", "Default", "Cache")
	had := datadir.Size(cache)
	if user.Run("clean", "work"); had == 0 || isThere(cache) {
		t.Errorf("%s had %d bytes, and has %d", cache, had, datadir.Size(cache))
	}
}

func TestTenAddsAtOnceLoseNoneAndShareNoPort(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, "// my comment\n")
	var adds sync.WaitGroup
	for _, name := range strings.Fields("a b c d e f g h i j") {
		adds.Go(func() {
			if result := user.Try("add", name); result.Code != 0 {
				t.Errorf("%+v", result)
			}
		})
	}
	adds.Wait()
	ports := map[int]bool{}
	for _, profile := range user.Board().Config.Profiles {
		ports[profile.Port] = true
	}
	if text, _ := os.ReadFile(user.Paths.File); len(ports) != 10 || !strings.HasPrefix(string(text), "// my comment\n") {
		t.Errorf("got:\n%s", text)
	}
}
