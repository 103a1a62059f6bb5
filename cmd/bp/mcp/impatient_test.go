package mcp_test

import (
	"bufio"
	"fmt"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
)

func TestOnlyCodexIsWarnedOfItsTimeLimit(t *testing.T) {
	for client, warned := range map[string]bool{"codex-mcp-client": true, "claude-code": false} {
		server := bptest.New(t, "").Command("mcp")
		in, _ := server.StdinPipe()
		out, _ := server.StdoutPipe()
		bptest.Check(t, server.Start())
		fmt.Fprintf(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":%q,"version":"1"}}}`+"\n", client)
		greeting, err := bufio.NewReader(out).ReadString('\n')
		if err != nil || strings.Contains(greeting, "tool_timeout_sec") != warned {
			t.Errorf("%s got %s (%v)", client, greeting, err)
		}
		bptest.Check(t, in.Close())
		bptest.Check(t, server.Wait())
	}
}
