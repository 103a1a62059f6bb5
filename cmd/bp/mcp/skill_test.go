package mcp_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/cmd/bp/mcp"
	"bp/switchboard/looker/lookertest"
)

// Each way starts in a new home, so that the page's first two controls are @e1 and @e2.
func TestEverythingInTheSkillRuns(t *testing.T) {
	report := lookertest.NewServer(lookertest.Report{Sources: []lookertest.Source{lookertest.Sales(3)}})
	defer report.Close()
	shown := func(u *user, pattern string) [][]string {
		skill := strings.NewReplacer("shop.example", u.site.App, "REPORT_URL", report.URL).Replace(mcp.Skill)
		found := regexp.MustCompile("`"+pattern+"`").FindAllStringSubmatch(skill, -1)
		if len(found) < 20 {
			t.Fatalf("the skill shows only %v", found)
		}
		return found
	}
	t.Run("Tools", func(t *testing.T) {
		u := newUser(t)
		a := u.typeScriptAgent(t, "")
		for _, call := range shown(u, `(\w+) (\{[^`+"`"+`]*\})`) {
			var arguments args
			bptest.Check(t, json.Unmarshal([]byte(call[2]), &arguments))
			a.does(call[1], arguments)
		}
		expectFile(t, filepath.Join(u.work, "orders.csv"), "1042")
	})
	t.Run("Commands", func(t *testing.T) {
		u := newUser(t)
		u.Run("switch", "work")
		script := "set -ex\n"
		for _, command := range shown(u, "((?:bp|export) [^`]*)") {
			if strings.HasPrefix(command[1], "bp login") { // it waits for Ctrl-C, once it has printed its link
				command[1] = "mkfifo link; " + command[1] + " >link & read -r line <link; kill $!; wait $!"
			}
			if strings.HasPrefix(command[1], "bp ask") { // it waits for a person, once it has printed its link
				command[1] = "mkfifo asked; " + command[1] + " >asked & read -r line <asked; kill $!; ! wait $!"
			}
			script += command[1] + "\n"
		}
		shell := exec.CommandContext(t.Context(), "sh", "-c", script)
		shell.Dir, shell.Env = u.work, u.With("PATH="+filepath.Dir(bptest.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH")).Command().Env
		if said, err := shell.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, said)
		}
		expectFile(t, filepath.Join(u.work, "orders.csv"), "1042")
	})
}

func TestSkillInstalls(t *testing.T) {
	u := bptest.New(t, "")
	if printed := u.Run("skill") + "\n"; printed != mcp.Skill || !strings.HasPrefix(printed, "---\nname: bp\ndescription: ") {
		t.Errorf("bp skill printed:\n%s", printed)
	}
	u = u.With("HOME="+u.Dir, "CLAUDE_CONFIG_DIR=")
	path := filepath.Join(u.Dir, ".claude", "skills", "bp", "SKILL.md")
	u.Run("skill", "--install")
	expectFile(t, path, mcp.Skill)
	bptest.Check(t, os.WriteFile(path, []byte("edited"), 0o600))
	u.Expect(0, path+".old", "skill", "--install")
	expectFile(t, path, mcp.Skill)
	expectFile(t, path+".old", "edited")
	u.With("CLAUDE_CONFIG_DIR="+filepath.Join(u.Dir, "elsewhere")).Run("skill", "--install")
	expectFile(t, filepath.Join(u.Dir, "elsewhere", "skills", "bp", "SKILL.md"), mcp.Skill)
}
