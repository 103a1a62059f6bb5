//go:build linux

package drill

import "strings"

// The victims of a kill.
const (
	theCommand     = "bp"
	theSwitchboard = "switchboard"
	theBrowser     = "browser"
	theKeeper      = "keeper"
)

// The profiles that a rename and a clone make.
const (
	renamed = "renamed"
	cloned  = "copy"
)

// move is a command to be cut short. In each line $P is the profile and $SITE the site.
type move struct {
	line    string
	before  []string // these may fail, if what they bring about is so already
	on      []string // the profiles that it suits
	victims []string
}

func (m move) isEndless() bool { return m.line == "serve" }

func moves() []move {
	var (
		local    = []string{"plain", "kept", "shell"}
		anywhere = []string{"plain", "kept", "shell", "far"}
		far      = []string{"far"}

		alone      = []string{theCommand}
		withServer = []string{theCommand, theSwitchboard}
		withKeeper = []string{theCommand, theKeeper}
		inBrowser  = []string{theCommand, theBrowser, theKeeper}
		everyone   = []string{theCommand, theSwitchboard, theBrowser, theKeeper}

		form     = []string{"-p $P open $SITE/form"}
		noServer = []string{"serve --stop"}
	)
	return []move{
		{"add extra", []string{"remove extra"}, local, alone},
		{"remove extra", []string{"add extra"}, local, alone},
		{"switch $P", []string{"disconnect"}, anywhere, everyone},
		{"switch $P", []string{"disconnect", "stop $P"}, local, everyone},
		{"disconnect", []string{"switch $P"}, anywhere, withServer},
		{"list", nil, anywhere, everyone},
		{"start $P", []string{"stop $P"}, local, inBrowser},
		{"stop $P", nil, local, inBrowser},
		{"restart $P", nil, local, inBrowser},
		{"stop kept", nil, []string{"kept"}, inBrowser},
		{"clean $P", []string{"stop $P"}, local, alone},
		{"-p $P open $SITE/form", nil, anywhere, everyone},
		{"-p $P snapshot", form, anywhere, inBrowser},
		{"-p $P fill --submit #note x", form, anywhere, inBrowser},
		{"-p $P click #go", form, anywhere, inBrowser},
		{"-p $P screenshot page.png", form, local, inBrowser},
		{"-p $P state save $P.age", nil, local, inBrowser},
		{"-p $P state load --yes $P.age", []string{"-p $P state save $P.age"}, local, inBrowser},
		{"-p $P health $SITE/home --expect Welcome", nil, local, inBrowser},
		{"cdp-url --follow", noServer, local, withServer},
		{"serve", nil, local, alone},
		{"serve --stop", nil, far, withServer},
		{"-p far tabs", []string{"stop far"}, far, withKeeper},
		{"-p far open $SITE/form", nil, far, withKeeper},
		{"rename $P " + renamed, nil, local, inBrowser},
		{"clone $P " + cloned + " --all-sites --port $PORT_copy", nil, anywhere, inBrowser},
	}
}

func (d *killDrill) words(line, profile string) []string {
	return strings.Fields(strings.NewReplacer("$PORT", "$PORT", "$P", profile, "$SITE", d.site.url).Replace(line))
}
