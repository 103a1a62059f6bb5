package sessions

import (
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"bp/devtools/browsertest"
	"bp/internal/fault"
	"bp/launcher/process"
)

func TestOnlyTabsThatAreDueAreClosed(t *testing.T) {
	browser, viewed := browsertest.Start(t, browsertest.Options{}), ""
	options := Options{Browser: browser.Endpoint, Dir: t.TempDir(), Headless: true, Viewed: func(id string) bool { return id == viewed }}
	registry := Open(options)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ignore := func(fault.Message) {}
	session := func(name string, connection *Connection) *Session {
		s, err := registry.Session(name, connection)
		must(err)
		return s
	}
	tabs := map[string]string{}
	open := func(name string, connection *Connection) {
		tab, err := session(name, connection).Tab(t.Context(), Choice{Use: Opening, Notify: ignore})
		must(err)
		tab.Release()
		tabs[name] = tab.ID
	}
	expectClosed := func(want ...string) {
		t.Helper()
		if !registry.NeedsTidying() {
			t.Error("it sees nothing to tidy")
		}
		must(registry.Tidy(t.Context()))
		now, err := browser.Tabs(t.Context())
		must(err)
		for name, id := range tabs {
			if closed := !isOpen(now, id); closed != slices.Contains(want, name) {
				t.Errorf("the tab of %q: closed is %t", name, closed)
			}
		}
	}

	for _, name := range []string{"", "old", "viewed", "busy", "giver"} {
		open(name, nil)
	}
	viewed = tabs["viewed"]
	must(session("taker", nil).Take(t.Context(), tabs["giver"], ignore))
	for name, forPerson := range map[string]bool{"shown": true, "person's": false} {
		tabs[name] = browsertest.Open(t, browser.Endpoint, "about:blank")
		if forPerson {
			must(session(name, nil).Made(tabs[name], true))
		}
		must(session(name, nil).Take(t.Context(), tabs[name], ignore))
	}

	// A day passes, and a new keeper reads the folder.
	then := time.Now().Add(-unusedLimit - time.Minute)
	for i := range registry.made {
		registry.made[i].Used = then
	}
	must(registry.saveMade())
	registry.Close()
	for _, record := range Records(options.Dir) {
		if record.Session != "busy" && record.Session != "taker" {
			must(os.Chtimes(recordPath(options.Dir, record.Session), then, then))
		}
	}
	registry = Open(options)
	defer registry.Close()
	expectClosed("old")

	// A server that is killed never says that its connection has ended.
	server := exec.Command("sleep", "600")
	must(server.Start())
	defer func() { _ = server.Process.Kill() }()
	id, _ := process.Identify(server.Process.Pid)
	open("killed", &Connection{Server: id})
	must(server.Process.Kill())
	_ = server.Wait()
	expectClosed("old")
	for _, name := range []string{"1", "2", "3", "4", "5"} {
		open(name, &Connection{})
		must(session(name, nil).Leave())
	}
	expectClosed("old", "killed")
}
