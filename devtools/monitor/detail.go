package monitor

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mafredri/cdp/protocol/network"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/internal/secrets"
)

// Detail is one request with its headers and bodies.
type Detail struct {
	Request
	RequestHeaders  map[string]string `json:"request_headers"`
	RequestBody     string            `json:"request_body"`
	ResponseHeaders map[string]string `json:"response_headers"`
	Body            string            `json:"body"`
	// Remarks say why a body is missing or cut.
	Remarks []string `json:"remarks,omitempty"`
}

// DetailOptions says how much of a request to show.
type DetailOptions struct {
	Reveal    bool // show cookies, authorization and passwords
	BodyLimit int  // in bytes; 0 is for all that the browser has kept
	// Allow vets the request's address. Nil allows all.
	Allow func(address string) error
}

// Detail returns the request with that id. The bodies come from the page's process, which keeps only the latest.
func (m *Monitor) Detail(ctx context.Context, id string, options DetailOptions) (Detail, error) {
	m.lockAndCatchUp()
	at := slices.IndexFunc(m.requests.items, func(r *request) bool { return strconv.Itoa(r.number) == id })
	if at < 0 {
		m.mu.Unlock()
		return Detail{}, fault.Advise(fmt.Errorf("this tab has no request %q, or has dropped it", id), "%s lists them", fault.Run("network"))
	}
	recorded := m.requests.items[at]
	r, isRedirect := *recorded, recorded.chain.last != recorded
	d := Detail{Request: r.summary(), RequestHeaders: map[string]string{}, ResponseHeaders: map[string]string{}}
	maps.Copy(d.RequestHeaders, recorded.requestHeaders())
	maps.Copy(d.ResponseHeaders, recorded.responseHeaders())
	m.mu.Unlock()

	if options.Allow != nil {
		address := r.url
		if rest, isSocket := strings.CutPrefix(address, "ws"); isSocket {
			address = "http" + rest
		}
		if err := options.Allow(address); err != nil {
			return Detail{}, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, inspectLimit)
	defer cancel()
	if d.RequestBody = r.body; r.hasBody && r.body == "" {
		d.RequestBody = d.readBody(ctx, &r, "Network.getRequestPostData", "request's")
	}
	switch {
	case !r.ended:
		d.Remarks = append(d.Remarks, "the response has not ended, or the page has not read it")
	case !isRedirect && r.status != 0 && r.bytes > 0:
		d.Body = d.readBody(ctx, &r, "Network.getResponseBody", "response's")
	}
	if !options.Reveal {
		d.mask()
	}
	for _, body := range []*string{&d.RequestBody, &d.Body} {
		if limit := options.BodyLimit; limit > 0 && len(*body) > limit {
			d.Remarks = append(d.Remarks, fmt.Sprintf("a body of %d bytes was cut after %d", len(*body), limit))
			*body = shorten(*body, limit)
		}
	}
	return d, nil
}

func (d *Detail) readBody(ctx context.Context, r *request, method, whose string) string {
	var reply struct {
		network.GetResponseBodyReply
		network.GetRequestPostDataReply
	}
	if r.source.Call(ctx, method, network.NewGetResponseBodyArgs(r.chain.id), &reply) != nil {
		d.Remarks = append(d.Remarks, fmt.Sprintf("the browser has not kept the %s body; it keeps the latest of the current page, up to %d MB each", whose, maxBodyBytes>>20))
		return ""
	}
	body := reply.Body + reply.PostData
	if reply.Base64Encoded {
		decoded, _ := base64.StdEncoding.DecodeString(body)
		body = string(decoded)
	}
	if !utf8.ValidString(body) || strings.ContainsRune(body, 0) {
		d.Remarks = append(d.Remarks, fmt.Sprintf("the %s body is %s of binary data", whose, plaintext.Bytes(int64(len(body)))))
		return ""
	}
	return body
}

func (d *Detail) mask() {
	d.URL, d.RequestBody, d.Body = showURL(d.URL), secrets.Body(d.RequestBody), secrets.Body(d.Body)
	for _, all := range []map[string]string{d.RequestHeaders, d.ResponseHeaders} {
		for name, joined := range all {
			values := strings.Split(joined, "\n")
			for i, value := range values {
				if values[i] = secrets.Header(name, value); name == ":path" {
					values[i] = secrets.URL(value)
				}
			}
			all[name] = strings.Join(values, "\n")
		}
	}
}

// String is safe for a terminal.
func (d Detail) String() string {
	var text strings.Builder
	text.WriteString(d.Request.String())
	for _, part := range []struct {
		name    string
		headers map[string]string
		body    string
	}{{"request", d.RequestHeaders, d.RequestBody}, {"response", d.ResponseHeaders, d.Body}} {
		if len(part.headers) > 0 {
			fmt.Fprintf(&text, "\n\n%s headers:", part.name)
		}
		for _, name := range slices.Sorted(maps.Keys(part.headers)) {
			for value := range strings.SplitSeq(part.headers[name], "\n") {
				fmt.Fprintf(&text, "\n  %s: %s", plaintext.Line(name), plaintext.Line(value))
			}
		}
		if part.body != "" {
			body := strings.TrimRight(strings.ReplaceAll(part.body, "\r\n", "\n"), "\n")
			fmt.Fprintf(&text, "\n\n%s body:\n  %s", part.name, strings.ReplaceAll(plaintext.Block(body), "\n", "\n  "))
		}
	}
	return text.String()
}
