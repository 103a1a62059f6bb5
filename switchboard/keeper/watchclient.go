package keeper

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/internal/peer"
	"bp/launcher/process"
	"bp/switchboard/actionlog"
	"bp/switchboard/config"
	"bp/switchboard/control"
)

// identity is who a client is, for the log. Finding that out is slow, so it is done once, and off the path of a connection.
type identity struct {
	lookup sync.Once
	name   string
	found  bool // false if the client had gone by then
	// isBP marks bp itself, which uses the profile's port to check, restore and stop a browser.
	isBP bool

	isSocket  bool
	connected sync.Once // its entry in the log
	// checked and acted say that it has made the calls by which bp checks a browser, and any other.
	checked, acted atomic.Bool
}

func (c *client) identify() *identity {
	who := &c.identity
	who.lookup.Do(func() {
		pid := peer.PID(c.peer)
		program := process.Program(pid)
		who.found, who.name = program != "", fmt.Sprintf("%s %s[%d]", c.kind, program, pid)
		if !who.found {
			who.name = fmt.Sprintf("%s of %s", c.kind, c.peer.UserName())
		}
		who.isBP = who.found && c.kind == control.CDP && program == process.Program(os.Getpid())
	})
	return who
}

// socketCounts counts connections by client. A live view has one for each tab and frame, and only its first and last are logged.
type socketCounts struct {
	mu     sync.Mutex
	byName map[string]int
}

func (s *socketCounts) add(name string, change int) (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byName == nil {
		s.byName = map[string]int{}
	}
	count = s.byName[name] + change
	s.byName[name] = count
	if count == 0 {
		delete(s.byName, name)
	}
	return count
}

// recordClient logs what a tool or a live view did, after its connection. bp's own commands are logged as verbs.
func (k *Keeper) recordClient(c *client, verb, address string) {
	who := c.identify()
	if who.isBP || !who.found && who.checked.Load() && !who.acted.Load() {
		return
	}
	if who.isSocket {
		who.connected.Do(func() {
			if c.kind != control.View || k.viewSockets.add(who.name, 1) == 1 {
				k.actions.Record(actionlog.Entry{Client: who.name, Verb: actionlog.Connect, OK: true})
			}
		})
	}
	if verb == actionlog.Disconnect && c.kind == control.View && k.viewSockets.add(who.name, -1) > 0 {
		return
	}
	if verb != actionlog.Connect {
		k.actions.Record(actionlog.Entry{Client: who.name, Verb: verb, URL: address, OK: true})
	}
}

// recordConnection logs a client's WebSocket, and returns what logs its end.
func (k *Keeper) recordConnection(c *client) (ended func()) {
	if c.kind == "" {
		return func() {}
	}
	c.identity.isSocket = true
	go k.recordClient(c, actionlog.Connect, "")
	return func() { k.recordClient(c, actionlog.Disconnect, "") }
}

// watchCall applies "allow" to a client's call, and logs a navigation.
func (k *Keeper) watchCall(c *client, method string, params []byte) error {
	if refusal := k.sites().VetCall(method, params); refusal != nil {
		k.recordRefusal(c.identify().name, refusal)
		return refusal
	}
	if c.kind == "" {
		return nil
	}
	if method == "SystemInfo.getProcessInfo" || method == "Target.getBrowserContexts" {
		c.identity.checked.Store(true)
		return nil
	}
	c.identity.acted.Store(true)
	// bp must still be able to save the logins of such a browser, and to stop it.
	if err := k.checkAllow(k.settings.cached()); err != nil && !c.identify().isBP {
		return err
	}
	switch method {
	case "Browser.close":
		c.identify() // while it is still there
	case "Page.navigate", "Target.createTarget":
		var args struct{ URL string }
		if json.Unmarshal(params, &args) == nil && cmp.Or(args.URL, devtools.BlankPage) != devtools.BlankPage {
			k.recordClient(c, actionlog.Navigate, args.URL)
		}
	}
	return nil
}

// cached is the profile as it was last read, which is at most a second ago.
func (s *settings) cached() *config.Profile {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.profile
}
