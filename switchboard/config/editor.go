package config

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"bp/internal/fault"
)

const starter = `// bp's config. Comments and trailing commas are fine; "bp config check" finds faults.
{
  "profiles": {
    // "work": {"port": 9250},
  },
}
`

// Editor returns the user's editor, ready to be run on the config. It writes a starter config if there is none.
func Editor(ctx context.Context, paths Paths) (*exec.Cmd, error) {
	// A config that does not parse is the very reason to open it.
	if data, err := paths.Read(); err != nil {
		return nil, err
	} else if len(data) == 0 {
		if _, err := Edit(ctx, paths, orStarter); err != nil {
			return nil, err
		}
	}
	editor := strings.TrimSpace(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	if editor == "" {
		for _, name := range []string{"editor", "nano", "vi", "notepad"} {
			if path, err := exec.LookPath(name); err == nil {
				return exec.Command(path, paths.File), nil
			}
		}
		return nil, fault.Usage.Errorf("found no editor; set EDITOR, or open %s yourself", paths.File)
	}
	if _, err := exec.LookPath(editor); err == nil {
		return exec.Command(editor, paths.File), nil
	}
	if runtime.GOOS == "windows" {
		program, args := splitCommand(editor)
		return exec.Command(program, append(args, paths.File)...), nil
	}
	// As for git, the variable is a piece of shell, such as "code --wait".
	return exec.Command("/bin/sh", "-c", editor+` "$1"`, "sh", paths.File), nil
}

// splitCommand takes a program in quotes whole, as one under "Program Files" has to be written.
func splitCommand(command string) (program string, args []string) {
	end := " "
	if strings.HasPrefix(command, `"`) {
		command, end = command[1:], `"`
	}
	program, rest, _ := strings.Cut(command, end)
	return program, strings.Fields(rest)
}

func orStarter(now *Config) (*Config, error) {
	if !now.IsBlank() {
		return now, nil
	}
	return Parse(now.Paths, []byte(starter))
}
