package mcp

import (
	"context"
	"errors"
	"time"

	"bp/switchboard"
	"bp/switchboard/liveview"
	"bp/switchboard/signin"
)

// askWait keeps a call well under the minute after which some clients end it.
const askWait = 40 * time.Second

type askArgs struct {
	Message string `json:"message,omitempty"`
	View    bool   `json:"view,omitempty"`
}

func askTool() tool {
	return define("ask", adds, "Hand the current tab to the user with a message, as for a captcha. Call again without message to wait for them.", ask)
}

// ask returns at once when it begins, since the agent may have a link to pass on.
func ask(c *call, args askArgs) error {
	var request *signin.Request
	c.locked(func() { request = c.requests[c.name] })
	switch {
	case request == nil && args.Message == "":
		return errors.New("the user has not been asked anything; give a message")
	case request != nil && (args.Message == "" || args.Message == request.Message): // a model may repeat its arguments
		return c.awaitAnswer(request)
	case request != nil:
		c.sayf("The earlier request is withdrawn.")
		_ = c.endRequest(request)
	}
	return c.beginRequest(args)
}

func (c *call) beginRequest(args askArgs) error {
	c.limit(false)
	browser, err := c.connect()
	if err != nil {
		return err
	}
	request, err := signin.Ask(c.ctx, c.board, browser, signin.AskOptions{Message: args.Message, Session: c.session, View: args.View})
	if err != nil {
		return err
	}
	c.locked(func() { c.requests[c.name] = request })
	if request.View == nil {
		c.sayf("Tell the user that the browser's window shows the request.")
	} else {
		c.addresses.Forget(request.View.Port())
		c.giveLink(request.View)
	}
	c.sayf("Then call ask without message, to wait until they press Done.")
	return nil
}

func (c *call) awaitAnswer(request *signin.Request) error {
	c.progress.report("Waiting for the user", 0)
	select {
	case <-request.Done():
	case <-c.ctx.Done():
		return c.ctx.Err()
	case <-time.After(askWait):
		c.sayf("The user is not done yet. Call ask without message to wait again.")
		return nil
	}
	if err := c.endRequest(request); err != nil {
		return err
	}
	c.sayf("The user is done. The page may have changed, so take a snapshot.")
	return nil
}

func (c *call) endRequest(request *signin.Request) error {
	c.locked(func() { delete(c.requests, c.name) })
	done, err := finishRequest(c.ctx, request)
	if err == nil && !done {
		return errors.New("that request was withdrawn before the user was done")
	}
	return err
}

func finishRequest(ctx context.Context, request *signin.Request) (done bool, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), switchboard.FinishTimeout)
	defer cancel()
	return request.Finish(ctx)
}

func (c *call) giveLink(view *liveview.Server) {
	c.sayf("Give the user this link, to open in their own browser: %s", view.URL())
	if command := c.Tunnel(view.Port()); command != "" {
		c.sayf("They are on SSH, so first they run this on their own computer: %s", command)
	}
}
