// Package service has the system's service manager run `bp serve`.
package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"bp/internal/atomicfile"
	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/control"
)

const commandPatience = 30 * time.Second

// job is a `bp serve` that finds the same files as the command that installs it.
type job struct {
	name    string // differs from config to config
	program string
	env     [][2]string
	config  string
	log     string
}

// manager is systemd or launchd, for one job.
type manager interface {
	file() string
	text() string
	// start also replaces a run of the job's earlier text.
	start(ctx context.Context) error
	stop(ctx context.Context) error
	// logs says where to read why it failed.
	logs() string
}

func managerFor(board *switchboard.Board, program string) (manager, error) {
	paths := board.Config.Paths
	j := job{name: "bp", program: program, config: paths.File, log: board.Server().LogPath()}
	if usual, _ := config.Locate("", ""); paths != usual {
		_, hash, _ := strings.Cut(config.FolderName(filepath.Join(paths.State, "bp")), "@")
		j.name += "-" + hash
	}
	j.env = append(j.env, [2]string{"BP_CONFIG", paths.File})
	for _, name := range []string{"BP_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "PATH"} {
		value := os.Getenv(name)
		if value != "" && name == "BP_HOME" {
			value, _ = config.Abs(value, "")
		}
		if value != "" {
			j.env = append(j.env, [2]string{name, value})
		}
	}
	switch runtime.GOOS {
	case "linux":
		return systemd{j}, nil
	case "darwin":
		return launchd{j}, nil
	}
	return nil, fault.Usage.Errorf("bp installs itself only with systemd and launchd; have this system's scheduler run `bp serve` at sign-in")
}

// Install writes the unit or agent, starts it, and returns its path once the switchboard answers.
func Install(ctx context.Context, board *switchboard.Board) (file string, err error) {
	program, err := lastingPath(board.Program)
	if err != nil {
		return "", err
	}
	m, err := managerFor(board, program)
	if err != nil {
		return "", err
	}
	_, missing := os.Stat(m.file())
	if err := errors.Join(os.MkdirAll(board.Config.State, 0o700), atomicfile.Write(m.file(), []byte(m.text()))); err != nil {
		return "", err
	}
	before, _ := board.Server().Find()
	if err := m.start(ctx); err != nil {
		if missing != nil {
			_ = m.stop(ctx)
			_ = os.Remove(m.file())
		}
		return "", err
	}
	for giveUp := time.Now().Add(board.Config.LaunchTimeout); ctx.Err() == nil && time.Now().Before(giveUp); time.Sleep(10 * time.Millisecond) {
		if now, running := board.Server().Find(); running && !now.Background && (before == nil || now.Token != before.Token) {
			return m.file(), nil
		}
	}
	return "", fmt.Errorf("%s is installed, but its switchboard has not come up; see %s", m.file(), m.logs())
}

// Uninstall stops and removes the unit or agent, and returns its path, or "" if there was none.
func Uninstall(ctx context.Context, board *switchboard.Board) (file string, err error) {
	m, err := managerFor(board, "")
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(m.file()); errors.Is(err, os.ErrNotExist) {
		return "", nil
	}
	if err := m.stop(ctx); err != nil {
		return "", err
	}
	return m.file(), os.Remove(m.file())
}

// lastingPath prefers the link on PATH to its target, which a package manager removes at the next upgrade.
func lastingPath(program control.Program) (string, error) {
	path, err := program.Path()
	link, _ := exec.LookPath("bp")
	own, _ := os.Stat(path)
	if linked, missing := os.Stat(link); missing == nil && own != nil && filepath.IsAbs(link) && os.SameFile(own, linked) {
		return link, nil
	}
	return path, err
}

// run runs a manager's command, and fails in its words.
func run(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = time.Second // or a child that holds its output would outlast the deadline
	out, err := cmd.CombinedOutput()
	said := strings.TrimSpace(string(out))
	if err != nil {
		return "", fmt.Errorf("`%s %s` failed (%w): %s", program, strings.Join(args, " "), err, said)
	}
	return said, nil
}
