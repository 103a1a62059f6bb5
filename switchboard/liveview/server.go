// Package liveview shows a browser's tab in another browser and passes on what
// a person does there, so that they can sign in on a machine with no screen.
package liveview

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"fmt"
	"net"
	"net/http"
	"strconv"

	"github.com/gorilla/websocket"

	"bp/devtools"
)

// DefaultPort is the first port that a view tries when none was asked for.
const DefaultPort = 9500

const (
	spareDefaultPorts = 20
	pagePolicy        = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-ancestors 'none'"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var pageFiles embed.FS

// Options says what a view shows, and where.
type Options struct {
	Tab   string // the id of the tab
	URL   string // if set, the tab goes there once the view can see its dialogs
	Label string // tells the person whose browser this is
	Port  int    // 0 takes DefaultPort, or the next free one
}

// Server is a running live view.
type Server struct {
	port  int
	token string
	stage *stage
	http  *http.Server
}

// Serve starts a view on loopback. It outlives ctx, and runs until Close.
func Serve(ctx context.Context, browser *devtools.Endpoint, opts Options) (*Server, error) {
	listener, err := listen(opts.Port)
	if err != nil {
		return nil, err
	}
	stage, err := openStage(ctx, browser, opts)
	if err != nil {
		_ = listener.Close()
		return nil, err
	}
	server := &Server{port: listener.Addr().(*net.TCPAddr).Port, token: rand.Text(), stage: stage}
	server.http = &http.Server{Handler: http.HandlerFunc(server.route), ReadHeaderTimeout: devtools.StepTimeout}
	go func() { _ = server.http.Serve(listener) }()
	return server, nil
}

func listen(port int) (listener net.Listener, err error) {
	last := port
	if port == 0 {
		port, last = DefaultPort, DefaultPort+spareDefaultPorts
	}
	for candidate := port; candidate <= last; candidate++ {
		if listener, err = net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(candidate)); err == nil {
			return listener, nil
		}
	}
	return nil, fmt.Errorf("cannot serve the live view on port %d: %w; choose another with --port", port, err)
}

// Port is the loopback port that the view listens on.
func (s *Server) Port() int { return s.port }

// URL is the link to the view. Whoever holds it can drive the tab.
func (s *Server) URL() string {
	return fmt.Sprintf("http://127.0.0.1:%d/?token=%s", s.port, s.token)
}

// Done is closed once the person has pressed Done, or the browser has gone.
func (s *Server) Done() <-chan struct{} { return s.stage.over }

// Err is non-nil if the view ended because the browser went away.
func (s *Server) Err() error { return s.stage.err() }

// Close tells open pages that the view is over, and stops serving. The tabs stay.
func (s *Server) Close() {
	_ = s.http.Close()
	s.stage.close()
}

func (s *Server) route(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", pagePolicy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch path := r.URL.Path; {
	case !isOwnRequest(r):
		http.Error(w, "The live view answers only its own page, on a loopback address.", http.StatusForbidden)
	case path != "/" && path != "/socket" && path != "/index.html":
		http.ServeFileFS(w, r, pageFiles, "page"+path)
	case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
		http.Error(w, "This link is incomplete or out of date. Open the whole link that bp printed.", http.StatusForbidden)
	case path == "/socket":
		upgrader := websocket.Upgrader{HandshakeTimeout: devtools.StepTimeout}
		if socket, err := upgrader.Upgrade(w, r, nil); err == nil {
			s.stage.serveViewer(socket)
		}
	default:
		http.ServeFileFS(w, r, pageFiles, "page/index.html")
	}
}

// isOwnRequest refuses other sites and DNS rebinding.
func isOwnRequest(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return devtools.IsLoopbackHost(r.Host) && (origin == "" || origin == "http://"+r.Host)
}
