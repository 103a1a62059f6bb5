package keeper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/devtools/relay"
	"bp/devtools/share"
	"bp/internal/fault"
	"bp/internal/peer"
	"bp/launcher"
	"bp/launcher/process"
	"bp/switchboard"
	"bp/switchboard/access"
	"bp/switchboard/control"
	"bp/switchboard/ports"
)

// listenForTools opens the profile's port. It returns nil if tools use the browser's own.
func (k *Keeper) listenForTools() (net.Listener, error) {
	board, p := k.settings.latest()
	if !k.started.Piped && !switchboard.IsRelayed(p) && k.everyday == nil {
		return nil, nil
	}
	if err := access.CheckSystem(p); err != nil {
		return nil, err
	}
	if k.remote == nil {
		port := cmp.Or(k.started.Port, p.Port)
		listener, err := k.listenOn(port)
		if err != nil {
			if pid := process.Listener(k.life, port); pid != 0 {
				err = &launcher.PortTakenError{Port: port, Holder: process.Describe(pid)}
			}
			return nil, fault.NoBrowser.Errorf("its keeper cannot serve its port: %w", err)
		}
		return listener, nil
	}
	// A remote profile keeps its port for as long as that is free.
	port := ports.Remembered(board.Config, p)
	for range 10 {
		if port != 0 {
			if listener, err := k.listenOn(port); err == nil {
				return listener, nil
			}
		}
		var err error
		if port, err = ports.AssignRelay(board.Config, p); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("its keeper found no free port to serve it on")
}

func (k *Keeper) listenOn(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err == nil {
		k.port = port
	}
	return listener, err
}

// serveTool answers on the profile's port, which anyone on the machine can reach.
func (k *Keeper) serveTool(w http.ResponseWriter, r *http.Request) {
	if k.isProxyRequest(r) {
		k.serveProxy(w, r)
		return
	}
	if relay.IsFromPage(r) {
		devtools.Refusal(http.StatusForbidden, "bp answers no web page, and only on a loopback address. The DevTools front end needs the browser's own port. "+launcher.OpenPortHint+".").Write(w)
		return
	}
	_, p := k.settings.latest()
	who, err := access.Admit(r, p)
	if err != nil {
		devtools.Refusal(http.StatusForbidden, err.Error()).Write(w)
		return
	}
	k.servePort(w, r, &client{kind: control.CDP, peer: who})
}

// serveOwnClient answers the CDP requests on the private channel: those of bp's commands, and those that the switchboard passes on.
func (k *Keeper) serveOwnClient(w http.ResponseWriter, r *http.Request) {
	if passed := r.Header.Get(control.PeerHeader); passed != "" {
		var who peer.Peer
		_ = json.Unmarshal([]byte(passed), &who) // it only names the client in a list
		k.servePort(w, r, &client{kind: control.CDP, peer: who})
		return
	}
	kind, pid, _ := strings.Cut(r.Header.Get(control.KindHeader), " ")
	own := &client{kind: control.Kind(kind)}
	own.peer.Process, _ = strconv.Atoi(pid)
	k.servePort(w, r, own)
}

// servePort answers as a browser's debugging port would.
func (k *Keeper) servePort(w http.ResponseWriter, r *http.Request, c *client) {
	d, known := relay.ParseDestination(r.URL.Path)
	isSocket := strings.HasPrefix(d.Path, "/devtools/") || d.IsBrowser()
	switch {
	case !known || d.Pin != "":
		devtools.Refusal(http.StatusNotFound, "This port serves /json/..., /devtools/... and /cdp.").Write(w)
		return
	case isSocket && !relay.IsUpgrade(r):
		devtools.Refusal(http.StatusUpgradeRequired, fmt.Sprintf("This is the CDP port of the bp profile %q. Open a WebSocket here, or ask for /json/version.", k.name)).Write(w)
		return
	case d.Path == "/json/version":
		k.noticeBrowserEnd()
		fallthrough
	case d.IsLookup():
		defer k.activity.hold()()
	default:
		defer k.activity.use()()
	}
	if isSocket {
		defer k.recordConnection(c)()
	}
	var err error
	isOwn := c.kind != control.CDP
	switch {
	case isOwn && !isSocket:
		ownPort{k}.Request(r.Context(), r.Host, r.Method, d.Path, r.URL.RawQuery).Write(w)
	case isOwn || k.remote == nil:
		err = k.serveShared(w, r, d, c)
	default:
		err = k.remote.serve(w, r, d, c)
	}
	if errors.Is(err, devtools.ErrNoTarget) {
		devtools.Refusal(http.StatusNotFound, "No such target id in this browser; list its tabs again.").Write(w)
	} else if err != nil {
		devtools.Refusal(http.StatusServiceUnavailable, err.Error()).Write(w)
	}
}

// serveShared gives a client its part of the one connection.
func (k *Keeper) serveShared(w http.ResponseWriter, r *http.Request, d relay.Destination, c *client) error {
	conn, err := k.connect(r.Context())
	if err != nil {
		return err
	}
	port := share.Port{Browser: conn.Browser, Vet: k.vetFor(c)}
	if !relay.IsUpgrade(r) {
		port.Request(r.Context(), r.Host, r.Method, d.Path, r.URL.RawQuery).Write(w)
		return nil
	}
	targetID, isTarget := strings.CutPrefix(d.Path, "/devtools/page/")
	if !isTarget {
		// A URL that a tool has remembered must not lead to another browser that now has the port.
		if id, named := strings.CutPrefix(d.Path, "/devtools/browser/"); !d.IsBrowser() || named && k.isLocal() && id != k.started.BrowserID {
			return devtools.ErrNoTarget
		}
		targetID = ""
	}
	attaching, cancel := context.WithTimeout(r.Context(), devtools.StepTimeout)
	defer cancel()
	shared, err := port.Connect(attaching, targetID)
	if err != nil {
		return err
	}
	c.tabs = shared.Tabs
	c.choseDownloads = shared.ChoseDownloads
	defer k.clients.add(c)()
	shared.Serve(w, r)
	return nil
}

// vetFor returns the check of a client's calls.
func (k *Keeper) vetFor(c *client) share.Vet {
	return func(method string, params []byte) error {
		if err := k.watchCall(c, method, params); err != nil || k.everyday == nil {
			return err
		}
		return spareTheBrowser(method, params)
	}
}
