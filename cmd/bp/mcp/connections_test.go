package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/launcher/process"
)

func TestConnectionsDoNotCross(t *testing.T) {
	u := newUser(t)
	u.Run("switch", "other")
	follower := u.goAgent(t, nil)
	follower.does("browser_status", nil, "[profile other]")
	named, neighbour := u.goAgent(t, nil), u.goAgent(t, nil, "--profile", "work")
	named.does("browser_profile", args{"name": "work"})
	if active := u.Board().Active(); active != "other" {
		t.Fatalf("a connection's move made %q active", active)
	}

	t.Run("R9_EachStaysOnItsProfileAndTab", func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		var switching, working sync.WaitGroup
		switching.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				if result := u.Try("switch", []string{"work", "other"}[i%2]); result.Code != 0 {
					t.Error(result.Stderr)
				}
			}
		})
		for i, a := range []*agent{follower, named, neighbour} {
			profile := []string{"other", "work", "work"}[i]
			working.Go(func() {
				t.Run(fmt.Sprint(profile, i), func(t *testing.T) {
					a := a.in(t)
					a.does("navigate", args{"url": u.url(fmt.Sprint("/counter?agent=", i))})
					for count := 1; count <= 10; count++ {
						a.does("click", args{"selector": "#count"}, "[profile "+profile+"]")
						a.does("page_snapshot", nil, fmt.Sprint("agent=", i), fmt.Sprintf(`button "%d"`, count))
					}
					if seen := u.Run("tabs", "-p", profile); !strings.Contains(seen, fmt.Sprint("agent=", i)) {
						t.Errorf("%s has the tabs:\n%s", profile, seen)
					}
				})
			})
		}
		working.Wait()
		stop()
		switching.Wait()
	})

	t.Run("P1_ATakenTabIsToldAndAClosedOneIsNotReplaced", func(t *testing.T) {
		a, b := named.in(t), neighbour.in(t)
		theirs := a.tab()
		u.Run("open-tab", "-p", "work", u.url("/orders"))
		ref := a.ref(a.does("page_snapshot", nil, "agent=1"), "button")
		b.fails("click", args{"ref": ref})
		b.does("tabs", args{"action": "activate", "tab": theirs}, "will be told")
		a.does("page_snapshot", nil, "has taken or used its tab", `button "10"`)
		b.does("tabs", args{"action": "close", "tab": theirs})
		for range 2 {
			a.lacks(a.fails("page_snapshot", nil, "the tab was closed", "navigate makes one"), "`bp", "--tab")
		}
		a.does("navigate", args{"url": u.url("/counter")}, `button "0"`)
	})

	t.Run("ProfileFlagIsAWall", func(t *testing.T) {
		a := neighbour.in(t)
		u.Run("switch", "other")
		for _, escape := range []args{{"name": "other"}, {"name": "work", "make_active": true}, {"disconnect": true}, {"name": u.Dir}} {
			a.fails("browser_profile", escape, "[profile work]", "confined")
		}
		a.lacks(a.does("browser_profile", nil)+a.does("browser_status", nil)+a.does("tabs", args{"all": true}), "other", "agent=0")
		a.fails("tabs", args{"action": "activate", "tab": follower.in(t).tab()})
		named.in(t).does("tabs", args{"all": true}, "agent=0 (profile other)")
	})

	t.Run("OnlyConfiguredNames", func(t *testing.T) {
		for _, name := range []string{filepath.Join(u.Dir, "folder"), "./folder", "~/folder", "-"} {
			named.in(t).fails("browser_profile", args{"name": name}, "[profile work]", "there is no profile")
		}
	})

	t.Run("R14_ANewProfileNeedsNoRestart", func(t *testing.T) {
		a := follower.in(t)
		u.Run("add", "late", "--port", "$PORT_LATE")
		u.Run("switch", "late")
		a.does("browser_status", nil, "[profile other]", "late (active)")
		a.does("browser_profile", args{"name": "late"})
		a.does("navigate", args{"url": u.url("/orders")}, "[profile late]")
		a.does("browser_profile", args{"name": "other", "make_active": true})
		a.does("page_snapshot", nil, "agent=0")
		a.does("browser_profile", args{"disconnect": true})
		if a.fails("page_snapshot", nil, "[no profile]"); u.Board().Active() != "other" {
			t.Errorf("%q is active", u.Board().Active())
		}
	})
}

func TestR8_RecoversFromARestart(t *testing.T) {
	u := newUser(t)
	u.configure(`"far": {"host": "127.0.0.1", "port": $PORT_FAR}`)
	options := browsertest.Options{Port: u.Port("PORT_FAR"), Args: u.google.Args}
	browser := browsertest.Start(t, options)
	a := u.goAgent(t, nil, "--profile", "far")
	ref := a.ref(a.does("navigate", args{"url": u.url("/counter")}), "button")

	u.site.Mux.HandleFunc("/crash", func(http.ResponseWriter, *http.Request) { go browser.Kill() })
	a.fails("evaluate", args{"script": `fetch("/crash").then(() => new Promise(() => {}))`, "timeout": 3600}, "may have taken effect")
	browsertest.Eventually(t, "the browser's end", func() bool { return !browser.Running() })
	a.does("browser_status", nil, "unreachable")

	browsertest.Start(t, options)
	a.does("navigate", args{"url": u.url("/counter")})
	a.fails("click", args{"ref": ref})
	a.does("click", args{"selector": "#count"}, `button "1"`)
}

func TestL11_AKilledClientLeavesNoServer(t *testing.T) {
	u := newUser(t)
	u.User = u.With("BP_PROFILE=work")
	type status struct{ PID int }
	var first status
	for round := range 6 {
		server := []string{bptest.Binary(t), "mcp"}
		if round%2 == 1 {
			server = []string{"sh", "-c", `"$0" mcp; exit $?`, bptest.Binary(t)} // the shell outlives bp
		}
		a := u.typeScriptAgent(t, "", server...)
		a.does("navigate", args{"url": u.url("/counter")})
		if round >= 4 { // in the middle of a call
			begun, path := make(chan struct{}), fmt.Sprint("/begun", round)
			u.site.Mux.HandleFunc(path, func(http.ResponseWriter, *http.Request) { close(begun) })
			go func() {
				_, _ = a.send(t.Context(), &sdk.CallToolParams{Name: "evaluate", Arguments: args{"script": fmt.Sprintf("fetch(%q); new Promise(() => {})", path), "timeout": 3600}})
			}()
			<-begun
		}
		bptest.Check(t, a.client.Process.Kill())
		browsertest.Eventually(t, "the server's end", func() bool { return !a.server.Alive() })
		if now := bptest.JSON[status](u.User, "status"); round == 0 {
			first = now
		} else if now != first || now.PID == 0 {
			t.Fatalf("the browser was %v and is %v", first, now)
		}
	}
	if held, _ := filepath.Glob(filepath.Join(u.Paths.State, "browsers", "work", "sessions", "tab-*")); len(held) > 0 {
		t.Errorf("sessions still hold tabs: %v", held)
	}
	u.Run("stop")
	if pid := process.Find(func(line string) bool { return strings.Contains(line, u.Paths.Profiles+string(os.PathSeparator)) }); pid != 0 {
		t.Errorf("left running: %s", process.CommandLine(pid))
	}
}
