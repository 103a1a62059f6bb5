//go:build unix

package serve_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/launcher/process"
	"bp/launcher/tunnel/sshtest"
	"bp/switchboard"
)

func TestSSHProfileWorksAndComesBack(t *testing.T) {
	t.Parallel()
	sshd, remote := sshtest.Start(t), browsertest.Start(t, browsertest.Options{})
	label(t, remote.Endpoint, "vps")
	user := bptest.New(t, fmt.Sprintf(`{"profiles": {"vps": {"ssh": %q, "port": %d}}}`, sshtest.Good, remote.Port))
	user.Run("cdp-url", "--follow") // from a shell whose ssh would not do
	user = user.With(sshd.PathVariable())

	address := user.Run("switch", "vps")
	if handed := user.Run("cdp-url"); handed != address || strings.Count(address, "/") != 2 { // some tools drop a path
		t.Errorf("switch printed %s, and cdp-url %s", address, handed)
	}
	browsertest.Eventually(t, "its row", func() bool { // a listing gives a busy browser only two seconds
		row := bptest.JSON[[]switchboard.Summary](user, "list")[0]
		return row.State == switchboard.Running && row.Endpoint == address
	})
	bptest.WantText(t, user.Run("tabs"), "in vps")
	user.Run("close-tab", user.Run("open-tab", "about:blank"))
	socket := dial(t, user.Run("cdp-url", "--ws"))
	wantReply(t, socket, "in vps")
	if logins := strings.Count(sshd.Log(), "Accepted publickey"); logins != 1 {
		t.Errorf("%d logins for one tunnel", logins)
	}

	sshd.Stop()
	if _, err := read(socket); err == nil {
		t.Error("the connection outlived the sshd")
	}
	user.Expect(3, "Connection refused", "tabs")
	sshd.Resume()
	bptest.WantText(t, user.Run("tabs"), "in vps")

	sshd.Stop()
	sshd.Resume()
	wantReply(t, dial(t, address+"/cdp"), "in vps") // with no command in between

	user.Run("disconnect")
	killServer(t, user)
	killKeeper(t, user, "vps")
	user.Run("cdp-url", "--follow")
	browsertest.Eventually(t, "the address to outlive a reboot", func() bool {
		_, body := get(address + "/json/list")
		return strings.Contains(body, "in vps")
	})

	user.Run("switch", "vps")
	remote.Stop()
	user.Expect(3, "no browser answers at the other end", "tabs")
}

func TestSSHFailuresAreInItsOwnWords(t *testing.T) {
	t.Parallel()
	sshd := sshtest.Start(t)
	user := bptest.New(t, fmt.Sprintf(`{"profiles": {"key": {"ssh": %q, "port": $PORT}, "host": {"ssh": %q, "port": $PORT}}}`, sshtest.WrongKey, sshtest.UnknownHost))
	user = user.With(sshd.PathVariable())
	user.Expect(3, "Permission denied (publickey)", "switch", "key")
	user.Expect(3, "Host key verification failed", "switch", "host")
	wantGet(t, user.Run("cdp-url", "--follow", "-p", "key")+"/json/version", http.StatusServiceUnavailable, "Permission denied")
}

// forwarder is a tunnel's command, with a child as a wrapper script has. It
// forwards to the port that the file "target" held when it began.
const forwarder = `"$NODE" -e '
const net = require("net"), fs = require("fs"), port = +fs.readFileSync("target");
fs.appendFileSync("pids", process.pid + "\n");
net.createServer(near => {
  const far = net.connect(port, "127.0.0.1").on("error", () => near.destroy());
  near.on("error", () => far.destroy()).pipe(far).pipe(near);
}).listen(+process.argv[1], "127.0.0.1")' "$1" & wait`

func TestTunnelIsReplacedWhenItLeadsNowhereAndEndsWithItsKeeper(t *testing.T) {
	t.Parallel()
	const config = `{"profiles": {"pod": {"tunnel": ["./forward", "{local_port}"]}}}`
	user := bptest.New(t, config).With("NODE=" + browsertest.Program(t, "node"))
	user.Script("forward", forwarder)
	newPod := func() *service {
		pod := newService(t, (*httptest.Server).Start)
		_, port, _ := net.SplitHostPort(pod.host())
		bptest.Check(t, os.WriteFile(filepath.Join(user.Dir, "target"), []byte(port), 0o600))
		return pod
	}
	use := func() process.ID {
		bptest.WantText(t, user.Run("version", "-p", "pod"), "Service/1")
		text, _ := os.ReadFile(filepath.Join(user.Dir, "pids"))
		pids := strings.Fields(string(text))
		pid, _ := strconv.Atoi(pids[len(pids)-1])
		id, alive := process.Identify(pid)
		if !alive {
			t.Fatal("the tunnel is not running")
		}
		return id
	}
	pod := newPod()
	for name, end := range map[string]func(){
		"a new pod":         func() { pod.Close(); pod = newPod(); use() },
		"a kill":            func() { killKeeper(t, user, "pod") },
		"a stop":            func() { user.Expect(2, "closed its own connections", "stop", "pod") },
		"a removed profile": func() { user.WriteConfig(twoProfiles) },
	} {
		user.WriteConfig(config)
		tunnel := use()
		end()
		browsertest.Eventually(t, "the tunnel to end after "+name, func() bool { return !tunnel.Alive() })
	}
}

func TestListingDoesNotHammerAFailingTunnel(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"pod": {"tunnel": ["./forward", "{local_port}"]}}}`)
	user.Script("forward", `echo >> tries; echo 'pods "browser" not found' >&2; exit 1`)
	const commands, listings = 6, 10
	for range commands { // each tries at once, and doubles the wait of a listing
		user.Expect(3, `pods "browser" not found`, "switch", "pod")
	}
	for range listings {
		if row := bptest.JSON[[]switchboard.Summary](user, "list")[0]; row.State != switchboard.Unreachable {
			t.Errorf("%+v", row)
		}
	}
	if tries, _ := os.ReadFile(filepath.Join(user.Dir, "tries")); len(tries) < commands || len(tries) > commands+2 {
		t.Errorf("%d tries", len(tries))
	}
}

func TestR10_MuteTunnelEndsInTimeAndBlocksNothing(t *testing.T) {
	t.Parallel()
	grid := newService(t, (*httptest.Server).Start)
	user := bptest.New(t, fmt.Sprintf(`{"launch_timeout": 2, "profiles": {"mute": {"tunnel": ["./forward", "{local_port}"]}, "grid": {"url": %q}}}`, grid.URL))
	user.Script("forward", "exec sleep 600")
	mute, err := net.Listen("tcp", "127.0.0.1:0")
	bptest.Check(t, err)
	defer func() { _ = mute.Close() }()
	user.Expect(3, "did not open its local port in time", "switch", "mute")

	user.WriteConfig(fmt.Sprintf(`{"profiles": {"mute": {"url": "ws://%s"}, "grid": {"url": %q}}}`, mute.Addr(), grid.URL))
	user.Run("switch", "mute")
	user.Run("cdp-url", "--follow")
	reached := make(chan string)
	go func() {
		socket, err := dialWith(websocket.Dialer{}, user.Expand("ws://127.0.0.1:$PORT_LISTEN/cdp"))
		if err == nil {
			defer func() { _ = socket.Close() }()
			_, err = call(socket, "Target.getTargets", nil)
		}
		reached <- fmt.Sprint(err)
	}()
	stalled, err := mute.Accept()
	bptest.Check(t, err)
	defer func() { _ = stalled.Close() }()
	user.Run("switch", "grid")
	if got := <-reached; got != "<nil>" {
		t.Errorf("the client that the switch overtook did not reach the new browser: %s", got)
	}
}
