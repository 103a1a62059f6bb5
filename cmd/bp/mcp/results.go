package mcp

import (
	"context"
	"os"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/internal/plaintext"
	"bp/launcher/process"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/policy"
	"bp/switchboard/verbs"
)

// clientOf returns the connection's way to the keepers, for work that launches nothing and touches no file.
func (conn *connection) clientOf(board *switchboard.Board) *verbs.Client {
	server, _ := process.Identify(os.Getpid())
	return &verbs.Client{
		// browser_status tells of settings that need a restart, so every call need not.
		Board: board.Quiet(), Session: conn.session, Timeout: conn.Timeout, Confined: conn.Profile != "",
		Agent: &verbs.Agent{Server: server, Endpoints: policy.Endpoints(board.Config)}, Policy: &conn.addresses,
	}
}

func (c *call) client() *verbs.Client {
	client := c.clientOf(c.board)
	client.Path = c.allowedPath
	client.Profile = func(_ context.Context, mayAdd bool) (*config.Profile, error) {
		if !mayAdd {
			return c.chosen()
		}
		profile, err := c.chosenOrFirst()
		if err == nil { // the config may have gained its first profile
			client.Board, client.Agent.Endpoints = c.board.Quiet(), policy.Endpoints(c.board.Config)
		}
		return profile, err
	}
	client.Start = func(ctx context.Context, profile *config.Profile) (*switchboard.Browser, error) {
		return c.announceLaunch(c.board.Quiet().Start(ctx, profile, switchboard.AsConfigured))
	}
	return client
}

// noteReached remembers where the connection has a session to end.
func (c *call) noteReached(client *verbs.Client) {
	if profile := client.Reached(); profile != nil {
		c.locked(func() { c.reached[profile.Name] = reachedProfile{c.board, profile} })
	}
}

// showResult adds all that a command has to say to the reply.
func (c *call) showResult(result *verbs.Result) {
	for _, line := range slices.Concat(result.Notices, result.Report) {
		c.remark(line.Spell(c.speller))
	}
	if result.Error == nil {
		c.remark(strings.TrimSuffix(result.Text, "\n"))
	}
	if result.Table != nil {
		var rows []string
		for _, row := range result.Table.Rows {
			rows = append(rows, plaintext.Line(strings.TrimSpace(strings.Join(row, "  "))))
		}
		c.show(strings.Join(rows, "\n"))
	}
	if result.Changes != nil {
		c.show(result.Changes.Spell(c.speller))
	}
	if result.File != nil && result.Media != "" {
		c.images = append(c.images, &sdk.ImageContent{Data: result.File, MIMEType: result.Media})
	}
}
