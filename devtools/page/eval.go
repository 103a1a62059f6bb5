package page

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/internal/fault"
)

// Eval runs JavaScript in the page's own world, as the DevTools console does.
// A promise is awaited, a function is called, and the result is the outcome's Value.
type Eval struct{ Script string }

// toJSON runs on a result that is an object. What JSON would turn into {} gets a useful form.
const toJSON = `async function () {
	const value = await (typeof this === "function" ? this() : this);
	return JSON.stringify(value, (_, v) =>
		typeof v === "bigint" || v instanceof Error || v instanceof RegExp ? String(v)
		: v instanceof Map ? Object.fromEntries(v)
		: v instanceof Set || v instanceof NodeList || v instanceof HTMLCollection ? [...v]
		: v instanceof Node ? v.outerHTML ?? v.textContent ?? v.nodeName : v);
}`

func (a Eval) perform(r *run) error {
	source := strings.TrimSpace(a.Script)
	if source == "" {
		return fault.Usage.Errorf("the script is empty")
	}
	if err := r.vetPage(); err != nil {
		return err
	}
	r.endLastAction()
	r.begin(nil)
	value, err := r.evaluateInPage(source)
	if errors.Is(err, context.DeadlineExceeded) {
		r.stopScript()
	}
	if errors.Is(orGone(err), errGone) {
		return errors.New("the script ran, but the page left before it had a result")
	}
	if err == nil && r.options.Allow != nil && !r.loading() {
		// The page's own world cannot be named, so another page may have come between the check and the script.
		err = r.persist(r.vetPage)
	}
	if err == nil {
		r.locked(func() { r.outcome.Value = value })
	}
	return err
}

func (r *run) vetPage() error {
	if r.options.Allow == nil {
		return r.greeted()
	}
	_, err := r.top()
	return err
}

func (r *run) evaluateInPage(source string) (json.RawMessage, error) {
	if looksLikeObject(source) {
		source = "(" + source + "\n)"
	}
	var reply evaluation
	args := params{"expression": source, "replMode": true, "awaitPromise": true, "userGesture": true, "objectGroup": objectGroup}
	if err := r.link.Call(r.ctx, "Runtime.evaluate", args, &reply); err != nil {
		return nil, err
	}
	if failure := reply.Exception; failure != nil && failure.Stack == nil && failure.Exception.Description == "SyntaxError: Illegal return statement" {
		// It did not compile, so nothing has run. It is the body of a function.
		return r.evaluateInPage("async () => {" + source + "\n}")
	}
	if reply.Exception == nil && reply.Result.ObjectID != "" && reply.Result.Type != "symbol" {
		r.holdObjects(r.link)
		object := reply.Result.ObjectID
		reply = evaluation{}
		args = params{"objectId": object, "functionDeclaration": toJSON, "awaitPromise": true, "userGesture": true, "returnByValue": true}
		if err := r.link.Call(r.ctx, "Runtime.callFunctionOn", args, &reply); err != nil {
			return nil, err
		}
		var text string
		if reply.Exception == nil && json.Unmarshal(reply.Result.Value, &text) == nil {
			return json.RawMessage(text), nil
		}
	}
	switch result := reply.Result; {
	case reply.Exception != nil:
		thrown := reply.Exception.Exception
		message := withoutStack(cmp.Or(thrown.Description, string(thrown.Value), reply.Exception.Text))
		return nil, scriptError{message: message, unparsed: reply.Exception.Stack == nil && thrown.Description == message && strings.HasPrefix(message, "SyntaxError")}
	case result.Subtype == "null":
		return json.RawMessage("null"), nil
	case result.Unserializable != "", result.Type == "symbol":
		return json.Marshal(result.Description) // NaN, 1n and the like have no JSON
	default:
		return result.Value, nil
	}
}

// scriptError is what a caller's script threw.
type scriptError struct {
	message  string
	unparsed bool // it never ran
}

func (e scriptError) Error() string { return "the script threw " + quote(e.message) }

// looksLikeObject tells {a: 1} from a block.
func looksLikeObject(source string) bool {
	return source[0] == '{' && strings.HasSuffix(source, "}") &&
		regexp.MustCompile(`^\{\s*(\}$|\.\.\.|["'\[]|[\pL\pN_$]+\s*[:,}])`).MatchString(source)
}

// stopScript ends a script that has outrun its deadline, which would otherwise hold the tab for ever.
func (r *run) stopScript() {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), 2*time.Second)
	defer cancel()
	r.sent, r.awaiting = false, "the script's promise"
	idle := r.link.Send(ctx, "Runtime.evaluate", params{"expression": "0"})
	select {
	case <-idle.Done():
	case <-time.After(300 * time.Millisecond):
		if r.link.Call(ctx, "Runtime.terminateExecution", nil, nil) == nil {
			r.awaiting = "the script, which was stopped"
		} else {
			r.awaiting = ""
		}
	}
}
