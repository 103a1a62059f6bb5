package service

import (
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/adrg/xdg"
)

type launchd struct{ job }

// AbandonProcessGroup lets browsers outlive the switchboard. A clean exit, as after `bp serve --stop`, is not undone.
const agentText = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>ProgramArguments</key><array><string>%s</string><string>serve</string></array>
	<key>EnvironmentVariables</key>
	<dict>
%s	</dict>
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
	<key>AbandonProcessGroup</key><true/>
	<key>ProcessType</key><string>Interactive</string>
	<key>StandardErrorPath</key><string>%s</string>
</dict>
</plist>
`

func (l launchd) label() string { return "local." + l.name + ".serve" }

func (launchd) domain() string { return "gui/" + strconv.Itoa(os.Getuid()) }

func (l launchd) target() string { return l.domain() + "/" + l.label() }

func (l launchd) file() string {
	return filepath.Join(xdg.Home, "Library", "LaunchAgents", l.label()+".plist")
}

func (l launchd) logs() string { return l.log }

func (l launchd) text() string {
	var env strings.Builder
	for _, variable := range l.env {
		fmt.Fprintf(&env, "\t\t<key>%s</key><string>%s</string>\n", variable[0], html.EscapeString(variable[1]))
	}
	return fmt.Sprintf(agentText, l.label(), html.EscapeString(l.program), &env, html.EscapeString(l.log))
}

func (l launchd) start(ctx context.Context) error {
	if err := l.stop(ctx); err != nil {
		return err
	}
	_, _ = run(ctx, "launchctl", "enable", l.target()) // a label that was once disabled stays so, and would not load
	_, err := run(ctx, "launchctl", "bootstrap", l.domain(), l.file())
	return err
}

// stop goes by whether the job is still listed. bootout returns before it has gone, and may call that a failure.
func (l launchd) stop(ctx context.Context) error {
	_, said := run(ctx, "launchctl", "bootout", l.target())
	for giveUp := time.Now().Add(commandPatience); time.Now().Before(giveUp); time.Sleep(50 * time.Millisecond) {
		if _, unknown := run(ctx, "launchctl", "print", l.target()); unknown != nil {
			return ctx.Err()
		}
	}
	return errors.Join(fmt.Errorf("launchd still runs %s; try again", l.label()), said)
}
