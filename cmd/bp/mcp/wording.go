package mcp

import (
	"regexp"
	"strings"
	"sync"
)

// commandLineTerm matches a command or a flag in a message. It also matches
// quoted text, which came from a page and must stay as it is.
var commandLineTerm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` + "`bp [^`]+`" + `(?: or --tab)?| --[a-z-]+`)
})

// toolTerms says each command and flag in the terms of the tools. One that is
// not here has no tool, and is left for the agent to pass on to the user.
var toolTerms = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"list": "browser_profile", "status": "browser_status", "accounts": "browser_status", "start": "browser_start",
		"tabs": "tabs", "activate-tab": "tabs with action activate", "close-tab": "tabs with action close",
		"open": "navigate", "reload": "navigate with go reload",
		"snapshot": "page_snapshot", "find": "page_snapshot with find", "screenshot": "screenshot",
		"click": "click", "fill": "type_text", "eval": "evaluate", "dismiss": "the dialog tool",
		"upload": "upload", "download": "save_file", "login": "login_begin", "health": "health_check",

		"--accept": "accept true", "--keys": "keys true", "--timeout": "timeout", "--in": "ref or selector",
		"--text": "text", "--url": "url", "--selector": "selector", "--gone": "gone", "--tab": "tabs, action activate",
		"--page-size": "page_size", "--source": "source", "--raw": "raw true",
	}
})

// forAgents rewords the remedies in a message that was written for the command line.
func forAgents(message string) string {
	if !strings.Contains(message, "`bp ") && !strings.Contains(message, " --") {
		return message
	}
	return commandLineTerm().ReplaceAllStringFunc(message, func(found string) string {
		if flag, isFlag := strings.CutPrefix(found, " "); isFlag && toolTerms()[flag] != "" {
			return " " + toolTerms()[flag]
		}
		if command, isCommand := strings.CutPrefix(found, "`bp "); isCommand {
			if term := toolTerms()[command[:strings.IndexAny(command, " `")]]; term != "" {
				return term
			}
		}
		return found
	})
}
