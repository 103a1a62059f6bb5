package config

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWhatWasKeptInAppDataIsFound(t *testing.T) {
	const (
		usual    = "AppData/Local/bp"
		packaged = "AppData/Local/Packages/App_1/LocalCache/Local/bp"
		cookies  = "/profiles/work/Default/Cookies"
	)
	for name, test := range map[string]struct {
		files map[string]string
		want  string
	}{
		"it is moved":                    {map[string]string{usual + cookies: "ada", usual + "/config.jsonc": "{}"}, ".bp"},
		"a packaged app's copy is moved": {map[string]string{packaged + cookies: "ada", usual + "/bp.exe": ""}, ".bp"},
		"the new folder wins":            {map[string]string{".bp" + cookies: "ada", usual + cookies: "bob"}, ".bp"},
		"a browser runs":                 {map[string]string{usual + cookies: "ada", usual + "/browsers/work/launch.json": "{}"}, usual},
		"there are two":                  {map[string]string{usual + cookies: "ada", packaged + cookies: "bob"}, usual},
		"other configs may name it":      {map[string]string{usual + cookies: "ada", usual + "/configs/x/active": ""}, usual},
		"the config names it":            {map[string]string{usual + cookies: "ada", usual + "/config.jsonc": `"C:\\Users\\a\\AppData\\Local\\bp\\x"`}, usual},
		"the config leads out of it":     {map[string]string{usual + cookies: "ada", usual + "/config.jsonc": `"..\\x"`}, usual},
	} {
		user := t.TempDir()
		for path, text := range test.files {
			path = filepath.Join(user, path)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
				t.Fatal(path, err)
			}
		}
		for range 2 {
			home := windowsHome(user, filepath.Join(user, "AppData", "Local"), "")
			if login, _ := os.ReadFile(home + cookies); home != filepath.Join(user, test.want) || string(login) != "ada" {
				t.Errorf("%s: got %s with the login %q", name, home, login)
			}
		}
	}
	if user := t.TempDir(); windowsHome(user, filepath.Join(user, "AppData", "Local"), "") != filepath.Join(user, ".bp") {
		t.Error("a new user's folder is not .bp")
	}
}
