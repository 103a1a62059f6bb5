//go:build linux

package drill

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/launcher/process"
	"bp/launcher/tunnel/sshtest"
	"bp/switchboard/control"
)

const killConfig = `{"profiles": {
	// This comment must outlast every edit.
	"plain": {"port": $PORT_plain},
	"kept":  {"port": $PORT_kept, "keep": "state"},
	"shell": {"port": $PORT_shell, "browser": "headless-shell", "args": ["--disable-background-networking"]},
	"far":   {%s, "port": %d},
}}`

type killDrill struct {
	*testing.T
	dice    *rand.Rand
	site    *site
	user    *bptest.User
	tempDir string // the TMPDIR of bp and its browsers
	// fixtures are the sshd and the remote browser.
	fixtures []relative
	logins   map[string]string
	// lengths holds how long each command is thought to take.
	lengths map[string]time.Duration
	counts  map[string]int
	// temporary lists the files of killed writes that were there after the last round.
	temporary []string
}

func TestKills(t *testing.T) {
	sshd, remote := sshtest.Start(t), browsertest.Start(t, browsertest.Options{})
	d := &killDrill{
		T: t, dice: seeded(t), site: newSite(t), tempDir: browsertest.TempDir(t),
		logins: map[string]string{}, lengths: map[string]time.Duration{}, counts: map[string]int{},
	}
	route := fmt.Sprintf(`"ssh": %q`, sshtest.Good)
	if setting(t, "DRILL_SSH", 1) == 0 {
		route = `"host": "127.0.0.1"`
	}
	d.user = bptest.New(t, fmt.Sprintf(killConfig, route, remote.Port)).With(sshd.PathVariable(), "TMPDIR="+d.tempDir)
	d.fixtures = descendants(os.Getpid())
	adoptOrphans(t)

	// Moves are dealt like cards, so that each comes up about as often.
	var deck []move
	rounds := setting(t, "DRILL_ROUNDS", sized(10, 200))
	for round := 1; round <= rounds; round++ {
		if len(deck) == 0 {
			deck = moves()
			d.dice.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		}
		d.play(round, deck[0])
		deck = deck[1:]
	}
	for profile := range d.logins {
		d.checkLogin("at the end", profile)
	}
	d.user.Run("stop", "--all")
	d.user.Run("serve", "--stop")
	d.checkLeftovers("after stopping everything")
	if left, _ := filepath.Glob(filepath.Join(d.user.Paths.Profiles, "kept", "bp-temporary*")); len(left) > 0 {
		t.Errorf("unencrypted logins have outlasted a clean stop: %v", left)
	}
	inTempDir, _ := filepath.Glob(filepath.Join(d.tempDir, "*"))
	t.Logf("%d rounds: %v; left over: %v", rounds, d.counts, append(d.temporary, inTempDir...))
}

// play repeats a move until a kill lands inside it, and then looks for harm.
func (d *killDrill) play(round int, m move) {
	profile, victim := pick(d.dice, m.on...), pick(d.dice, m.victims...)
	// The remote browser is not bp's to bring back.
	if profile == "far" && victim == theBrowser {
		victim = theCommand
	}
	d.signIn(profile, fmt.Sprintf("%s-%d", profile, round))
	for tries := 0; ; tries++ {
		if tries > 50 {
			d.Fatalf("no kill of %s lands inside `bp %s`", victim, m.line)
		}
		d.user.Run("-p", profile, "cdp-url", "--start", "--follow")
		for _, line := range m.before {
			d.user.Try(d.words(line, profile)...)
		}
		landed, story := d.strike(m, profile, victim)
		story = fmt.Sprintf("round %d, %s", round, story)
		d.undoNewProfile(story, profile)
		if landed {
			d.counts["kills of "+victim]++
			d.checkAfter(story, profile)
			return
		}
		d.counts["commands that ended first"]++
	}
}

// signIn gives a profile a new login, and flushes it as `bp login` does.
func (d *killDrill) signIn(profile, login string) {
	d.user.Run("-p", profile, "open", d.site.url+"/login?as="+login)
	if d.logins[profile] = login; profile != "far" {
		browser, err := d.user.Board().Connect(d.Context(), d.user.Profile(profile))
		must(d.T, err)
		must(d.T, browser.FlushCookies(d.Context()))
	}
}

// strike runs a command and kills the victim at a random moment of it.
func (d *killDrill) strike(m move, profile, victim string) (landed bool, story string) {
	args := d.words(m.line, profile)
	key := fmt.Sprint(args, m.before)
	if d.lengths[key] == 0 {
		d.lengths[key] = time.Second // too long for most, which then run to their end and are timed
	}
	delay := time.Duration(d.dice.Int64N(int64(d.lengths[key])))
	var writing <-chan struct{}
	if victim == theCommand && d.dice.IntN(3) == 0 {
		var stop func()
		writing, stop = d.nextWrite()
		defer stop()
	}
	target, known := d.find(victim, profile)

	var stderr strings.Builder
	cmd := d.user.Command(args...)
	cmd.Stderr = &stderr
	must(d.T, cmd.Start())
	began, ended := time.Now(), make(chan struct{})
	command, _ := process.Identify(cmd.Process.Pid)
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	select {
	case <-ended:
		d.lengths[key] = time.Since(began)
		if !cmd.ProcessState.Success() {
			d.Fatalf("`bp %s` failed with no kill: %s", strings.Join(args, " "), &stderr)
		}
		return false, ""
	case <-writing:
	case <-time.After(delay):
	}
	if victim == theCommand {
		_ = cmd.Process.Kill()
	} else {
		for !known && command.Alive() { // the command is about to start it
			target, known = d.find(victim, profile)
		}
		// A browser's helpers may save its cookies if they outlive it, so half the time they die with it.
		group := process.Group(target.PID)
		pid := pick(d.dice, target.PID, -group)
		landed = known && group > 1 && target.Alive() && command.Alive() && syscall.Kill(pid, syscall.SIGKILL) == nil
	}
	story = fmt.Sprintf("SIGKILL to %s %v into `bp %s`", victim, time.Since(began).Round(10*time.Microsecond), strings.Join(args, " "))
	select {
	case <-ended:
	case <-time.After(2 * browsertest.Patience):
		d.Fatalf("%s: the command hangs", story)
	}
	if !m.isEndless() {
		d.lengths[key] += d.lengths[key] / 8 // or a lucky quick run would hide the command's end for good
	}
	code := cmd.ProcessState.ExitCode()
	if victim == theCommand {
		return code == -1, story
	}
	if !slices.Contains([]int{0, 1, 3}, code) || code != 0 && !strings.Contains(stderr.String(), "bp: ") {
		d.Errorf("%s: it exited with %d and said %q", story, code, &stderr)
	}
	if landed && !target.Wait(d.Context(), browsertest.Patience) {
		d.Fatalf("%s: the victim lives on", story)
	}
	return landed, story + fmt.Sprintf(" (exit %d, %q)", code, &stderr)
}

func (d *killDrill) find(victim, profile string) (process.ID, bool) {
	switch victim {
	case theBrowser:
		return browserOn(filepath.Join(d.user.Paths.Profiles, profile))
	case theKeeper:
		keeper, running := control.Dir(filepath.Join(d.user.Paths.State, "browsers", profile)).Running()
		return keeper.Process, running
	case theSwitchboard:
		if file, running := d.user.Board().Server().Find(); running {
			return file.Process, true
		}
	}
	return process.ID{}, false
}

// nextWrite signals when bp creates a file. A write is too brief for chance alone to hit.
func (d *killDrill) nextWrite() (created <-chan struct{}, stop func()) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	must(d.T, err)
	for _, path := range ownFiles(d.user) {
		_, _ = unix.InotifyAddWatch(fd, filepath.Dir(path), unix.IN_CREATE)
	}
	events, signal := os.NewFile(uintptr(fd), "inotify"), make(chan struct{})
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, err := events.Read(buffer)
			if err != nil || strings.Contains(string(buffer[:n]), ".tmp\x00") {
				close(signal)
				return
			}
		}
	}()
	return signal, func() { _ = events.Close() }
}
