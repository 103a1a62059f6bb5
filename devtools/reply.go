package devtools

import (
	"bytes"
	"net/http"
	"strconv"

	"github.com/segmentio/encoding/json"

	"bp/internal/plaintext"
)

// Reply is the answer of an HTTP endpoint.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// JSONContentType is that of Chromium's /json endpoints.
const JSONContentType = "application/json; charset=UTF-8"

// JSONReply is a successful answer of a /json endpoint, laid out as Chromium's are.
func JSONReply(value any) Reply {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "   ")
	_ = encoder.Encode(value) // it holds only strings, lists and objects
	return Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": {JSONContentType}}, Body: body.Bytes()}
}

// ReasonHeader marks a refusal by one of bp's own servers, whose body is the reason.
const ReasonHeader = "Bp-Refusal"

// Refusal is the answer with which one of bp's servers says why it cannot do what was asked.
func Refusal(status int, reason string) Reply {
	return Reply{Status: status, Body: []byte(plaintext.Block(reason) + "\n"), Header: http.Header{"Content-Type": {"text/plain; charset=utf-8"}, ReasonHeader: {"1"}}}
}

// Write sends the reply to a client.
func (r Reply) Write(w http.ResponseWriter) {
	for _, name := range []string{"Content-Type", ReasonHeader} {
		w.Header()[name] = r.Header[name]
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(r.Body)))
	w.WriteHeader(r.Status)
	_, _ = w.Write(r.Body)
}
