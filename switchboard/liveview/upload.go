package liveview

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strconv"
	"time"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

// MaxUploadBytes is the most that a person can attach at one time.
const MaxUploadBytes = 50 << 20

const (
	maxUploadFiles = 100
	// maxUploadRequest adds room for each file's name and headers.
	maxUploadRequest = MaxUploadBytes + maxUploadFiles<<10
	uploadChunkBytes = 1 << 20
	uploadTimeout    = 30 * time.Minute
)

var errUploadTooLarge = fmt.Errorf("the live view attaches at most %d files and %d MB at a time", maxUploadFiles, MaxUploadBytes>>20)

// fileRequest is a page's file input, while the person chooses files for it.
type fileRequest struct {
	Multiple bool   `json:"multiple"`
	Accept   string `json:"accept"`
	MaxBytes int    `json:"maxBytes"`
	// Unsupported is true if the page wants a folder, or a handle on a file. Only bytes can be passed on.
	Unsupported bool `json:"unsupported"`

	conn  *devtools.Conn
	input runtime.RemoteObjectID
}

func (t *tab) askForFiles(conn *devtools.Conn, event devtools.Event) {
	var opened page.FileChooserOpenedReply
	if event.Decode(&opened) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(t.view.ctx, answerTimeout)
	defer cancel()
	request := &fileRequest{Multiple: opened.Mode == "selectMultiple", MaxBytes: MaxUploadBytes, conn: conn}
	if opened.BackendNodeID == nil || request.resolve(ctx, opened) != nil {
		request.Unsupported = true
	}
	t.askIfPersons(&prompt{Kind: "file", Files: request, settle: func(ctx context.Context, _ answer) {
		if request.input != "" {
			_ = request.call(ctx, nil, "cancelFiles")
		}
	}})
}

func (f *fileRequest) resolve(ctx context.Context, opened page.FileChooserOpenedReply) error {
	var isolated page.CreateIsolatedWorldReply
	if err := f.conn.Call(ctx, "Page.createIsolatedWorld", page.NewCreateIsolatedWorldArgs(opened.FrameID).SetWorldName(world), &isolated); err != nil {
		return err
	}
	var node dom.ResolveNodeReply
	if err := f.conn.Call(ctx, "DOM.resolveNode", dom.NewResolveNodeArgs().SetBackendNodeID(*opened.BackendNodeID).SetExecutionContextID(isolated.ExecutionContextID), &node); err != nil {
		return err
	}
	if node.Object.ObjectID != nil {
		f.input = *node.Object.ObjectID
	}
	return f.call(ctx, f, "describeFileInput")
}

// call runs a function of the script on the input.
func (f *fileRequest) call(ctx context.Context, result any, function string, args ...any) error {
	encoded, _ := json.Marshal(append([]any{}, args...)) // plain data always encodes
	call := runtime.NewCallFunctionOnArgs("function (args) { return bpView." + function + "(this, ...args) }").
		SetObjectID(f.input).SetArguments([]runtime.CallArgument{{Value: encoded}}).SetReturnByValue(true)
	return scriptResult(f.conn.Send(ctx, "Runtime.callFunctionOn", call), result)
}

// serveUpload streams files from the person's computer into the input that asked for them.
// They never touch this machine's disk, and so reach a remote browser too.
func (b *browserView) serveUpload(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength > maxUploadRequest {
		http.Error(w, errUploadTooLarge.Error(), http.StatusRequestEntityTooLarge)
		return
	}
	id, _ := strconv.Atoi(r.URL.Query().Get("prompt"))
	t, request := b.findFileRequest(id)
	if request == nil {
		http.Error(w, "the page no longer asks for a file", http.StatusConflict)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), uploadTimeout)
	defer cancel()
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadTimeout))
	r.Body = http.MaxBytesReader(w, r.Body, maxUploadRequest)
	parts, err := r.MultipartReader()
	if err == nil {
		err = request.receive(ctx, parts)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge || errors.Is(err, errUploadTooLarge) {
		http.Error(w, errUploadTooLarge.Error(), http.StatusRequestEntityTooLarge)
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	} else {
		t.takePrompt(id)
	}
}

func (b *browserView) findFileRequest(promptID int) (*tab, *fileRequest) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.attached {
		for _, p := range t.prompts {
			if p.ID == promptID && p.Files != nil && !p.Files.Unsupported {
				return t, p.Files
			}
		}
	}
	return nil, nil
}

func (f *fileRequest) receive(ctx context.Context, parts *multipart.Reader) error {
	if err := f.call(ctx, nil, "beginFiles"); err != nil {
		return err
	}
	chunk, total := make([]byte, uploadChunkBytes), 0
	for count := 0; ; count++ {
		part, err := parts.NextPart()
		switch {
		case errors.Is(err, io.EOF) && count > 0 && errors.Unwrap(err) == nil: // a wrapped EOF is a request that was cut short
			return f.call(ctx, nil, "giveFiles")
		case err != nil:
			return fmt.Errorf("the upload is incomplete: %w", err)
		case count == maxUploadFiles:
			return errUploadTooLarge
		case count == 1 && !f.Multiple:
			return errors.New("the page takes one file")
		}
		if err := f.call(ctx, nil, "beginFile", part.FileName(), part.Header.Get("Content-Type")); err != nil {
			return err
		}
		for length := len(chunk); length == len(chunk); {
			length, _ = io.ReadFull(part, chunk) // NextPart meets a lasting error again
			if total += length; total > MaxUploadBytes {
				return errUploadTooLarge
			}
			if err := f.call(ctx, nil, "appendToFile", chunk[:length]); err != nil {
				return err
			}
		}
	}
}
