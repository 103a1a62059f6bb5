package intercept

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/fetch"
	"github.com/mafredri/cdp/protocol/network"

	"bp/devtools"
)

// Request is a paused request.
type Request = fetch.RequestPausedReply

// Verdict is what a rule wants done with a request. Where several rules match,
// a failure wins, then the oldest rule's response, and otherwise the request goes on
// with the headers of all.
type Verdict struct {
	failure  network.ErrorReason
	response *fetch.FulfillRequestArgs
	headers  map[string]string
	// responseHeaders replace all those of a paused response.
	responseHeaders []fetch.HeaderEntry
}

// Continue lets the request go on.
func Continue() Verdict { return Verdict{} }

// ContinueWithHeaders lets the request go on with these headers in place of its own of the same names.
// They do not follow a redirect, which is paused as a new request.
func ContinueWithHeaders(headers map[string]string) Verdict { return Verdict{headers: headers} }

// ContinueResponse lets a paused response go on, with these headers in place of all its own.
func ContinueResponse(headers []fetch.HeaderEntry) Verdict { return Verdict{responseHeaders: headers} }

// Fulfil answers the request, which the server then never gets.
func Fulfil(status int, headers map[string]string, body []byte) Verdict {
	return Verdict{response: &fetch.FulfillRequestArgs{ResponseCode: status, ResponseHeaders: entries(headers), Body: body}}
}

// Fail stops the request. With any reason but Aborted, an error page replaces the page that was being left.
func Fail(reason network.ErrorReason) Verdict { return Verdict{failure: reason} }

func (i *interceptor) answerRequest(event devtools.Event) {
	var request Request
	if event.Decode(&request) != nil {
		i.failUnreadable(event)
		return
	}
	atResponse := request.ResponseStatusCode != nil || request.ResponseErrorReason != nil
	var response *fetch.FulfillRequestArgs
	var extra []map[string]string
	var responseHeaders []fetch.HeaderEntry
	for _, active := range i.matching(func(p Pattern) bool {
		return p.AtResponse == atResponse && p.matches(request.Request.URL, request.ResourceType)
	}) {
		if active.rule.OnRequest == nil {
			continue
		}
		switch verdict := active.rule.OnRequest(active.ctx, &request); {
		case verdict.failure != "":
			i.conn.Send(i.ctx, "Fetch.failRequest", fetch.NewFailRequestArgs(request.RequestID, verdict.failure))
			return
		case verdict.response != nil && response == nil:
			response = new(*verdict.response)
		case len(verdict.headers) > 0 && !atResponse:
			extra = append(extra, verdict.headers)
		case verdict.responseHeaders != nil && request.ResponseStatusCode != nil:
			responseHeaders = verdict.responseHeaders
		}
	}
	if response != nil {
		response.RequestID = request.RequestID
		if response.ResponsePhrase == nil { // without one, the browser refuses a status that it has no name for
			response.ResponsePhrase = new(statusPhrase(response.ResponseCode))
		}
		i.conn.Send(i.ctx, "Fetch.fulfillRequest", response)
		return
	}
	if responseHeaders != nil {
		status := *request.ResponseStatusCode
		args := fetch.NewContinueResponseArgs(request.RequestID).SetResponseCode(status).SetResponsePhrase(statusPhrase(status))
		i.conn.Send(i.ctx, "Fetch.continueResponse", args.SetResponseHeaders(responseHeaders))
		return
	}
	args := fetch.NewContinueRequestArgs(request.RequestID)
	if len(extra) > 0 {
		own, _ := request.Request.Headers.Map() // the browser sends only strings here
		args.Headers = entries(mergeHeaders(own, extra))
	}
	i.conn.Send(i.ctx, "Fetch.continueRequest", args)
}

func statusPhrase(status int) string { return cmp.Or(http.StatusText(status), "Unknown") }

// mergeHeaders lays each of extra over own. Names match whatever their case.
func mergeHeaders(own map[string]string, extra []map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, own)
	for _, headers := range extra {
		for name, value := range headers {
			maps.DeleteFunc(merged, func(other, _ string) bool { return strings.EqualFold(other, name) })
			merged[name] = value
		}
	}
	return merged
}

func entries(headers map[string]string) (list []fetch.HeaderEntry) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		list = append(list, fetch.HeaderEntry{Name: name, Value: headers[name]})
	}
	return list
}
