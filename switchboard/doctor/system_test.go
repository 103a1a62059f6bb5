package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bp/launcher/browsers"
)

func TestFormerHomesAreNamed(t *testing.T) {
	local := t.TempDir()
	usual, packaged := filepath.Join(local, "bp"), filepath.Join(local, "Packages", "App_1", "LocalCache", "Local", "bp")
	for _, home := range []string{usual, packaged} {
		if err := os.MkdirAll(filepath.Join(home, "profiles"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	got := formerHomes(local, usual)
	if len(got) != 2 || !strings.Contains(got[0].Fix, "move that folder") || !strings.HasPrefix(got[1].Message, packaged+" holds profiles") {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyAnAppThatIsInEverydayUseIsShared(t *testing.T) {
	for _, variable := range []string{"HOME", "LOCALAPPDATA", "CHROME_CONFIG_HOME"} {
		t.Setenv(variable, t.TempDir())
	}
	if err := os.MkdirAll(filepath.Join(browsers.EverydayDirs()[0], "Default"), 0o700); err != nil {
		t.Fatal(err)
	}
	if chrome, brave := sharedApp(browsers.Chrome), sharedApp(browsers.Brave); len(chrome) != 1 || brave != nil {
		t.Errorf("got %+v for Chrome and %+v for Brave", chrome, brave)
	}
}
