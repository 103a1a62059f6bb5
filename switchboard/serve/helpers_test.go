package serve_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/switchboard/servercontrol"
)

const (
	secret      = "s3cr3t-marker"
	twoProfiles = `{"profiles": {"a": {"port": $PORT_A}, "b": {"port": $PORT_B}}}`
)

// get makes a request with header names and values in turn. A failure is status 0.
func get(address string, header ...string) (status int, body string) {
	return request(http.MethodGet, address, header...)
}

func request(method, address string, header ...string) (status int, body string) {
	r, _ := http.NewRequest(method, address, nil)
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	r.Host = r.Header.Get("Host")
	client := http.Client{Timeout: browsertest.Patience, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Do(r)
	if err != nil {
		return 0, err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func wantGet(t testing.TB, address string, status int, inBody ...string) string {
	t.Helper()
	got, body := get(address)
	if got != status {
		t.Fatalf("%s: want %d, got %d: %s", address, status, got, body)
	}
	bptest.WantText(t, body, inBody...)
	return body
}

func dialWith(dialer websocket.Dialer, address string) (*websocket.Conn, error) {
	socket, refusal, err := dialer.Dial(strings.Replace(address, "http", "ws", 1), nil) //nolint:bodyclose // the body is a buffer
	if err != nil && refusal != nil {
		reason, _ := io.ReadAll(refusal.Body)
		err = fmt.Errorf("%w: %s", err, reason)
	}
	return socket, err
}

// dial opens a WebSocket at an http or ws address.
func dial(t testing.TB, address string) *websocket.Conn {
	t.Helper()
	socket, err := dialWith(websocket.Dialer{}, address)
	if err != nil {
		t.Fatalf("%s: %v", address, err)
	}
	t.Cleanup(func() { _ = socket.Close() })
	return socket
}

// call returns the reply to one command, as it came.
func call(socket *websocket.Conn, method string, params any) (string, error) {
	if err := socket.WriteJSON(map[string]any{"id": 1, "method": method, "params": params}); err != nil {
		return "", err
	}
	return read(socket)
}

func read(socket *websocket.Conn) (string, error) {
	_ = socket.SetReadDeadline(time.Now().Add(browsertest.Patience))
	_, reply, err := socket.ReadMessage()
	return string(reply), err
}

func wantReply(t testing.TB, socket *websocket.Conn, inTargets string) {
	t.Helper()
	reply, err := call(socket, "Target.getTargets", struct{}{})
	bptest.Check(t, err)
	bptest.WantText(t, reply, inTargets)
}

func endpoint(t testing.TB, address string) *devtools.Endpoint {
	t.Helper()
	parsed, err := devtools.Parse(address)
	bptest.Check(t, err)
	return parsed
}

// label leaves a browser with one tab, titled "in NAME", and returns that tab.
func label(t testing.TB, browser *devtools.Endpoint, name string) string {
	t.Helper()
	tabs, err := browser.Tabs(t.Context())
	bptest.Check(t, err)
	browsertest.Eval[string](t, browser, tabs[0].ID, fmt.Sprintf("document.title = %q", "in "+name))
	browsertest.Eventually(t, "the title", func() bool {
		tabs, _ := browser.Tabs(t.Context())
		return len(tabs) > 0 && tabs[0].Title == "in "+name
	})
	return tabs[0].ID
}

func server(t testing.TB, user *bptest.User) *servercontrol.File {
	t.Helper()
	file, running := user.Board().Server().Find()
	if !running {
		t.Fatal("no switchboard is running")
	}
	return file
}

func killServer(t testing.TB, user *bptest.User) {
	t.Helper()
	pid := server(t, user).Process
	victim, _ := os.FindProcess(pid.PID)
	bptest.Check(t, victim.Kill())
	browsertest.Eventually(t, "the switchboard's end", func() bool {
		_, running := user.Board().Server().Find()
		return !running && !pid.Alive()
	})
}

func killKeeper(t testing.TB, user *bptest.User, name string) {
	t.Helper()
	profile, err := user.Board().Lookup(name)
	bptest.Check(t, err)
	keeper, running := user.Board().Keeper(profile).Dir().Running()
	if !running {
		t.Fatal("no keeper is running")
	}
	keeper.Process.Kill()
	keeper.Process.Wait(t.Context(), browsertest.Patience)
}

// serve runs `bp serve`, and returns a reader of what it has said.
func serve(t testing.TB, user *bptest.User) (said func() string) {
	t.Helper()
	log, err := os.CreateTemp(user.Dir, "said")
	bptest.Check(t, err)
	cmd := user.Command("serve")
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	bptest.Check(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Wait(), log.Close() })
	said = func() string {
		text, _ := os.ReadFile(log.Name())
		return string(text)
	}
	browsertest.Eventually(t, "bp serve", func() bool { return strings.Contains(said(), "The switchboard is at") })
	return said
}

// meanwhile repeats something until stop is called, or the test ends.
func meanwhile(t testing.TB, do func()) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var repeating sync.WaitGroup
	repeating.Go(func() {
		for ctx.Err() == nil {
			do()
		}
	})
	return func() {
		cancel()
		repeating.Wait()
	}
}

// wantNoSecret looks in the texts and in every file of the state folder.
func wantNoSecret(t testing.TB, user *bptest.User, texts ...string) {
	t.Helper()
	_ = filepath.WalkDir(user.Paths.State, func(path string, _ fs.DirEntry, _ error) error {
		text, _ := os.ReadFile(path)
		texts = append(texts, path+": "+string(text))
		return nil
	})
	for _, text := range texts {
		if strings.Contains(text, secret) {
			t.Errorf("the secret is in: %s", text)
		}
	}
}

// journal is a list that servers write to and tests read.
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) add(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, fmt.Sprintf(format, args...))
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return strings.Join(j.lines, "\n")
}

// service stands in for a hosted browser. Its WebSocket greets, and then echoes.
type service struct {
	*httptest.Server
	requests  journal
	advertise string
	greeting  string
	sockets   atomic.Int32
}

func newService(t testing.TB, start func(*httptest.Server)) *service {
	s := &service{advertise: "0.0.0.0:1"}
	s.Server = httptest.NewUnstartedServer(s)
	s.Config.ErrorLog = log.New(io.Discard, "", 0) // certificates are refused on purpose
	start(s.Server)
	t.Cleanup(s.Close)
	return s
}

func (s *service) host() string { return s.Listener.Addr().String() }

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, password, _ := r.BasicAuth()
	s.requests.add("%s password=%s", r.URL, password)
	advertised := "ws://" + s.advertise + "/devtools/browser/id?" + r.URL.RawQuery
	about := map[string]string{"Browser": "Service/1", "id": "TAB", "type": "page", "webSocketDebuggerUrl": advertised, "devtoolsFrontendUrl": advertised, "connectUrl": advertised}
	switch path, upgrade := r.URL.Path, websocket.IsWebSocketUpgrade(r); {
	case strings.HasPrefix(path, "/denied"), upgrade && strings.HasPrefix(path, "/no-upgrade"):
		http.Error(w, "bad token in "+r.URL.String(), http.StatusUnauthorized)
	case upgrade:
		s.echo(w, r)
	case strings.HasSuffix(path, "/json/version"):
		_ = json.NewEncoder(w).Encode(about)
	case strings.HasSuffix(path, "/json/list"):
		_ = json.NewEncoder(w).Encode([]any{about})
	default:
		http.Error(w, "no route for "+r.URL.String(), http.StatusNotFound)
	}
}

func (s *service) echo(w http.ResponseWriter, r *http.Request) {
	s.sockets.Add(1)
	socket, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.Close() }()
	if s.greeting != "" {
		err = socket.WriteMessage(websocket.TextMessage, []byte(s.greeting))
	}
	for err == nil {
		var kind int
		var message []byte
		if kind, message, err = socket.ReadMessage(); err == nil {
			err = socket.WriteMessage(kind, message)
		}
	}
}

// forwardPort is `ssh -L` without the ssh.
func forwardPort(t testing.TB, to string) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	bptest.Check(t, err)
	context.AfterFunc(t.Context(), func() { _ = listener.Close() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			if far, err := net.Dial("tcp", to); err == nil {
				for _, pair := range [][2]net.Conn{{near, far}, {far, near}} {
					go func() {
						_, _ = io.Copy(pair[0], pair[1])
						_ = pair[0].Close()
					}()
				}
			}
		}
	}()
	return listener.Addr().String()
}
