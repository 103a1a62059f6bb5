package liveview

import (
	"bytes"
	"crypto/subtle"
	"embed"
	"net/http"
	"strings"

	"bp/devtools"
)

const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-ancestors 'none'"

//go:embed page/*.html page/*.css page/*.js page/*.svg
var pageFiles embed.FS

func (s *Server) route(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", pagePolicy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if !isOwnRequest(r) {
		http.Error(w, "The live view answers only its own page, on a loopback address.", http.StatusForbidden)
		return
	}
	// Scripts import each other by relative address, so theirs has the token in its path.
	token, asset := r.URL.Query().Get("token"), ""
	if rest, isAsset := strings.CutPrefix(r.URL.Path, "/assets/"); isAsset {
		token, asset, _ = strings.Cut(rest, "/")
	}
	if subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1 {
		http.Error(w, "This link is incomplete or out of date. Open the whole link that bp printed.", http.StatusForbidden)
		return
	}
	profile := r.URL.Query().Get("profile")
	switch {
	case asset != "":
		http.ServeFileFS(w, r, pageFiles, "page/"+asset)
	case s.overview != nil && profile == "":
		s.routeOverview(w, r)
	default:
		s.routeView(w, r, profile)
	}
}

func (s *Server) routeOverview(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/":
		s.servePage(w, "overview.html")
	case "/socket":
		s.withSocket(w, r, s.overview.serve)
	default:
		http.NotFound(w, r)
	}
}

func (s *Server) routeView(w http.ResponseWriter, r *http.Request, profile string) {
	view := s.only
	if view == nil {
		s.mu.Lock()
		view = s.views[profile]
		s.mu.Unlock()
	}
	switch path := r.URL.Path; {
	case view == nil:
		http.Error(w, "No such profile is running.", http.StatusNotFound)
	case path == "/":
		s.servePage(w, "view.html")
	case path == "/socket":
		s.withSocket(w, r, func(socket *socket) { view.serveViewer(socket, r.URL.Query().Has("thumbnail")) })
	case path == "/upload" && r.Method == http.MethodPost:
		view.serveUpload(w, r)
	case path == "/download":
		view.serveDownload(w, r)
	default:
		http.NotFound(w, r)
	}
}

func (s *Server) servePage(w http.ResponseWriter, name string) {
	page, _ := pageFiles.ReadFile("page/" + name) // it is embedded
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(bytes.ReplaceAll(page, []byte("{assets}"), []byte("/assets/"+s.token)))
}

// isOwnRequest refuses other sites and DNS rebinding.
func isOwnRequest(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return devtools.IsLoopbackHost(r.Host) && (origin == "" || origin == "http://"+r.Host)
}
