package looker

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/mafredri/cdp/protocol/io"
	"github.com/mafredri/cdp/protocol/runtime"

	"bp/devtools"
)

//go:embed post.js
var postScript string

const (
	maxReplyBytes = 256 << 20
	noSuchMethod  = -32601
)

// resolveBlob is deprecated, with nothing as fast in its place. It is a variable so that a test can take it away.
var resolveBlob = "IO.resolveBlob"

// post sends one call from the tab. The status is 0 if no reply came.
func (t *tab) post(ctx context.Context, name string, body []byte) (status int, reply []byte, err error) {
	to := t.routeOf(name)
	result, err := t.run(ctx, postScript, to.url, to.headers, string(body))
	if err != nil || result.ObjectID == nil {
		status, _ = strconv.Atoi(string(result.Value))
		return status, nil, err
	}
	reply, err = t.readBlob(ctx, *result.ObjectID)
	t.conn.Send(ctx, "Runtime.releaseObject", runtime.NewReleaseObjectArgs(*result.ObjectID))
	// A blob weighs nothing in the page's heap, so the page would keep them all until its quota ran out.
	const betweenCollections = 64 << 20
	if t.uncollected += len(reply); t.uncollected > betweenCollections {
		t.uncollected = 0
		t.conn.Send(ctx, "HeapProfiler.collectGarbage", nil)
	}
	return http.StatusOK, reply, err
}

// readBlob reads from the browser's own process, which is over twice as fast as taking a string from the page's.
func (t *tab) readBlob(ctx context.Context, objectID runtime.RemoteObjectID) ([]byte, error) {
	const chunkBytes = 1 << 20
	var blob io.ResolveBlobReply
	err := t.command(ctx, resolveBlob, io.NewResolveBlobArgs(objectID), &blob)
	if refusal, refused := errors.AsType[*devtools.CallError](err); refused && refusal.Code == noSuchMethod {
		return t.readText(ctx, objectID)
	} else if err != nil {
		return nil, err
	}
	handle := io.StreamHandle("blob:" + blob.UUID)
	content := make([]byte, 0, t.lastReplyBytes*9/8)
	for ended := false; !ended; {
		var chunk struct { // io.ReadReply would hold the Base64 as one more copy
			Data []byte `json:"data"`
			EOF  bool   `json:"eof"`
		}
		if err := t.command(ctx, "IO.read", io.NewReadArgs(handle).SetSize(chunkBytes), &chunk); err != nil {
			return nil, err
		}
		if content, ended = append(content, chunk.Data...), chunk.EOF; len(content) > maxReplyBytes {
			return nil, trySmallerPages(fmt.Errorf("a reply is over the limit of %d MB", maxReplyBytes>>20))
		}
	}
	t.lastReplyBytes = len(content)
	t.conn.Send(ctx, "IO.close", io.NewCloseArgs(handle))
	return content, nil
}

func (t *tab) readText(ctx context.Context, objectID runtime.RemoteObjectID) ([]byte, error) {
	var reply struct{ Result struct{ Value string } }
	err := t.command(ctx, "Runtime.callFunctionOn", runtime.NewCallFunctionOnArgs("function () { return this.text() }").SetObjectID(objectID).SetAwaitPromise(true), &reply)
	return []byte(reply.Result.Value), err
}

// routeOf returns the page's own route for a call, or its latest one under that name.
func (t *tab) routeOf(name string) route {
	if own, ok := t.routes[name]; ok {
		return own
	}
	borrowed := t.latest
	if address, err := url.Parse(borrowed.url); err == nil {
		borrowed.url = address.JoinPath("..", name).String()
	}
	return borrowed
}
