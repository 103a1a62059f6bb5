package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"bp/cmd/bp/mcp"
)

// powerShellObjection says why PowerShell would not run a line as a POSIX shell does, or returns "".
func powerShellObjection(line string) string {
	bare := regexp.MustCompile(`'[^']*'|"\$\(bp [^"]*\)"|"[^"$\\]*"|\s#.*`).ReplaceAllString(line, " quoted")
	for pattern, objection := range map[string]string{
		`<`:            "it has no <; write `cat FILE | bp ...`",
		`\s@\w+(\s|$)`: "it drops @word; write e12, or quote it",
		`[$\\{}()]`:    "it reads $, \\ and brackets in its own way; put them in single quotes",
		`^(export|eval|source|\w+=\S*)\s|\| source`: "it has no such command",
	} {
		if regexp.MustCompile(pattern).MatchString(bare) {
			return objection
		}
	}
	return ""
}

func TestExamplesWorkInPowerShellOrHaveATwin(t *testing.T) {
	for line, objects := range map[string]bool{
		"bp click @e1": true, "bp paste - < notes.md": true, "export A=b": true, `bp open "$URL"`: true, "bp open $URL --json": true, `bp eval {}`: true,
		"bp type 'hi @ann <$>'": false, `node a.js "$(bp cdp-url)"`: false, "bp start ~/work # or <this>": false,
	} {
		if (powerShellObjection(line) != "") != objects {
			t.Errorf("the check itself is wrong about %s", line)
		}
	}

	// A twin stands in the same group: one command's examples, one block of code, or one line of prose.
	var groups [][]string
	var addHelp func(*cobra.Command)
	addHelp = func(cmd *cobra.Command) {
		groups = append(groups, strings.Split(cmd.Example, "\n"))
		for _, child := range cmd.Commands() {
			addHelp(child)
		}
	}
	addHelp(Root())
	readme, err := os.ReadFile("../../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	inline := regexp.MustCompile("`((?:bp |export |eval |claude |\\$env:)[^`]*)`")
	for i, part := range strings.Split(string(readme)+mcp.Skill, "```") {
		if isCode := i%2 == 1; isCode && strings.HasPrefix(part, "sh\n") {
			groups = append(groups, strings.Split(part, "\n"))
		}
		for line := range strings.Lines(part) {
			var group []string
			for _, code := range inline.FindAllStringSubmatch(line, -1) {
				group = append(group, code[1])
			}
			groups = append(groups, group)
		}
	}

	isTwin := regexp.MustCompile(`(?i)powershell|\$env:`).MatchString
	for _, group := range groups {
		for _, line := range group {
			if objection := powerShellObjection(strings.TrimSpace(line)); objection != "" && !isTwin(strings.Join(group, "\n")) {
				t.Errorf("in PowerShell, %s fails: %s. Change it, or add its twin", strings.TrimSpace(line), objection)
			}
		}
	}
}
