package looker

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"bp/devtools"
	"bp/internal/fault"
	"bp/switchboard/looker/lookertest"
)

func TestExportFailures(t *testing.T) {
	r := newRig(t)
	t.Run("refusals", r.refusals)
	t.Run("HTTP errors", r.httpErrors)
	t.Run("passing faults", r.passingFaults)
	t.Run("the report itself", r.badReports)
	t.Run("an address that shows another page", r.wrongPage)
	t.Run("signed out", r.signedOut)
	t.Run("trouble in the tab", r.troubledTab)
	t.Run("cancelled", r.cancelled)
	if tabs, err := r.Tabs(t.Context()); err != nil || len(tabs) != 1 {
		t.Errorf("tabs left open: %v, %v", tabs, err)
	}
}

func twoSources(t *testing.T) *lookertest.Server {
	return serve(t, reportOf(cities("first", "a"), cities("second", "a", "b", "c")))
}

// isLastQuery picks the query that follows a whole source and a page of the next.
func isLastQuery(call lookertest.Call) bool {
	return call.Query && strings.Contains(string(call.Body), `"startRow":3`)
}

// mustFail exports over an earlier file, and checks that the folder stays as it was.
func (r rig) mustFail(ctx context.Context, t *testing.T, server *lookertest.Server, part string) error {
	t.Helper()
	out := t.TempDir()
	earlier := filepath.Join(out, "first.csv")
	if err := os.WriteFile(earlier, []byte("earlier"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := r.export(ctx, Request{URL: server.URL, OutDir: out, PageSize: 2})
	wantError(t, err, part)
	wantEqual(t, "files", strings.Join(filesIn(t, out), " "), "first.csv")
	wantEqual(t, "the earlier file", readFile(t, earlier), "earlier")
	if strings.Contains(err.Error(), server.Token()) {
		t.Errorf("the token is in %q", err)
	}
	return err
}

func (r rig) refusals(t *testing.T) {
	for want, reply := range map[string]string{
		"ask the owner for edit access": lookertest.Refusal(`{"code":3,"reason":11,"reasonStr":"PREFETCH_VALIDATION","category":1}`),
		"unknown shape":                 `{"dataResponse":[{"rows":[]}]}`,
		"rows stopped after 2 of 3":     `{"dataResponse":[{"dataSubset":[{"dataset":{"tableDataset":{"size":0}}}]}]}`,
	} {
		server := twoSources(t)
		rewrite(server, isLastQuery, func(string) string { return reply })
		wantEqual(t, "kind", fault.KindOf(r.mustFail(t.Context(), t, server, want)), fault.Failed)
		wantEqual(t, "queries, with no retry", len(server.Queries()), 3)
	}
}

func (r rig) httpErrors(t *testing.T) {
	for _, c := range []struct {
		status, tries, loads int
		want                 string
	}{
		{429, 5, 1, "too many calls"},
		{503, 5, 1, "on the server (HTTP 503)"},
		{400, 2, 2, "bad request"},
		{403, 2, 2, "forbidden"},
		{404, 1, 1, "HTTP 404"},
	} {
		server := twoSources(t)
		server.Intercept(func(w http.ResponseWriter, call lookertest.Call) bool {
			if call.Query {
				w.WriteHeader(c.status)
			}
			return call.Query
		})
		_ = r.mustFail(t.Context(), t, server, c.want)
		wantEqual(t, c.want+": tries", len(server.Queries()), c.tries)
		wantEqual(t, c.want+": loads", len(server.PagesServed()), c.loads)
	}
}

func (r rig) passingFaults(t *testing.T) {
	server := twoSources(t)
	var tries, reportCalls atomic.Int32
	server.Intercept(func(w http.ResponseWriter, call lookertest.Call) bool {
		if call.Name == "getReport" && reportCalls.Add(1) == 1 { // bp must then ask for itself
			w.WriteHeader(http.StatusBadGateway)
			return true
		}
		if !isLastQuery(call) {
			return false
		}
		try := tries.Add(1)
		if try <= 4 {
			w.WriteHeader(http.StatusTooManyRequests)
		} else if try == 5 {
			server.ExpireToken()
		}
		return try <= 4
	})
	var waits []string
	result := r.mustExport(t, Request{URL: server.URL, PageSize: 2, Progress: func(p Progress) {
		if _, wait, ok := strings.Cut(p.Step, "trying again in "); ok {
			waits = append(waits, wait)
		}
	}})
	wantEqual(t, "rows", readFile(t, *result.Sources[1].File), "City\na\nb\nc\n")
	wantEqual(t, "waits", strings.Join(waits, " "), "1ms 2ms 4ms 8ms")
	wantEqual(t, "loads", len(server.PagesServed()), 2)
}

func (r rig) badReports(t *testing.T) {
	report := reportOf(cities("first", "a"))
	report.DownloadsOff = true
	server := serve(t, report)
	_ = r.mustFail(t.Context(), t, server, "turned downloads off")
	wantEqual(t, "queries", len(server.Queries()), 0)

	server = twoSources(t)
	rewrite(server, func(call lookertest.Call) bool { return call.Name == "getReport" }, func(string) string { return "{}" })
	_ = r.mustFail(t.Context(), t, server, "no reportConfig")
	wantEqual(t, "queries", len(server.Queries()), 0)

	server = twoSources(t)
	server.URL += "0"
	_ = r.mustFail(t.Context(), t, server, "HTTP 404")
	server.Close()
	_ = r.mustFail(t.Context(), t, server, "ERR_CONNECTION_REFUSED")
}

func (r rig) wrongPage(t *testing.T) {
	report := reportOf(cities("first", "a"), cities("second", "b"))
	report.Pages = []lookertest.Page{
		{ID: "24871631", Charts: []lookertest.Chart{{ID: "f", Sources: []string{"first"}}}},
		{ID: "VPWqB", Charts: []lookertest.Chart{{ID: "s", Sources: []string{"second"}}}}, // the first page's code
	}
	_ = r.mustFail(t.Context(), t, serve(t, report), "showed another page")
}

func (r rig) signedOut(t *testing.T) {
	atStart, midway := twoSources(t), twoSources(t)
	atStart.SignOutTo("https://accounts.google.com/ServiceLogin")
	midway.Intercept(func(_ http.ResponseWriter, call lookertest.Call) bool {
		if isLastQuery(call) {
			midway.SignOut()
		}
		return false
	})
	for _, server := range []*lookertest.Server{atStart, midway} {
		wantEqual(t, "kind", fault.KindOf(r.mustFail(t.Context(), t, server, "`bp login`")), fault.SignedOut)
	}
}

// disturb sends a command to the report's tab in the middle of an export, and waits for its effect.
func (r rig) disturb(t *testing.T, method string, params any, effect string) *lookertest.Server {
	server := twoSources(t)
	server.Intercept(func(_ http.ResponseWriter, call lookertest.Call) bool {
		if !isLastQuery(call) {
			return false
		}
		if err := r.sendToReport(t.Context(), server, method, params, effect); err != nil {
			t.Errorf("%s: %v", method, err)
		}
		return false
	})
	return server
}

func (r rig) sendToReport(ctx context.Context, server *lookertest.Server, method string, params any, effect string) error {
	tabs, err := r.Tabs(ctx)
	at := slices.IndexFunc(tabs, func(tab devtools.Target) bool { return strings.HasPrefix(tab.URL, server.URL) })
	if at < 0 {
		return errors.Join(err, fmt.Errorf("no tab shows the report: %v", tabs))
	}
	conn, err := r.DialTarget(ctx, tabs[at].ID)
	if err != nil {
		return err
	}
	defer conn.Close()
	events := conn.Listen(effect)
	if err := conn.Call(ctx, "Page.enable", nil, nil); err != nil {
		return err
	}
	conn.Send(ctx, method, params)
	// The export may close the tab over a crash before the event comes here.
	if _, err = events.Next(ctx); errors.Is(err, devtools.ErrConnLost) {
		return nil
	}
	return err
}

func (r rig) troubledTab(t *testing.T) {
	server := r.disturb(t, "Runtime.evaluate", map[string]string{"expression": "alert(1)"}, "Page.javascriptDialogOpening")
	wantEqual(t, "rows after a dialog", *r.mustExport(t, Request{URL: server.URL, PageSize: 2}).Sources[1].Rows, 3)
	_ = r.mustFail(t.Context(), t, r.disturb(t, "Page.crash", nil, "Inspector.targetCrashed"), "tab crashed")
}

func (r rig) cancelled(t *testing.T) {
	server := twoSources(t)
	ctx, cancel := context.WithCancel(t.Context())
	server.Intercept(func(_ http.ResponseWriter, call lookertest.Call) bool {
		if isLastQuery(call) {
			cancel()
			<-t.Context().Done()
		}
		return false
	})
	parent := t.TempDir()
	if _, err := r.export(ctx, Request{URL: server.URL, OutDir: filepath.Join(parent, "new", "folder"), PageSize: 2}); !errors.Is(err, context.Canceled) {
		t.Fatalf("error = %v", err)
	}
	wantEqual(t, "files left", len(filesIn(t, parent)), 0)
}
