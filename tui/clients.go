package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"bp/switchboard/control"
)

// clientName is short enough for a column.
func clientName(c control.Client) string {
	switch c.Kind {
	case control.MCP:
		return "MCP agent"
	case control.View:
		return "live view"
	}
	return c.Name
}

func describeClients(clients []control.Client) []string {
	described := make([]string, len(clients))
	for i, c := range clients {
		if c.Kind == control.Session {
			described[i] = "session " + c.Name
		} else {
			described[i] = fmt.Sprintf("%s (pid %d)", clientName(c), c.PID)
		}
	}
	return described
}

func clientsCell(m *model, p *profile) (string, lipgloss.Style) {
	names := make([]string, len(p.clients))
	for i, c := range p.clients {
		names[i] = clientName(c)
	}
	return safe(strings.Join(slices.Compact(names), ", ")), m.theme.plain
}

// tabHolders names who holds each tab. A session comes before a tool, since most tools attach to every tab.
func tabHolders(clients []control.Client) map[string]string {
	holders := map[string]string{}
	for _, c := range clients {
		for _, id := range c.Tabs {
			if holders[id] == "" || c.Kind == control.Session || c.Kind == control.MCP {
				holders[id] = safe(clientName(c))
			}
		}
	}
	return holders
}

func sameClient(a, b control.Client) bool {
	return a.Kind == b.Kind && a.Name == b.Name && a.PID == b.PID && slices.Equal(a.Tabs, b.Tabs)
}
