package page

import (
	"embed"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"sync"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

//go:embed script/*.js
var scriptFiles embed.FS

// script is a function that installs the code that runs in the page. Its files are in the order that their constants need.
var script = sync.OnceValue(func() string {
	var source strings.Builder
	source.WriteString("()=>{'use strict';\n")
	for name := range strings.FieldsSeq(readingScripts + " " + actionScripts + " api") {
		file, _ := scriptFiles.ReadFile("script/" + name + ".js")
		writeCode(&source, string(file))
	}
	return source.String() + "}"
})

// writeCode leaves out indentation and the comments that start a line. Each new page is sent the script, and that time goes by its size.
func writeCode(to *strings.Builder, file string) {
	inComment := false
	for line := range strings.Lines(file) {
		line = strings.TrimLeft(line, " ")
		if inComment || strings.HasPrefix(line, "/*") {
			var ended bool
			_, line, ended = strings.Cut(line, "*/")
			inComment = !ended
		}
		if line != "\n" && !strings.HasPrefix(line, "//") {
			to.WriteString(line)
		}
	}
}

// worldName changes with the script, so that no release meets the state of another.
var worldName = sync.OnceValue(func() string {
	return "bp-" + strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(script()))), 36)
})

// readingScripts are the files that read the page.
const readingScripts = "dom secrets internals roles generated names editors text tables refs facts rows sightings ownchanges clipping items snapshot lines expose picture unseen"

// actionScripts are the files that act on the page.
const actionScripts = "aim popups validation guard formats steps fields fill choices boxes slider code replaced tags dropdown choose given typing upload download scroll actions"

// An element's id cannot shadow a symbol, as it could a global's name.
const scriptAPI = `self[Symbol.for("bp")]`

// remote is a JavaScript value as CDP hands it over.
type remote struct {
	Type           string          `json:"type"`
	Subtype        string          `json:"subtype"`
	Value          json.RawMessage `json:"value"`
	Unserializable string          `json:"unserializableValue"`
	Description    string          `json:"description"`
	ObjectID       string          `json:"objectId"`
}

type evaluation struct {
	Result    remote `json:"result"`
	Exception *struct {
		Text      string          `json:"text"`
		Exception remote          `json:"exception"`
		Stack     json.RawMessage `json:"stackTrace"`
	} `json:"exceptionDetails"`
}

// orGone recognises the browser's ways of saying that a document went away.
func orGone(err error) error {
	refusal, refused := errors.AsType[*devtools.CallError](err)
	if errors.Is(err, errGone) || errors.Is(err, devtools.ErrNoTarget) {
		return passing{errGone}
	}
	if refused {
		for _, sign := range []string{"context", "navigated or closed", "No frame", "Promise was collected", "Could not find object", "Node with given id", "No node with given id"} {
			if strings.Contains(refusal.Message, sign) {
				return passing{errGone}
			}
		}
	}
	return err
}

func (f *frame) evaluate(expression string) *devtools.Pending {
	return f.link.Send(f.ctx, "Runtime.evaluate", params{"expression": expression, "contextId": f.context, "returnByValue": true, "awaitPromise": true})
}

func callText(function string, args []any) string {
	list, _ := json.Marshal(args)
	if args == nil {
		list = []byte("[]")
	}
	return scriptAPI + "?." + function + "(" + string(list[1:len(list)-1]) + ")"
}

// send calls a function of the script, which an earlier call has shown to be installed.
func (f *frame) send(function string, args ...any) *devtools.Pending {
	return f.evaluate(callText(function, args))
}

var errNotInstalled = errors.New("the script is not installed")

// call runs a function of the script, and installs the script first if this document lacks it.
func (f *frame) call(result any, function string, args ...any) error {
	err := f.decode(f.send(function, args...), result)
	if errors.Is(err, errNotInstalled) && !f.installed {
		f.install()
		err = f.decode(f.send(function, args...), result)
	}
	f.installed = true
	f.noteWorld(err)
	return err
}

// install does not use Runtime.evaluate, for which V8 would compile the script again on each page of a site.
func (f *frame) install() {
	f.link.Send(f.ctx, "Runtime.callFunctionOn", params{"functionDeclaration": script(), "executionContextId": f.context})
}

func (f *frame) decode(call *devtools.Pending, result any) error {
	value, err := f.wait(call)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(value.Value, result)
}

func (f *frame) wait(call *devtools.Pending) (remote, error) {
	var reply evaluation
	err := call.Wait(&reply)
	switch {
	case errors.Is(err, devtools.ErrConnLost) && !f.run.link.ended() && f.link != f.run.link:
		return remote{}, passing{errGone}
	case err != nil:
		return remote{}, orGone(err)
	case reply.Exception != nil:
		return remote{}, fmt.Errorf("bp's script failed in this page: %s", quote(withoutStack(reply.Exception.Exception.Description)))
	case reply.Result.Type == "undefined" && f.installed:
		return remote{}, passing{errGone}
	case reply.Result.Type == "undefined":
		return remote{}, errNotInstalled
	}
	return reply.Result, nil
}

func withoutStack(description string) string {
	message, _, _ := strings.Cut(description, "\n    at ")
	return message
}

// objectGroup holds every object that bp takes a handle on, so that one call releases them.
const objectGroup = "bp"

// object calls a function of the script and returns a handle on its result, or "" for null.
func (f *frame) object(function string, args ...any) (string, error) {
	f.holdObjects(f.link)
	value, err := f.wait(f.link.Send(f.ctx, "Runtime.evaluate",
		params{"expression": callText(function, args), "contextId": f.context, "objectGroup": objectGroup}))
	return value.ObjectID, err
}
