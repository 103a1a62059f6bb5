package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mafredri/cdp/protocol/target"

	"bp/switchboard/actionlog"
	"bp/switchboard/policy"
	"bp/switchboard/sessions"
)

// notePlace asks for the address of the tab as the verb finds it. Nothing waits for the answer until the verb has run.
func (c *Call) notePlace(ctx context.Context) {
	c.place = c.Tab.Conn().Send(ctx, "Target.getTargetInfo", nil)
}

// record adds a command to the profile's log, unless it only lists tabs.
func (c *Call) record(command *Command, err error) {
	if command.Verb.Effect == Reads && command.Verb.Tab == sessions.NoTab {
		return
	}
	entry := actionlog.Entry{Client: "session " + cmp.Or(c.request.Session, sessions.DefaultLabel), Verb: command.Verb.Name, OK: err == nil}
	if agent := c.request.Agent; agent != nil {
		entry.Client = fmt.Sprintf("mcp [%d]", agent.Server.PID)
	}
	// Only these are known to hold nothing that is typed into a page.
	entry.Target = command.textOf("target", "from", "in", "action", "answer", "permissions", "tab", "tabs")
	var found target.GetTargetInfoReply
	if command.Verb.Launches {
		entry.URL = command.textOf("url")
	} else if c.place != nil && c.place.Wait(&found) == nil {
		entry.URL = found.TargetInfo.URL
	}
	c.host.log.Record(entry)
	if blocked, ok := errors.AsType[*policy.BlockedError](err); ok {
		c.host.log.Record(actionlog.Entry{Client: entry.Client, Verb: actionlog.Blocked, Target: blocked.What, URL: blocked.URL})
	}
}

// textOf returns the first of those parameters that the command has and was given.
func (c *Command) textOf(names ...string) string {
	for _, name := range names {
		var words []string
		if param, ok := c.Param(name); ok {
			for _, text := range param.texts() {
				words = append(words, *text)
			}
		}
		if text := strings.Join(words, " "); text != "" {
			return text
		}
	}
	return ""
}

// sites is the "allow" list that the browser runs under.
func (c *Call) sites() policy.Sites {
	return policy.Sites{Profile: c.Browser.Profile.Name, Allowed: c.Browser.Instance.Options.Allow}
}
