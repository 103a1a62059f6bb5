package monitor

import (
	"cmp"
	"context"
	_ "embed"
	"strings"

	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

//go:embed show.js
var showScript string

// showArguments writes the arguments of a console call, with those that its first one has placeholders for put in.
func showArguments(ctx context.Context, conn *devtools.Conn, args []runtime.RemoteObject) string {
	shown := make([]string, len(args))
	for i, arg := range args {
		shown[i] = showValue(ctx, conn, arg)
	}
	if len(args) < 2 || args[0].Type != "string" {
		return strings.Join(shown, " ")
	}
	return fillPlaceholders(shown[0], shown[1:])
}

func fillPlaceholders(format string, values []string) string {
	var text strings.Builder
	for i := 0; i < len(format); i++ {
		isPlaceholder := format[i] == '%' && i+1 < len(format) && len(values) > 0 && strings.ContainsAny(format[i+1:i+2], "sdifoOc")
		if !isPlaceholder {
			text.WriteByte(format[i])
			continue
		}
		if i++; format[i] != 'c' { // that one takes a style
			text.WriteString(values[0])
		}
		values = values[1:]
	}
	return strings.Join(append([]string{text.String()}, values...), " ")
}

// showValue writes a value as it is now, which may not be how it was when it was logged.
func showValue(ctx context.Context, conn *devtools.Conn, value runtime.RemoteObject) string {
	if subtype := valueOf(value.Subtype); value.Type == "object" && value.ObjectID != nil && (subtype == "" || subtype == "array") {
		var reply runtime.CallFunctionOnReply
		err := conn.Call(ctx, "Runtime.callFunctionOn", runtime.NewCallFunctionOnArgs(showScript).SetObjectID(*value.ObjectID).SetSilent(true), &reply)
		if err == nil && reply.ExceptionDetails == nil {
			value = reply.Result
		}
	}
	var text string
	if value.Type == "string" && json.Unmarshal(value.Value, &text) == nil {
		return text
	}
	return cmp.Or(valueOf(value.Description), string(value.Value), value.Type)
}
