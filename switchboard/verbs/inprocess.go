package verbs

import (
	"context"
	"sync"

	"bp/switchboard/config"
)

// hosts holds this process's host for each browser.
var hosts sync.Map

// send runs a request in this process.
func (c *Client) send(ctx context.Context, profile *config.Profile, request Request, answer *Answer) error {
	browser, err := c.Board.Connect(ctx, profile)
	if err != nil {
		return err
	}
	key := [2]string{profile.Name, browser.Info.BrowserID}
	host, ok := hosts.Load(key)
	if !ok {
		host, _ = hosts.LoadOrStore(key, NewHost(c.Board.Quiet(), browser, nil))
	}
	*answer, err = host.(*Host).Handle(ctx, request)
	return err
}
