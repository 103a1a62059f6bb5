// Package lookertest is a local stand-in for Looker Studio: a report page that
// makes the service's calls, and an engine that filters, groups, sorts and pages.
package lookertest

import (
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/segmentio/encoding/json"
)

// ReportID is the id of every Server's report.
const ReportID = "0b5e55ed-1111-4222-8333-444455556666"

const (
	tokenHeader   = "X-Rap-Xsrf-Token"
	sessionCookie = "SID"
)

// Call is a call that the server received.
type Call struct {
	Name  string // such as batchedDataV2
	Body  []byte
	Query bool // a data call that is none of the report's own
}

// Interceptor may answer a call in the server's place, and reports whether it did.
type Interceptor func(w http.ResponseWriter, call Call) bool

// Server serves one report on loopback.
type Server struct {
	// URL is the report's address.
	URL string

	server *httptest.Server
	report Report
	engine engine

	mu          sync.Mutex
	token       string
	signInURL   string
	intercept   Interceptor
	calls       []Call
	pagesServed []string
	active      int
	mostActive  int
}

// NewServer starts a server. Close it when done.
func NewServer(report Report) *Server {
	if report.Pages == nil {
		page := Page{ID: "p_first", Name: "Overview"}
		for _, source := range report.Sources {
			page.Charts = append(page.Charts, Chart{ID: "cd-" + source.ID, Sources: []string{source.ID}})
		}
		report.Pages = []Page{page}
	}
	s := &Server{report: report, token: rand.Text(), engine: engine{sources: report.Sources}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /u/0/reporting/"+ReportID, s.servePage)
	mux.HandleFunc("GET /u/0/reporting/"+ReportID+"/page/{code}", s.servePage)
	mux.HandleFunc("POST /u/0/{call}", s.serveCall)
	mux.Handle("GET /s/{link}", http.RedirectHandler("/u/0/reporting/"+ReportID, http.StatusFound))
	mux.HandleFunc("GET /signin", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><title>Sign in</title><input type="password">`)
	})
	s.server = httptest.NewServer(mux)
	s.URL = s.server.URL + "/u/0/reporting/" + ReportID
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}

// ShortLink returns an address that redirects to the report.
func (s *Server) ShortLink() string { return s.server.URL + "/s/short" }

// Intercept lets f see each call first.
func (s *Server) Intercept(f Interceptor) { s.locked(func() { s.intercept = f }) }

// ExpireToken makes the server refuse calls until the page has been loaded again.
func (s *Server) ExpireToken() { s.locked(func() { s.token = rand.Text() }) }

// SignOut sends the browser to the server's own sign-in form from now on.
func (s *Server) SignOut() { s.SignOutTo("/signin") }

// SignOutTo is SignOut with a sign-in page at another address.
func (s *Server) SignOutTo(address string) {
	s.locked(func() { s.signInURL, s.token = address, rand.Text() })
}

// Token returns the secret that calls must carry.
func (s *Server) Token() (token string) {
	s.locked(func() { token = s.token })
	return token
}

// Queries returns the data calls so far that were none of the report's own.
func (s *Server) Queries() (calls []Call) {
	s.locked(func() { calls = slices.Clone(s.calls) })
	return slices.DeleteFunc(calls, func(c Call) bool { return !c.Query })
}

// PagesServed returns the ids of the pages loaded so far.
func (s *Server) PagesServed() (ids []string) {
	s.locked(func() { ids = slices.Clone(s.pagesServed) })
	return ids
}

// MostQueriesAtOnce returns how many queries ever waited for their answers together.
func (s *Server) MostQueriesAtOnce() (most int) {
	s.locked(func() { most = s.mostActive })
	return most
}

func (s *Server) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func (s *Server) serveCall(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	call := Call{Name: path.Base(r.URL.Path), Body: body}
	call.Query = call.Name == "batchedDataV2" && !s.isChartRequest(body)
	var intercept Interceptor
	s.locked(func() {
		s.calls, intercept = append(s.calls, call), s.intercept
		if call.Query {
			s.active++
			s.mostActive = max(s.mostActive, s.active)
		}
	})
	if call.Query {
		defer s.locked(func() { s.active-- })
	}
	if intercept != nil && intercept(w, call) {
		return
	}
	if _, err := r.Cookie(sessionCookie); err != nil || r.Header.Get(tokenHeader) != s.Token() {
		http.Error(w, "no session or a stale token", http.StatusForbidden)
		return
	}
	reply, err := s.Answer(call)
	if err != nil || !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		http.Error(w, "bad request", http.StatusBadRequest)
		return
	}
	Reply(w, reply)
}

// Answer returns the JSON that the server would reply with, for an Interceptor to change.
func (s *Server) Answer(call Call) (string, error) {
	var reply any
	var err error
	switch call.Name {
	case "getReport":
		reply = s.report.config()
	case "getClaimedDatasources":
		reply = s.report.claimedSources()
	case "getSchema":
		reply, err = s.engine.schema(call.Body)
	default:
		return s.engine.answer(call.Body)
	}
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(reply)
	return string(text), err
}

// Reply sends JSON as the service does.
func Reply(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	_, _ = io.WriteString(w, ")]}'\n\n")
	_, _ = io.WriteString(w, text)
}

// Refusal returns the reply to a query that failed with this errorStatus.
func Refusal(errorStatus string) string {
	return `{"dataResponse":[{"dataSubset":[{"requestId":""}],"errorStatus":` + errorStatus + `}]}`
}
