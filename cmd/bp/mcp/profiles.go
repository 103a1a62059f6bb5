package mcp

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bp/devtools"
	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/sessions"
	"bp/switchboard/signin"
)

func profileTools() []tool {
	return []tool{
		define("browser_profile", adds, "List the profiles, or move this connection to one and start it.", browserProfile),
		define("browser_status", reads, "Show your profile, its state, your tab and its Google accounts. Call it first.", browserStatus),
		define("browser_start", adds, "Start the profile's browser. navigate also does.", browserStart),
		define("browser_stop", destroys, "Close the profile's browser and all its tabs, the user's too. Logins stay. Only when asked.", browserStop),
	}
}

type profileArgs struct {
	Name       string `json:"name,omitempty"`
	MakeActive bool   `json:"make_active,omitempty" jsonschema:"also move the user's other tools; only when asked"`
	Disconnect bool   `json:"disconnect,omitempty"`
}

func browserProfile(c *call, args profileArgs) error {
	c.limit(true)
	switch {
	case args == profileArgs{}:
		c.listProfiles()
		return nil
	case c.Profile != "" && args != profileArgs{Name: c.Profile}:
		return fmt.Errorf("this server is confined to the profile %q, and can neither leave it nor change the active one", c.Profile)
	case args.Disconnect == (args.Name != ""):
		return errors.New("give either name or disconnect")
	case args.Disconnect:
		return c.disconnect(args.MakeActive)
	case args.Name != c.name && c.board.Config.Find(args.Name) == nil:
		return fmt.Errorf("there is no profile %.100q; only the user can add one. There are: %s", args.Name, strings.Join(c.board.Config.Names(), ", "))
	}
	profile, err := c.reachable(args.Name)
	if err != nil {
		return err
	}
	if _, err := c.announceLaunch(c.board.Start(c.ctx, profile, switchboard.AsConfigured)); err != nil {
		return err
	}
	if args.MakeActive {
		if _, err := c.board.Quiet().Switch(c.ctx, args.Name, switchboard.AsConfigured); err != nil {
			return err
		}
		c.sayf("%s is now the active profile", args.Name)
	}
	c.moveTo(args.Name)
	c.sayf("this connection now uses %s", args.Name)
	return nil
}

func (c *call) disconnect(everyone bool) error {
	if everyone {
		if _, err := c.board.Disconnect(c.ctx); err != nil {
			return err
		}
		c.sayf("no profile is active now")
	}
	c.moveTo("")
	c.sayf("disconnected; browser_profile with a name connects again")
	return nil
}

// mayKnow reports whether the agent may learn of a profile other than by being on it.
func (c *call) mayKnow(name string) bool {
	return c.Profile == "" && !config.IsPath(name)
}

func (c *call) listProfiles() {
	var statuses []switchboard.Status
	if c.Profile == "" {
		statuses = c.board.List(c.ctx)
	} else if profile, err := c.board.Lookup(c.name); err == nil {
		statuses = append(statuses, c.board.Status(c.ctx, profile))
	}
	for _, status := range statuses {
		if line := status.Name + ": " + describeStatus(status); status.Name == c.name {
			c.sayf("%s (this connection's)", line)
		} else if c.mayKnow(status.Name) {
			c.sayf("%s", line)
		}
	}
	if len(statuses) == 0 {
		c.remark(c.noProfile().Error())
	}
}

func describeStatus(status switchboard.Status) string {
	text := string(status.State)
	if status.PID != 0 {
		text += ", " + describeMode(status.Headless)
	}
	if status.Profile.IsRemote() {
		text += ", remote"
	}
	if status.Active {
		text += ", active"
	}
	return text
}

func browserStatus(c *call, _ struct{}) error {
	c.limit(false)
	if c.name == "" {
		c.remark(c.noProfile().Error())
		return nil
	}
	profile, err := c.board.Lookup(c.name)
	if err != nil {
		return err
	}
	status := c.board.Status(c.ctx, profile)
	c.sayf("state: %s", describeStatus(status))
	if status.Err != nil {
		c.remark(fault.Spell(status.Err, c.speller))
	}
	c.board.NoteChanges(profile, status.Changed)
	if others := c.otherProfiles(); len(others) > 0 {
		c.sayf("other profiles: %s", strings.Join(others, ", "))
	}
	if status.State != switchboard.Running {
		return nil
	}
	browser, err := c.connect() // the account lookup needs the profile's proxy credentials in force
	if err != nil {
		return err
	}
	c.sayf("browser: %s", status.Product)
	if err := c.sayCurrentTab(browser); err != nil {
		return err
	}
	c.sayf("Google: %s", signin.GoogleAccounts(c.ctx, browser.Endpoint))
	return nil
}

func (c *call) sayCurrentTab(browser *switchboard.Browser) error {
	open, err := browser.Tabs(c.ctx)
	current := c.board.CurrentTab(browser, c.session)
	switch at := slices.IndexFunc(open, func(tab devtools.Target) bool { return tab.ID == current }); {
	case err != nil:
	case at < 0:
		c.sayf("your tab: none yet; navigate makes one")
	case c.addresses.VetTab(open[at].URL) != nil:
		c.sayf("your tab: at an address that is off limits; navigate leaves it")
	default:
		c.sayf("your tab: %s", sessions.Describe(open[at]))
	}
	return err
}

func (c *call) otherProfiles() (names []string) {
	active := c.board.Active()
	for _, name := range c.board.Config.Names() {
		if name == c.name || !c.mayKnow(name) {
			continue
		}
		if name == active {
			name += " (active)"
		}
		names = append(names, name)
	}
	return names
}

type startArgs struct {
	Headful *bool `json:"headful,omitempty" jsonschema:"with a window"`
}

func browserStart(c *call, args startArgs) error {
	c.limit(true)
	mode := switchboard.AsConfigured
	if args.Headful != nil && *args.Headful {
		mode = switchboard.Headed
	} else if args.Headful != nil {
		mode = switchboard.Headless
	}
	browser, err := c.start(mode)
	if err == nil && !browser.Launched {
		c.sayf("the browser was running already")
	}
	return err
}

func browserStop(c *call, _ struct{}) error {
	c.limit(true)
	profile, err := c.chosen()
	if err != nil {
		return err
	}
	if c.pendingLogin() != nil {
		return errors.New("the user may be signing in; call login_finish first")
	}
	stopped, err := c.board.Stop(c.ctx, profile)
	if err == nil && stopped {
		c.sayf("stopped the browser")
	} else if err == nil {
		c.sayf("the browser was not running")
	}
	return err
}
