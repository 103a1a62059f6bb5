//go:build wine

package wine

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/devtools/browsertest"
)

var (
	// agentsShell runs a command in a job that kills what is left, from a parent that is outside it.
	agentsShell = []string{standIn, "run", standIn, "in-job"}
	// sealedJob has no such parent, and Wine has no desktop shell to take its place.
	sealedJob = []string{standIn, "in-job"}
)

func TestWindowsBuild(t *testing.T) {
	m := newMachine(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><title>Shop</title><button onclick="this.textContent = 'Bought'">Buy</button>`)
	}))
	defer site.Close()

	// The config starts where bp 0.1 kept it.
	users, _ := filepath.Glob(m.onC("users/*/AppData/Local"))
	if len(users) != 1 {
		t.Fatalf("the prefix has the users %q", users)
	}
	write(t, users[0]+"/bp/config.jsonc", fmt.Sprintf(`{"listen": "127.0.0.1:%d", "launch_timeout": 90, "profiles": {}}`, browsertest.FreePort(t)))
	t.Run("the folder in AppData is moved", func(t *testing.T) {
		m.expect(t, nil, `\.bp\config.jsonc`, "config", "path")
		if _, err := os.Stat(users[0] + "/../../.bp/config.jsonc"); err != nil {
			t.Error(err)
		}
	})
	t.Run("from a terminal", func(t *testing.T) { m.doMainJob(t, nil, "work", site.URL) })
	t.Run("from an agent's shell", func(t *testing.T) { m.doMainJob(t, agentsShell, "agent", site.URL) })
	t.Run("from a job that cannot be left", func(t *testing.T) {
		m.expect(t, sealedJob, "may close with the program that ran bp", "start", "work")
		browsertest.Eventually(t, "the browser's end", func() bool { return m.browsers.Load() == 0 })
	})
	t.Run("the browser closes with its keeper, and starts again", func(t *testing.T) {
		m.expect(t, nil, "", "start", "work")
		keeper, _ := os.ReadFile(users[0] + "/../../.bp/browsers/work/keeper.json")
		m.run(t, "taskkill", "/f", "/pid", find(t, `"pid":(\d+)`, string(keeper)))
		browsertest.Eventually(t, "the browser's end", func() bool { return m.browsers.Load() == 0 })
		m.expect(t, nil, "", "start", "work")
		m.expect(t, nil, "Shop", "-p", "work", "open", site.URL)
		m.expect(t, nil, "", "stop", "work")
	})
	t.Run("Edge is found with an MCP client's few variables", func(t *testing.T) {
		write(t, m.onC("bare.bat"), "set ProgramFiles(x86)=\r\nset ProgramFiles=\r\n"+bp+" start work\r\n")
		m.run(t, "cmd", "/c", `C:\bare.bat`)
		m.expect(t, nil, "work", "stop", "work")
	})
	for _, pkg := range []string{"internal/peer", "internal/realpath", "launcher/process"} {
		t.Run("the tests of "+filepath.Base(pkg), func(t *testing.T) {
			m.compile(t, pkg, filepath.Base(pkg), "package.exe", "test", "-c")
			// Wine 8 has no junctions, and names no process for a socket that only listens.
			m.run(t, `C:\package.exe`, "-test.v", "-test.skip=TestAJunctionIsFollowed|TestListenerIsFound")
		})
	}
}

func (m *machine) doMainJob(t *testing.T, shell []string, name, site string) {
	m.expect(t, shell, name, "switch", "-c", name)
	m.expect(t, shell, "Shop", "open", site)
	m.expect(t, shell, site, "tabs")
	ref := find(t, `button "Buy".*?\b(e\d+)`, m.expect(t, shell, "", "snapshot"))
	m.expect(t, shell, "", "click", ref)
	m.expect(t, shell, "Bought", "text")

	// Another Windows program gets in at the address that follows, and one that Windows does not know is refused.
	address := find(t, `(http://127.0.0.1:\d+)`, m.expect(t, shell, "", "cdp-url", "--follow"))
	if said := m.run(t, standIn, "get", address+"/json/list"); !strings.Contains(said, site) {
		t.Error("the switchboard does not list the tab")
	}
	reply, err := http.Get(address + "/json/list")
	if err != nil {
		t.Fatal(err)
	}
	if _ = reply.Body.Close(); reply.StatusCode != http.StatusForbidden {
		t.Errorf("a process of no Windows user got %s", reply.Status)
	}

	m.browseThroughMCP(t, shell, site)
	m.expect(t, shell, "running", "ls")
	m.expect(t, shell, name, "stop", name)
	m.expect(t, shell, "", "serve", "--stop")
	browsertest.Eventually(t, "the browser's end", func() bool { return m.browsers.Load() == 0 })
}

func (m *machine) browseThroughMCP(t *testing.T, shell []string, site string) {
	server := m.command(t, slices.Concat(shell, []string{bp, "mcp"})...)
	server.Dir = m.onC("windows/system32") // as Claude Desktop starts it
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}}).
		Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	for _, call := range []struct {
		tool string
		args map[string]any
		want string
	}{
		{"navigate", map[string]any{"url": site}, "Shop"},
		{"save_file", map[string]any{"what": "pdf", "path": "page.pdf"}, "there is no folder for files"},
	} {
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: call.tool, Arguments: call.args})
		if err != nil {
			t.Fatal(err)
		}
		if said := result.Content[0].(*sdk.TextContent).Text; !strings.Contains(said, call.want) {
			t.Errorf("%s: want %q, got %s", call.tool, call.want, said)
		}
	}
}

func (m *machine) expect(t *testing.T, shell []string, want string, args ...string) string {
	t.Helper()
	said := m.run(t, slices.Concat(shell, []string{bp}, args)...)
	if !strings.Contains(said, want) {
		t.Fatalf("want %q", want)
	}
	return said
}

func find(t *testing.T, pattern, text string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("found no %s in %s", pattern, text)
	}
	return match[1]
}
