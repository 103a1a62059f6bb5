package savedstate

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

// pieceSize keeps each message far below the 100 MB at which a browser hangs up.
const pieceSize = 4 << 20

// takePiece is a script that returns the next piece of the result, after a "+" if more follow and a "." if not.
// It never splits a surrogate pair.
const takePiece = `(() => {
  const size = %[1]d + (bpText.codePointAt(%[1]d - 1) > 0xffff), piece = bpText.slice(0, size);
  bpText = bpText.slice(size);
  return (bpText ? "+" : ".") + piece;
})()`

// callScript calls a method of an embedded script. Arguments and result travel as JSON text,
// which keeps half surrogate pairs whole, and in pieces if they are large.
func callScript(ctx context.Context, page *devtools.Conn, script string, result any, method string, args ...any) error {
	encoded, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return err
	}
	assign := "globalThis.bpText = "
	for ; len(encoded) > pieceSize; assign = "bpText += " {
		end := pieceSize
		for !utf8.RuneStart(encoded[end]) {
			end--
		}
		if _, err := evaluate(ctx, page, assign+quote(encoded[:end])+`; ""`); err != nil {
			return err
		}
		encoded = encoded[end:]
	}
	next := fmt.Sprintf(takePiece, pieceSize)
	call := fmt.Sprintf("%s%s; Promise.resolve(%s.%s(...JSON.parse(bpText))).then((result) => (bpText = JSON.stringify(result), %s))",
		assign, quote(encoded), strings.TrimRight(script, ";\r\n"), method, next)
	var text []byte
	for ; ; call = next {
		piece, err := evaluate(ctx, page, call)
		if err != nil {
			return err
		}
		piece, hasMore := strings.CutPrefix(piece, "+")
		if !hasMore {
			text = append(text, strings.TrimPrefix(piece, ".")...)
			break
		}
		text = append(text, piece...)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(text, result)
}

func quote(text []byte) string {
	quoted, _ := json.Marshal(string(text)) // a string always encodes
	return string(quoted)
}

func evaluate(ctx context.Context, page *devtools.Conn, expression string) (text string, err error) {
	var reply runtime.EvaluateReply
	if err := page.Call(ctx, "Runtime.evaluate", runtime.NewEvaluateArgs(expression).SetAwaitPromise(true), &reply); err != nil {
		return "", err
	}
	if reply.ExceptionDetails != nil {
		message := reply.ExceptionDetails.Text
		if reply.Result.Description != nil {
			message, _, _ = strings.Cut(*reply.Result.Description, "\n")
		}
		return "", errors.New(strings.TrimPrefix(message, "Error: "))
	}
	err = json.Unmarshal(reply.Result.Value, &text)
	return text, err
}
