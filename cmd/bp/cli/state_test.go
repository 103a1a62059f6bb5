package cli_test

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/switchboard/signin/signintest"
)

// viaPlaywright starts a context from one file, prints what each site finds, and saves the context to another.
const viaPlaywright = `const [chromium, from, to, ...origins] = process.argv.slice(1);
(async () => {
  const browser = await require("playwright-core").chromium.launch({executablePath: chromium});
  const context = await browser.newContext({storageState: from}), page = await context.newPage();
  for (const origin of origins) {
    await page.goto(origin + "/whoami");
    console.log(await page.title(), await page.evaluate("inDatabase()"));
  }
  await context.storageState({path: to, indexedDB: true});
  await browser.close();
})()`

func TestS2_SavedStateMovesATwoSiteLogin(t *testing.T) {
	t.Parallel()
	site, user := signintest.NewSite(t), newSignInUser(t, "")
	other, otherBrowser := user.With("BP_PROFILE=other"), devtools.Local(user.Port("PORT2"))
	site.SignIn(t, user.Start("work").Endpoint)
	user.Expect(0, "state.key", "state", "save", "logins.age")
	user.Expect(1, "holds nothing", "state", "save", "logins.age", "--site", "typo.test")
	path := filepath.Join(user.Dir, "logins.age")
	sealed, _ := os.ReadFile(path)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || bytes.Contains(sealed, []byte(signintest.Secret)) {
		t.Fatalf("the file is not private: %v, %v", info, err)
	}

	user.With("BP_ENCRYPTION_KEY=one horse").Run("state", "save", "passphrase.age")
	other.With("BP_ENCRYPTION_KEY=two horses").Expect(1, "does not open it", "state", "load", "passphrase.age")
	if err := os.WriteFile(filepath.Join(user.Dir, "cut.age"), sealed[:len(sealed)-1], 0o600); err != nil {
		t.Fatal(err)
	}
	other.Expect(1, "damaged", "state", "load", "cut.age")
	other.Expect(2, "--yes", "state", "save", "logins.age")
	if now, _ := os.ReadFile(path); !bytes.Equal(now, sealed) {
		t.Fatal("an empty save replaced a good file")
	}
	site.ExpectLogin(t, otherBrowser, false)

	other.Expect(0, "2 cookies and the storage of 2 origins", "state", "load", "logins.age")
	other.Run("restart")
	site.ExpectLogin(t, otherBrowser, true)
	other.Expect(2, "--yes", "state", "load", "logins.age")
	other.Run("state", "load", "logins.age", "--yes")

	user.Expect(0, "not encrypted", "state", "save", "--plain", "bp.json")
	script := browsertest.Node(t, "-e", viaPlaywright, browsertest.Chromium(t), "bp.json", "playwright.json", site.App, site.Provider)
	script.Dir = user.Dir
	if said, err := script.CombinedOutput(); err != nil || string(said) != strings.Repeat("cookie true, storage true true\n", 2) {
		t.Fatalf("Playwright: %v\n%s", err, said)
	}
	other.Run("stop")
	other.Run("reset", "other", "--yes")
	other.Run("state", "load", "playwright.json")
	site.ExpectLogin(t, otherBrowser, true)
}

// filesWithSecret lists the files under dir in which a login can be read.
func filesWithSecret(dir string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(signintest.Secret)) {
				paths = append(paths, path)
			}
		}
		return nil
	})
	return paths
}

func TestKeepStateNeverLosesTheLastGoodState(t *testing.T) {
	t.Parallel()
	site, user := signintest.NewSite(t), newSignInUser(t, `"keep": "state"`)
	kept := filepath.Join(user.Dir, "profiles", "work", "bp-state.age")
	site.SignIn(t, user.Start("work").Endpoint)
	temporary := bptest.JSON[browserFacts](user, "status").DataDir
	folderIs := func(want bool, when string) {
		t.Helper()
		if _, err := os.Stat(temporary); (err == nil) != want {
			t.Fatalf("%s, the temporary folder: %v", when, err)
		}
	}
	user.Run("stop")
	folderIs(false, "after a save")
	if paths := filesWithSecret(user.Dir); paths != nil {
		t.Errorf("the login can be read in %v", paths)
	}

	// A crash at once leaves a folder that has not written the login yet.
	user.Run("start")
	crashBrowser(t, user)
	user.Expect(0, "ended without a save", "stop")
	user.Run("start")
	site.ExpectLogin(t, workBrowser(user), true)

	// A limit on file size fails bp's writes as a full disk does. The browser is not under it.
	good, _ := os.ReadFile(kept)
	stop := user.Command("stop")
	full := exec.CommandContext(t.Context(), "sh", "-c", `trap "" XFSZ; ulimit -f 0; exec "$0" stop`, stop.Path)
	full.Env = stop.Env
	if said, err := full.CombinedOutput(); err == nil || !strings.Contains(string(said), "Nothing is lost") {
		t.Fatalf("on a full disk: %v\n%s", err, said)
	}
	if now, _ := os.ReadFile(kept); !bytes.Equal(now, good) {
		t.Error("the last good state has changed")
	}
	folderIs(true, "after a failed save")

	withKey := user.With("BP_ENCRYPTION_KEY=AGE-SECRET-KEY-1GFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPQ4EGAEX")
	withKey.Run("start")
	withKey.Run("stop")
	folderIs(false, "after a save with another key")
	user.Expect(1, "would start without its logins", "start")
	withKey.Run("start")
	user.Expect(1, "Nothing is lost", "stop")
	withKey.Run("start")
	site.ExpectLogin(t, workBrowser(user), true)
	withKey.Run("stop")
}

func TestKeepNothingSparesTheDataFolder(t *testing.T) {
	t.Parallel()
	site, user := signintest.NewSite(t), bptest.New(t, "").With("BP_PROFILE=work")
	keep := func(what string) {
		user.WriteConfig(`{"profiles": {"work": {"port": $PORT, "keep": "` + what + `"}}}`)
		user.Run("restart")
	}
	keep("all")
	site.SignIn(t, workBrowser(user))
	keep("nothing")
	site.ExpectLogin(t, workBrowser(user), false)
	site.SignIn(t, workBrowser(user))
	if err := workBrowser(user).FlushCookies(t.Context()); err != nil {
		t.Fatal(err)
	}
	crashBrowser(t, user)
	user.Run("start")
	site.ExpectLogin(t, workBrowser(user), false)
	throwaway := bptest.JSON[browserFacts](user, "status").DataDir
	user.Run("stop")
	if _, err := os.Stat(throwaway); err == nil {
		t.Errorf("%s is still there", throwaway)
	}
	keep("all")
	site.ExpectLogin(t, workBrowser(user), true)
}

func TestKeepStateKeepsTheFolderForAKeyThatCannotBeSaved(t *testing.T) {
	t.Parallel()
	site, user := signintest.NewSite(t), newSignInUser(t, `"keep": "state"`)
	withKeys := func(request string) string {
		user.Run("open", site.App+"/whoami")
		return user.Run("eval", `crypto.subtle.generateKey({name: "AES-GCM", length: 128}, false, ["encrypt"]).then((key) => new Promise((resolve) => {
			const open = indexedDB.open("keys");
			open.onupgradeneeded = () => open.result.createObjectStore("keys");
			open.onsuccess = () => {
				const store = open.result.transaction("keys", "readwrite").objectStore("keys"), request = `+request+`;
				store.transaction.oncomplete = () => resolve(String(request.result));
			};
		}))`)
	}
	withKeys("store.put(key, 1)")
	user.Expect(0, "is kept, unencrypted", "stop")
	if got := withKeys("store.get(1)"); !strings.Contains(got, "CryptoKey") {
		t.Errorf("after a restart, the site finds %s", got)
	}
}
