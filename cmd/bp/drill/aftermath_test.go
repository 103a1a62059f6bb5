//go:build linux

package drill

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/switchboard"
)

func (d *killDrill) checkAfter(story, profile string) {
	// The next command may repair damage, and the search for damage gives a browser time to settle. So either may come first.
	if d.dice.IntN(2) == 0 {
		d.checkLogin(story, profile)
	}
	if err := damage(d.user); err != nil {
		d.Fatalf("%s: %v", story, err)
	}
	text, _ := os.ReadFile(d.user.Paths.File)
	names := slices.DeleteFunc(d.user.Board().Config.Names(), func(name string) bool { return name == "extra" })
	if !strings.Contains(string(text), "must outlast") || !slices.Equal(names, []string{"plain", "kept", "shell", "far"}) {
		d.Fatalf("%s: the config is now\n%s", story, text)
	}
	if slices.ContainsFunc(temporaryFiles(d.user), func(path string) bool { return !slices.Contains(d.temporary, path) }) {
		d.counts["kills inside a write"]++
	}
	d.checkLogin(story, profile)
	d.checkLeftovers(story)
}

// undoNewProfile checks that a rename or a clone has happened wholly or not at all, and takes it back.
func (d *killDrill) undoNewProfile(story, profile string) {
	if text, _ := os.ReadFile(d.user.Paths.File); !strings.Contains(string(text), `"`+renamed+`"`) && !strings.Contains(string(text), `"`+cloned+`"`) {
		return
	}
	made := renamed
	if d.user.Board().Config.Find(cloned) != nil {
		made = cloned
	}
	d.logins[made] = d.logins[profile]
	d.checkLogin(story, made)
	delete(d.logins, made)
	if made == renamed {
		d.user.Run("rename", renamed, profile)
	} else {
		d.user.Run("stop", cloned)
		d.user.Run("remove", cloned, "--purge", "--yes")
	}
}

// checkLogin is also the next command, which must work at the first try.
func (d *killDrill) checkLogin(story, profile string) {
	for _, line := range []string{"-p $P open $SITE/home", "-p $P text"} {
		result := d.user.Try(d.words(line, profile)...)
		if result.Code != 0 {
			d.Fatalf("%s: then `bp %s` failed: %s", story, line, result.Stderr)
		}
		if want := "Welcome, " + d.logins[profile] + "."; strings.HasSuffix(line, "text") && !strings.Contains(result.Stdout, want) {
			d.Errorf("%s: the login is lost: want %q, got %q", story, want, result.Stdout)
		}
	}
}

func (d *killDrill) checkLeftovers(story string) {
	var browsers []int
	for _, profile := range []string{"plain", "kept", "shell"} {
		if status := bptest.JSON[switchboard.Status](d.user, "-p", profile, "status"); status.State == switchboard.Running && status.StartedByBP {
			browsers = append(browsers, status.PID)
		}
	}
	var orphans []relative
	if !browsertest.Await(func() bool { orphans = d.orphans(browsers); return len(orphans) == 0 }) {
		for _, orphan := range orphans {
			orphan.Kill()
		}
		d.Errorf("%s: orphaned: %v", story, orphans)
	}
	reapOrphans()

	// A killed write leaves its file until the next write in that folder.
	temporary, folders := temporaryFiles(d.user), map[string]bool{}
	for _, path := range temporary {
		folders[filepath.Dir(path)] = true
	}
	if d.temporary = temporary; len(temporary) > len(folders) {
		d.Errorf("%s: temporary files pile up: %v", story, temporary)
	}
	sockets, _ := filepath.Glob(filepath.Join(d.tempDir, "*", "SingletonSocket"))
	if len(sockets) > 2 { // the headless shell has none
		d.Fatalf("%s: the browsers' socket folders pile up: %v", story, sockets)
	}
}

// orphans lists the processes that belong to no browser, keeper or switchboard that bp knows of.
func (d *killDrill) orphans(browsers []int) []relative {
	var owners []int
	for _, browser := range browsers {
		session, _ := unix.Getsid(browser) // its wrapper script may lead that
		owners = append(owners, session)
	}
	for _, fixture := range d.fixtures {
		owners = append(owners, fixture.PID)
	}
	if server, running := d.find(theSwitchboard, ""); running {
		owners = append(owners, server.PID)
	}
	for _, profile := range []string{"plain", "kept", "shell", "far"} {
		if keeper, running := d.find(theKeeper, profile); running {
			owners = append(owners, keeper.PID)
		}
	}
	var reporters []relative
	orphans := slices.DeleteFunc(descendants(os.Getpid()), func(r relative) bool {
		if strings.Contains(r.commandLine, "crashpad_handler") {
			reporters = append(reporters, r)
			return true
		}
		// Parents come before their children.
		owned := slices.Contains(owners, r.PID) || slices.Contains(owners, r.parent) || slices.Contains(owners[:len(browsers)], r.session)
		if owned {
			owners = append(owners, r.PID)
		}
		return owned
	})
	// Each browser has two crash reporters, which leave its family.
	if len(reporters) > 2*len(browsers) {
		return append(orphans, reporters...)
	}
	return orphans
}
