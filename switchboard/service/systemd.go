package service

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/adrg/xdg"
)

type systemd struct{ job }

const unitText = `# Written by "bp serve --install", which replaces it. Put changes in "systemctl --user edit %[1]s".
[Unit]
Description=bp switchboard
StartLimitIntervalSec=0

[Service]
ExecStart=%[2]s serve
%[3]sEnvironmentFile=-%[4]s
Restart=on-failure
RestartSec=2
# Browsers outlive the switchboard, and the switchboard outlives a tab that runs out of memory.
KillMode=process
OOMPolicy=continue

[Install]
WantedBy=default.target
`

func (s systemd) unit() string { return s.name + ".service" }

func (s systemd) file() string { return filepath.Join(xdg.ConfigHome, "systemd", "user", s.unit()) }

func (s systemd) logs() string { return "`journalctl --user -u " + s.unit() + "`" }

func (s systemd) text() string {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "\n", `\n`, "\r", `\r`).Replace
	var env strings.Builder
	for _, variable := range s.env {
		fmt.Fprintf(&env, "Environment=\"%s=%s\"\n", variable[0], quote(variable[1]))
	}
	secrets := strings.NewReplacer("%", "%%", "\n", "?").Replace(filepath.Join(filepath.Dir(s.config), "serve.env"))
	return fmt.Sprintf(unitText, s.unit(), `"`+quote(s.program)+`"`, &env, secrets)
}

func (s systemd) start(ctx context.Context) error {
	// Without lingering, a user's units start at login and end at logout.
	user := strconv.Itoa(os.Getuid())
	if lingers, _ := run(ctx, "loginctl", "show-user", user, "--property=Linger"); lingers != "Linger=yes" {
		if _, err := run(ctx, "loginctl", "enable-linger", user); err != nil {
			return fmt.Errorf("%w\nThe unit would not start at boot. Run `sudo loginctl enable-linger %s` and try again; without systemd, have your init system run `bp serve`", err, user)
		}
	}
	// Enabling by path links the unit in, should systemd not share this shell's XDG_CONFIG_HOME.
	for _, args := range [][]string{{"--user", "daemon-reload"}, {"--user", "enable", s.file()}, {"--user", "restart", s.unit()}} {
		if _, err := run(ctx, "systemctl", args...); err != nil {
			return err
		}
	}
	return nil
}

func (s systemd) stop(ctx context.Context) error {
	_, err := run(ctx, "systemctl", "--user", "disable", "--now", s.unit())
	return err
}
