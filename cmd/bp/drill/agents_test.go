//go:build linux

package drill

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
)

// hands are one way to work the form.
type hands interface {
	// open loads a page in the agent's own tab.
	open(url string) error
	// submit types a note and submits it.
	submit(note string) error
	click() error
}

type cliHands struct{ *bptest.User }

func (h cliHands) run(args ...string) error {
	if result := h.Try(args...); result.Code != 0 {
		return fmt.Errorf("exit %d: %s", result.Code, result.Stderr)
	}
	return nil
}

func (h cliHands) open(url string) error    { return h.run("open", url) }
func (h cliHands) submit(note string) error { return h.run("fill", "--submit", "#note", note) }
func (h cliHands) click() error             { return h.run("click", "#go") }

type mcpHands struct {
	session *sdk.ClientSession
	pid     int
}

func newMCPHands(t *testing.T, user *bptest.User, args ...string) mcpHands {
	cmd := user.Command(append([]string{"mcp"}, args...)...)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "drill"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: cmd}, nil)
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return mcpHands{session, cmd.Process.Pid}
}

func (h mcpHands) call(tool string, args map[string]any) error {
	result, err := h.session.CallTool(context.Background(), &sdk.CallToolParams{Name: tool, Arguments: args})
	if err == nil && result.IsError {
		return errors.New(result.Content[0].(*sdk.TextContent).Text)
	}
	return err
}

func (h mcpHands) open(url string) error { return h.call("navigate", map[string]any{"url": url}) }
func (h mcpHands) click() error          { return h.call("click", map[string]any{"selector": "#go"}) }
func (h mcpHands) submit(note string) error {
	return h.call("type_text", map[string]any{"selector": "#note", "text": note, "submit": true})
}

// cdpHands speak the bare protocol, and keep their connection for as long as it lasts.
type cdpHands struct {
	endpoint *devtools.Endpoint
	tab      string
	socket   *websocket.Conn
}

func newCDPHands(t *testing.T, address string) *cdpHands {
	endpoint, err := devtools.Parse(address)
	must(t, err)
	return &cdpHands{endpoint: endpoint}
}

func (h *cdpHands) open(url string) error {
	ctx, cancel := context.WithTimeout(context.Background(), browsertest.Patience)
	defer cancel()
	if h.socket != nil {
		_ = h.socket.Close()
		_ = h.endpoint.CloseTabs(ctx, h.tab) // it may be in another browser by now
	}
	tab, err := h.endpoint.OpenTab(ctx, url)
	if err != nil {
		return err
	}
	h.tab = tab.ID
	if h.socket, err = h.endpoint.DialSocket(ctx, h.endpoint.SocketURL("/devtools/page/"+tab.ID)); err != nil {
		return err
	}
	browsertest.Await(func() bool {
		err = h.evaluate("tell.name")
		return !errors.Is(err, errThrown)
	})
	return err
}

var errThrown = errors.New("the script failed")

func (h *cdpHands) evaluate(script string) error {
	_ = h.socket.SetReadDeadline(time.Now().Add(browsertest.Patience))
	if err := h.socket.WriteJSON(map[string]any{"id": 1, "method": "Runtime.evaluate", "params": map[string]string{"expression": script}}); err != nil {
		return err
	}
	for {
		var reply struct {
			ID     int
			Error  json.RawMessage
			Result struct{ ExceptionDetails json.RawMessage }
		}
		switch err := h.socket.ReadJSON(&reply); {
		case err != nil:
			return err
		case reply.Error != nil || reply.Result.ExceptionDetails != nil:
			return fmt.Errorf("%w: %s%s", errThrown, reply.Error, reply.Result.ExceptionDetails)
		case reply.ID == 1:
			return nil
		}
	}
}

func (h *cdpHands) click() error { return h.evaluate("go.click()") }
func (h *cdpHands) submit(note string) error {
	return h.evaluate(fmt.Sprintf("note.value = %q; note.form.requestSubmit()", note))
}

// playwrightScript takes a verb and its argument on each line, and answers with an error's text or an empty line.
const playwrightScript = `
let browser, page, giveUp;
const verbs = {
  async open(url) {
    if (!browser?.isConnected()) {
      page = undefined;
      browser = await require("playwright-core").chromium.connectOverCDP(process.argv[1]);
      browser.on("disconnected", () => giveUp(new Error("disconnected")));
    }
    if (!page || page.isClosed()) page = await browser.contexts()[0].newPage();
    await page.goto(url);
  },
  async submit(note) { await page.fill("#note", note); await page.press("#note", "Enter"); },
  click: () => page.click("#go"),
};
(async () => {
  for await (const line of require("readline").createInterface({input: process.stdin})) {
    const [verb, argument] = line.split(" ");
    // Some calls, such as newPage, never settle if the connection ends under them.
    const cut = new Promise((_, reject) => { giveUp = reject; setTimeout(reject, 50000, new Error("no answer")); });
    console.log(await Promise.race([verbs[verb](argument), cut]).then(() => "", error => JSON.stringify(error.message)));
  }
})();`

type playwrightHands func(verb, argument string) error

func newPlaywrightHands(t *testing.T, address string) playwrightHands {
	// Playwright leaves a promise unhandled when its connection is cut in the middle of an attach.
	cmd := browsertest.Node(t, "--unhandled-rejections=none", "-e", playwrightScript, address)
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	answers := bufio.NewReader(out)
	return func(verb, argument string) error {
		fmt.Fprintln(in, verb, argument)
		answer, err := answers.ReadString('\n')
		if answer = strings.TrimSpace(answer); answer != "" {
			return errors.New(answer)
		}
		return err
	}
}

func (h playwrightHands) open(url string) error    { return h("open", url) }
func (h playwrightHands) submit(note string) error { return h("submit", note) }
func (h playwrightHands) click() error             { return h("click", "") }
