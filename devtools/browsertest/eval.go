package browsertest

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/mafredri/cdp/protocol/runtime"

	"bp/devtools"
)

// Eval runs a script in a tab's own world, awaits it and returns its value.
// It shares no code with bp's page commands, so it can judge them.
func Eval[T any](t testing.TB, browser *devtools.Endpoint, tabID, script string) T {
	t.Helper()
	value, err := evaluate[T](t.Context(), browser, tabID, script)
	if err != nil {
		t.Fatalf("evaluating %s: %v", script, err)
	}
	return value
}

func evaluate[T any](ctx context.Context, browser *devtools.Endpoint, tabID, script string) (value T, err error) {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	tab, err := browser.DialTarget(ctx, tabID)
	if err != nil {
		return value, err
	}
	defer tab.Close()
	var reply runtime.EvaluateReply
	if err := tab.Call(ctx, "Runtime.evaluate", runtime.NewEvaluateArgs(script).SetAwaitPromise(true).SetReturnByValue(true), &reply); err != nil {
		return value, err
	}
	if reply.ExceptionDetails != nil {
		return value, reply.ExceptionDetails
	}
	if len(reply.Result.Value) == 0 {
		return value, nil
	}
	return value, json.Unmarshal(reply.Result.Value, &value)
}
