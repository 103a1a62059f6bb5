// Package keeper is the process that holds the only connection to a running
// profile's browser. It serves the profile's port to its owner, writes logins
// to disk, applies the profile's settings, and answers bp's commands.
package keeper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard"
	"bp/switchboard/access"
	"bp/switchboard/actionlog"
	"bp/switchboard/config"
	"bp/switchboard/control"
	"bp/switchboard/savedstate"
)

// Why a keeper ends.
var (
	errBrowserEnded = errors.New("the browser has ended")
	errAskedToEnd   = errors.New("asked to end")
	errUnwanted     = errors.New("the profile no longer means this browser")
)

// farewellPatience is how long requests and clients get for their last answers when the keeper ends.
const farewellPatience = 500 * time.Millisecond

// Keeper keeps one profile's browser.
type Keeper struct {
	name string
	dir  control.Dir
	// started is the local browser as it was known at the start. It is empty for a remote one.
	started  launcher.Instance
	handles  []uintptr
	settings *settings
	log      *log.Logger
	// port is where other tools are served, or 0.
	port int

	life context.Context
	end  context.CancelCauseFunc
	// work is what must finish before the process exits.
	work sync.WaitGroup

	shared sharedConnection
	// At most one of these is set. With neither, the browser is a local profile's.
	remote   *remote
	everyday *everyday

	clients     clientList
	viewSockets socketCounts
	activity    activity
	actions     *actionlog.Writer
	forwarder   forwarder
	verbs       verbHost
}

// Run reads a control.Spec from stdin, says on stdout whether it could start,
// and serves until the browser or ctx ends. Its remarks go to stderr.
func Run(ctx context.Context, program control.Program, stdin io.Reader, stdout, stderr io.Writer) error {
	var spec control.Spec
	if err := json.NewDecoder(stdin).Decode(&spec); err != nil || spec.Dir == "" {
		return fault.Usage.Errorf("bp starts keepers itself; use `bp start`")
	}
	if spec.StateKey != "" {
		_ = os.Setenv(savedstate.KeyVariable, spec.StateKey)
	}
	k := &Keeper{name: spec.Profile, dir: spec.Dir, started: spec.Instance, handles: spec.Handles, log: log.New(stderr, "", log.LstdFlags)}
	k.life, k.end = context.WithCancelCause(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, func() {
		k.flushCookiesNow() // the machine may be shutting down
		k.end(ctx.Err())
	})()
	k.activity.touch()
	k.actions = actionlog.NewWriter(string(k.dir), func(err error) { k.log.Printf("Actions are not being logged: %v", err) })
	defer k.actions.Close()

	closeAll, err := k.open(program, spec)
	_ = json.NewEncoder(stdout).Encode(fault.ToWire(err))
	if err == nil {
		go k.maintain()
		<-k.life.Done()
	}
	k.end(err)
	closeAll()
	k.work.Wait()
	if err == nil && k.isLocal() && errors.Is(context.Cause(k.life), errBrowserEnded) {
		k.restartIfRelaunching(ctx)
		board, _ := k.settings.latest()
		board.DropEndedTemps()
	}
	return nil
}

// open takes the keeper's lock and ports, and connects to a local browser. closeAll undoes what it got done.
func (k *Keeper) open(program control.Program, spec control.Spec) (closeAll func(), err error) {
	var listeners []net.Listener
	release := func() {}
	closeAll = func() {
		for _, listener := range listeners {
			_ = listener.Close()
		}
		k.shared.close()
		k.remote.close()
		k.activity.awaitQuiet(farewellPatience)
		// After a signal the file stays, as the sign that a keeper is still wanted.
		if file, _ := k.dir.Read(); file.Process.PID == os.Getpid() && !errors.Is(context.Cause(k.life), context.Canceled) {
			_ = os.Remove(k.dir.FilePath())
		}
		release()
	}
	if k.settings, err = loadSettings(program, spec, k.log); err != nil {
		return closeAll, err
	}
	claimed, err := k.dir.Claim(k.life)
	if err != nil {
		return closeAll, err
	}
	release = claimed
	if _, p := k.settings.latest(); !k.isLocal() && p.IsAttached() {
		k.everyday = &everyday{profile: p}
	} else if !k.isLocal() {
		k.remote = newRemote(k)
	}
	public, err := k.listenForTools()
	if err != nil {
		return closeAll, err
	} else if public != nil {
		listeners = append(listeners, public)
	}
	private, err := k.dir.Listen(control.File{BrowserID: k.started.BrowserID, Port: k.port})
	if err != nil {
		return closeAll, err
	}
	listeners = append(listeners, private)
	go k.serve(private, k.serveCommand)
	if public != nil {
		go k.serve(public, k.serveTool)
	}
	if k.remote == nil {
		_, err = k.connect(context.WithoutCancel(k.life)) // the attempt itself ends with the keeper, and says why
	}
	return closeAll, err
}

func (k *Keeper) isLocal() bool { return k.started.BrowserID != "" }

func (k *Keeper) serve(listener net.Listener, handler http.HandlerFunc) {
	server := &http.Server{
		Handler: handler, ErrorLog: k.log, ConnContext: access.WithConn,
		ReadHeaderTimeout: devtools.StepTimeout, IdleTimeout: time.Minute,
	}
	k.end(server.Serve(listener))
}

// restartIfRelaunching starts a browser that meant to come back, as after an update. It cannot take its pipe along.
func (k *Keeper) restartIfRelaunching(ctx context.Context) {
	board, p := k.settings.latest()
	if p.Err != nil || !board.Local(p).AwaitRelaunch(ctx, k.instance(board, p)) {
		return
	}
	mode := switchboard.Headed
	if k.started.Headless {
		mode = switchboard.Headless
	}
	if _, err := board.Placing(devtools.InFront).Start(ctx, p, mode); err != nil {
		k.log.Printf("The browser asked to be relaunched, but: %v", err)
	}
}

// instance is the local browser as it is known now. The launch record is complete only after the keeper has started.
func (k *Keeper) instance(board *switchboard.Board, p *config.Profile) launcher.Instance {
	local := board.Local(p)
	local.StateDir = string(k.dir)
	if recorded, _ := local.Recorded(); recorded.BrowserID == k.started.BrowserID {
		return recorded
	}
	return k.started
}

// noticeBrowserEnd ends the keeper if its browser has gone. The pipe alone does not tell while a wrapper script holds it.
func (k *Keeper) noticeBrowserEnd() {
	if !k.started.Piped {
		return
	}
	if browser := k.instance(k.settings.latest()).Process; browser.PID != 0 && !browser.Alive() {
		k.end(errBrowserEnded)
	}
}

func (k *Keeper) errorf(format string, args ...any) error {
	return fault.NoBrowser.Errorf("profile %q %w", k.name, fmt.Errorf(format, args...))
}
