package mcp

import (
	_ "embed" // for the skill
	"os"
	"path/filepath"

	"bp/internal/atomicfile"
)

// Skill teaches an agent bp's commands and tools, in the Agent Skills format.
//
//go:embed SKILL.md
var Skill string

// InstallSkill puts the skill among the user's own in Claude Code, and returns its path.
// A different file that was there is kept beside it, and named too.
func InstallSkill() (path, earlier string, err error) {
	dir := os.Getenv("CLAUDE_CONFIG_DIR")
	if dir == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", "", err
		}
		dir = filepath.Join(home, ".claude")
	}
	path = filepath.Join(dir, "skills", "bp", "SKILL.md")
	if old, err := os.ReadFile(path); err == nil && string(old) != Skill {
		earlier = path + ".old"
		if err := atomicfile.Write(earlier, old); err != nil {
			return "", "", err
		}
	}
	return path, earlier, atomicfile.Write(path, []byte(Skill))
}
