package mcp

import (
	"context"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const impatientAdvice = "\nYour client may end a call after a minute. For a long export, run `bp looker export` in a shell, " +
	"or ask the user to raise tool_timeout_sec for this server."

// adviseImpatientClients warns Codex's agent beforehand, since nothing can be said to a call that its client has ended.
func adviseImpatientClients(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if greeting, ok := result.(*sdk.InitializeResult); ok && err == nil {
			if params, _ := request.GetParams().(*sdk.InitializeParams); params != nil && params.ClientInfo != nil && strings.HasPrefix(params.ClientInfo.Name, "codex") {
				greeting.Instructions += impatientAdvice
			}
		}
		return result, err
	}
}
