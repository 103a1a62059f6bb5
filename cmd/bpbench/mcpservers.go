package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/devtools/browsertest/toolbox"
)

type arguments = map[string]any

// mcpServer is one MCP server, and how it spells each step.
type mcpServer struct {
	name    string
	command []string
	env     []string
	// refPattern finds a ref in a line of its snapshot.
	refPattern string

	navigate func(url string) (string, arguments)
	snapshot func() (string, arguments) // of the whole page
	evaluate func(expression string) (string, arguments)
	click    func(ref string) (string, arguments)
	fill     func(ref, text string) (string, arguments)

	b       *bench
	session *sdk.ClientSession
}

// mcpServers gives each server a browser of its own, of one build: some attach to every tab, which would slow the others.
func (b *bench) mcpServers() []*mcpServer {
	var profiles []string
	var ports [4]int
	for i := range ports {
		ports[i] = b.freePort()
		profiles = append(profiles, openProfile(fmt.Sprint("p", i), ports[i]))
	}
	profiles[0] = localProfile("p0", ports[0])
	b.configure(profiles...)
	b.bp("start", "p0")
	for i := 1; i < len(ports); i++ {
		b.startUnkept(fmt.Sprint("p", i))
	}
	b.cleanup(func() { _ = b.command(agentBrowser(), "close").Run() })
	endpoint := func(i int) string { return fmt.Sprint("http://127.0.0.1:", ports[i]) }
	const devToolsPage = 1
	return []*mcpServer{{
		b: b, name: "bp", command: []string{b.bpPath, "mcp", "--profile", "p0"}, refPattern: `(@e\d+)`,
		navigate: func(url string) (string, arguments) { return "navigate", arguments{"url": url} },
		snapshot: func() (string, arguments) { return "page_snapshot", arguments{"full": true} },
		evaluate: func(script string) (string, arguments) { return "evaluate", arguments{"script": script} },
		click:    func(ref string) (string, arguments) { return "click", arguments{"ref": ref} },
		fill:     func(ref, text string) (string, arguments) { return "type_text", arguments{"ref": ref, "text": text} },
	}, {
		b: b, name: "agent-browser", command: []string{agentBrowser(), "mcp"}, env: []string{"AGENT_BROWSER_CDP=" + strconv.Itoa(ports[1])}, refPattern: `ref=(e\d+)`,
		navigate: func(url string) (string, arguments) { return "agent_browser_open", arguments{"url": url} },
		snapshot: func() (string, arguments) { return "agent_browser_snapshot", arguments{"interactive": false} },
		evaluate: func(script string) (string, arguments) { return "agent_browser_eval", arguments{"script": script} },
		click:    func(ref string) (string, arguments) { return "agent_browser_click", arguments{"selector": "@" + ref} },
		fill: func(ref, text string) (string, arguments) {
			return "agent_browser_fill", arguments{"selector": "@" + ref, "text": text}
		},
	}, {
		b: b, name: "Playwright MCP", command: []string{node(), filepath.Join(toolbox.Modules, "@playwright", "mcp", "cli.js"), "--cdp-endpoint", endpoint(2)}, refPattern: `ref=(\w+)`,
		navigate: func(url string) (string, arguments) { return "browser_navigate", arguments{"url": url} },
		snapshot: func() (string, arguments) { return "browser_snapshot", arguments{} },
		evaluate: func(script string) (string, arguments) {
			return "browser_evaluate", arguments{"function": "() => " + script}
		},
		click: func(ref string) (string, arguments) { return "browser_click", arguments{"target": ref} },
		fill: func(ref, text string) (string, arguments) {
			return "browser_type", arguments{"target": ref, "text": text}
		},
	}, {
		b: b, name: "DevTools MCP", env: []string{"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1"}, refPattern: `uid=(\w+)`,
		command: []string{node(), filepath.Join(toolbox.Modules, ".bin", "chrome-devtools-mcp"), "--no-usage-statistics", "--no-performance-crux", "--browser-url", endpoint(3)},
		navigate: func(url string) (string, arguments) {
			return "navigate_page", arguments{"pageId": devToolsPage, "url": url}
		},
		snapshot: func() (string, arguments) { return "take_snapshot", arguments{"pageId": devToolsPage} },
		evaluate: func(script string) (string, arguments) {
			return "evaluate_script", arguments{"pageId": devToolsPage, "function": "() => " + script}
		},
		click: func(ref string) (string, arguments) { return "click", arguments{"pageId": devToolsPage, "uid": ref} },
		fill: func(ref, text string) (string, arguments) {
			return "fill", arguments{"pageId": devToolsPage, "uid": ref, "value": text}
		},
	}}
}

// connect starts the server, and returns its tools.
func (s *mcpServer) connect() []*sdk.Tool {
	cmd := s.b.command(s.command[0], s.command[1:]...)
	cmd.Env = append(cmd.Env, s.env...)
	client := sdk.NewClient(&sdk.Implementation{Name: "bpbench", Version: "1"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
	// This is the newest version that all of them speak.
	s.session = mustGet(client.Connect(s.b.ctx, &sdk.CommandTransport{Command: cmd}, &sdk.ClientSessionOptions{ProtocolVersion: "2025-11-25"}))
	return mustGet(s.session.ListTools(s.b.ctx, nil)).Tools
}

func (s *mcpServer) close() {
	if s.session != nil {
		_ = s.session.Close()
	}
}

// call returns the text of a reply, which must be no error.
func (s *mcpServer) call(tool string, args arguments) string {
	result := mustGet(s.session.CallTool(s.b.ctx, &sdk.CallToolParams{Name: tool, Arguments: args}))
	var text strings.Builder
	for _, content := range result.Content {
		if part, ok := content.(*sdk.TextContent); ok {
			text.WriteString(part.Text)
		}
	}
	if result.IsError {
		must(fmt.Errorf("%s: %s failed: %.500s", s.name, tool, &text))
	}
	return text.String()
}

// expect fails the suite unless a reply shows that the work was done.
func (s *mcpServer) expect(reply, wanted string) {
	if !strings.Contains(reply, wanted) {
		must(fmt.Errorf("%s: no %q in %.500s", s.name, wanted, reply))
	}
}

// ref finds the first element that a snapshot shows as item, such as `button "Save"`.
func (s *mcpServer) ref(snapshot, item string) string {
	for line := range strings.Lines(snapshot) {
		if strings.Contains(line, item) {
			if found := regexp.MustCompile(s.refPattern).FindStringSubmatch(line); found != nil {
				return found[1]
			}
		}
	}
	panic(failure{fmt.Errorf("%s: no %s in %.1500s", s.name, item, snapshot)})
}
