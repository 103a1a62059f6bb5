package mcp_test

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/launcher/process"
	"bp/switchboard/signin/signintest"
)

type args = map[string]any

// user has the profiles "work" and "other", whose browsers reach nothing but loopback.
type user struct {
	*bptest.User
	google *signintest.Google
	site   *signintest.Site
	work   string // the agents' working directory
}

func newUser(t *testing.T) *user {
	t.Helper()
	u := &user{User: bptest.New(t, ""), google: signintest.NewGoogle(t), site: signintest.NewSite(t)}
	u.User, u.work = u.With("SSH_CONNECTION="), filepath.Join(u.Dir, "work")
	bptest.Check(t, os.Mkdir(u.work, 0o700))
	u.configure("")
	serveShop(u.site)
	return u
}

// configure adds profiles to the usual two.
func (u *user) configure(more string) {
	flags, _ := json.Marshal(u.google.Args)
	u.WriteConfig(fmt.Sprintf(`{"defaults": {"args": %s, "headless": true, "download_dir": "$HOME_DIR/downloads"},
		"profiles": {"work": {"port": $PORT}, "other": {"port": $PORT2}, %s}}`, flags, more))
}

func (u *user) browser() *devtools.Endpoint { return devtools.Local(u.Port("PORT")) }

func (u *user) url(path string) string { return u.site.App + path }

// later has the agent's page run a script once the call that gave it has returned.
func (u *user) later(a *agent, script string) {
	a.t.Helper()
	path, returned := "/"+rand.Text(), make(chan struct{})
	defer close(returned)
	u.site.Mux.HandleFunc(path, func(http.ResponseWriter, *http.Request) { <-returned })
	a.does("evaluate", args{"script": fmt.Sprintf("void fetch(%q).then(() => %s)", path, script)})
}

const ordersPage = `<title>Orders</title><h1>Orders</h1>
<form onsubmit="event.preventDefault(); note.textContent = 'Searched for ' + q.value"><input id="q" aria-label="Search"></form>
<button onclick="note.textContent = 'Refreshed'">Refresh</button>
<p>Order 1042 <button id="cancel" onclick="if (confirm('Use --accept?')) setTimeout(() => note.textContent = 'Cancelled', 50)">Cancel</button></p>
<a id="export" href="/orders.csv" download>Export</a> <a href="/counter" target="_blank">Counter</a>
<input id="attach" type="file" aria-label="Attach" onchange="files[0].text().then(text => note.textContent = 'Got ' + text)">
<table><tr><th>Order<th>Colour<tr><td>1041<td>green</table>
<p id="note"></p><div style="height: 3000px"></div>`

func serveShop(site *signintest.Site) {
	site.Page("/orders", ordersPage)
	site.Page("/counter", `<title>Counter</title><button id="count" onclick="textContent++">0</button>`)
	site.Mux.HandleFunc("/orders.csv", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/csv")
		fmt.Fprint(w, "1042,blue")
	})
}

// agent is a client of a real `bp mcp`.
type agent struct {
	t    *testing.T
	send func(ctx context.Context, params *sdk.CallToolParams) (*sdk.CallToolResult, error)

	session *sdk.ClientSession // of a Go client

	client   *exec.Cmd // a TypeScript one
	server   process.ID
	progress []sdk.ProgressNotificationParams // of its last call
}

// goAgent connects on the Go SDK, which speaks the newest protocol.
func (u *user) goAgent(t *testing.T, roots []*sdk.Root, flags ...string) *agent { //nolint:staticcheck // clients still have roots
	t.Helper()
	cmd := u.Command(append([]string{"mcp"}, flags...)...)
	cmd.Dir, cmd.Stderr = u.work, os.Stderr
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	client.AddRoots(roots...) //nolint:staticcheck // as above
	session, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: cmd, TerminateDuration: browsertest.Patience}, nil)
	bptest.Check(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return &agent{t: t, send: session.CallTool, session: session}
}

// typeScriptAgent connects on the TypeScript SDK, to a server that is `bp mcp` unless it is given.
func (u *user) typeScriptAgent(t *testing.T, root string, server ...string) *agent {
	t.Helper()
	if server == nil {
		server = []string{bptest.Binary(t), "mcp"}
	}
	script, _ := filepath.Abs("testdata/client.js")
	cmd := browsertest.Node(t, append([]string{script}, server...)...)
	cmd.Dir, cmd.Stderr, cmd.Env = u.work, os.Stderr, append(cmd.Env, "BP_HOME="+u.Dir, "CLIENT_ROOT="+root)
	cmd.Env = append(cmd.Env, u.Env...)
	input, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	bptest.Check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	a := &agent{t: t, client: cmd}
	replies := json.NewDecoder(bufio.NewReader(output))
	var pid int
	bptest.Check(t, replies.Decode(&pid))
	a.server, _ = process.Identify(pid)
	// The server outlives its client for a moment, in which it still writes to the home.
	t.Cleanup(func() { a.server.Wait(context.Background(), browsertest.Patience) })
	a.send = func(_ context.Context, params *sdk.CallToolParams) (*sdk.CallToolResult, error) {
		var reply struct {
			Result   *sdk.CallToolResult
			Progress []sdk.ProgressNotificationParams
		}
		err := json.NewEncoder(input).Encode(params)
		if err == nil {
			err = replies.Decode(&reply)
		}
		a.progress = reply.Progress
		return reply.Result, err
	}
	return a
}

// in returns the same connection for a subtest.
func (a *agent) in(t *testing.T) *agent {
	same := *a
	same.t = t
	return &same
}

func (a *agent) try(tool string, arguments args) (*sdk.CallToolResult, string) {
	a.t.Helper()
	if arguments == nil {
		arguments = args{}
	}
	result, err := a.send(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	bptest.Check(a.t, err)
	text := result.Content[0].(*sdk.TextContent).Text
	if !regexp.MustCompile(`^\[(profile \S+|no profile)\]\n`).MatchString(text) {
		a.t.Errorf("the reply of %s names no profile:\n%s", tool, text)
	}
	return result, text
}

func (a *agent) expect(failure bool, tool string, arguments args, wanted []string) string {
	a.t.Helper()
	result, text := a.try(tool, arguments)
	for _, want := range append(wanted, "") {
		if result.IsError != failure || !strings.Contains(text, want) {
			a.t.Fatalf("%s %v: want failure %t and %q, got failure %t and:\n%.3000s", tool, arguments, failure, want, result.IsError, text)
		}
	}
	return text
}

// does makes a call that must succeed, with each wanted text in its reply.
func (a *agent) does(tool string, arguments args, wanted ...string) string {
	a.t.Helper()
	return a.expect(false, tool, arguments, wanted)
}

func (a *agent) fails(tool string, arguments args, wanted ...string) string {
	a.t.Helper()
	return a.expect(true, tool, arguments, wanted)
}

// find returns the first group of a pattern that must be in the text.
func (a *agent) find(text, pattern string) string {
	a.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		a.t.Fatalf("no %s in:\n%.6000s", pattern, text)
	}
	return match[1]
}

func (a *agent) ref(text, item string) string {
	a.t.Helper()
	return a.find(text, regexp.QuoteMeta(item)+`.* (@e\d+)`)
}

func (a *agent) tab() string {
	a.t.Helper()
	return a.find(a.does("tabs", nil), `\* (\w+)`)
}

func (a *agent) lacks(text string, unwanted ...string) {
	a.t.Helper()
	for _, word := range unwanted {
		if strings.Contains(text, word) {
			a.t.Errorf("%q is in:\n%.3000s", word, text)
		}
	}
}

func expectFile(t *testing.T, path, start string) {
	t.Helper()
	if data, err := os.ReadFile(path); err != nil || !strings.HasPrefix(string(data), start) {
		t.Errorf("%s: want %q, got %.50q (%v)", path, start, data, err)
	}
}
