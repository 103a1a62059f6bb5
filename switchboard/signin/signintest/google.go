package signintest

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

// AdaListed is a ListAccounts reply with one account, which is signed in.
const AdaListed = `["gaia.l.a.r",[["gaia.l.a",1,"Ada","ada@example.com","https://example.com/a.png",1,1,0,null,1,"101",null,null,null,0,1]]]`

// Google stands in for every host on the internet. Any page of it loads for
// anyone, as a public report does, and /signin sets the account's cookie.
type Google struct {
	// Args are the browser flags that send every name but localhost here.
	Args []string
	// List, if set, answers ListAccounts in place of the cookie's own truth.
	List  atomic.Pointer[http.HandlerFunc]
	Asked atomic.Int64
}

// NewGoogle serves the stand-in until the test ends.
func NewGoogle(t testing.TB) *Google {
	g := &Google{}
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html><title>Public</title>") })
	mux.HandleFunc("accounts.google.com/signin", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "SID", Value: Secret, Domain: "google.com", Path: "/", Secure: true, MaxAge: 3600})
		fmt.Fprint(w, "<html><title>Signed in</title>")
	})
	mux.HandleFunc("accounts.google.com/ListAccounts", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Sec-Fetch-Site") == "same-origin" { // the browser asks for itself too
			g.Asked.Add(1)
		}
		_, noCookie := r.Cookie("SID")
		switch list := g.List.Load(); {
		case r.Method != http.MethodPost:
			w.WriteHeader(http.StatusBadRequest)
		case list != nil:
			(*list)(w, r)
		case noCookie != nil:
			fmt.Fprint(w, `["gaia.l.a.r",[]]`)
		default:
			fmt.Fprint(w, AdaListed)
		}
	})
	server := httptest.NewUnstartedServer(mux)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	g.Args = []string{
		fmt.Sprintf("--host-resolver-rules=MAP * %s, EXCLUDE 127.0.0.1, EXCLUDE localhost", server.Listener.Addr()),
		"--ignore-certificate-errors", "--no-proxy-server",
	}
	return g
}

// Answer makes ListAccounts give this reply from now on.
func (g *Google) Answer(status int, body string) {
	g.List.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})))
}
