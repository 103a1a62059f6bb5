package mcp

import (
	"errors"

	"bp/devtools/page"
	"bp/switchboard"
)

func actingTools() []tool {
	return []tool{
		define("click", destroys, "Click an element, named by ref (e12) or by a CSS selector with one match. An action waits for a page load, and replies with what has changed so far; use wait_for for what comes later. "+
			"A confirm or prompt that an action raises is dismissed, unless accept is true.", click),
		define("type_text", destroys, `Set a control's whole value: a field, editor, date, select (option label) or checkbox ("true", "false"). Never a password.`, typeText),
		define("press_key", destroys, "Press a key, such as Enter, Escape or Control+a, where the focus is or in an element.", pressKey),
		define("mouse", destroys, "Hover over an element, drag it to another, or scroll: to an element, or in a direction (in the element's pane, if one is given).", mouse),
		define("dialog", destroys, "Dismiss or accept a dialog that opened between calls and blocks the tab.", dialog),
	}
}

// actOn performs an action that build makes for a target.
func (c *call) actOn(find func() (string, error), dialog dialogArgs, build func(target string) page.Action) error {
	target, err := find()
	if err != nil {
		return err
	}
	c.limit(deadline{}, false)
	return c.act(switchboard.Acting, build(target), dialog)
}

type clickArgs struct {
	targetArgs
	Double bool `json:"double,omitempty"`
	Right  bool `json:"right,omitempty"`
	dialogArgs
}

func click(c *call, args clickArgs) error {
	if args.Double && args.Right {
		return errors.New("a click is double or right, not both")
	}
	return c.actOn(args.required, args.dialogArgs, func(target string) page.Action {
		return page.Click{Target: target, Double: args.Double, Right: args.Right}
	})
}

type typeArgs struct {
	targetArgs
	Text   string `json:"text"`
	Submit bool   `json:"submit,omitempty" jsonschema:"then press Enter"`
	Keys   bool   `json:"keys,omitempty" jsonschema:"type key by key"`
	Accept bool   `json:"accept,omitempty"`
}

func typeText(c *call, args typeArgs) error {
	return c.actOn(args.required, dialogArgs{Accept: args.Accept}, func(target string) page.Action {
		return page.Fill{Target: target, Value: args.Text, Submit: args.Submit, Keys: args.Keys}
	})
}

type pressArgs struct {
	Key string `json:"key"`
	targetArgs
	Accept bool `json:"accept,omitempty"`
}

func pressKey(c *call, args pressArgs) error {
	return c.actOn(args.optional, dialogArgs{Accept: args.Accept}, func(target string) page.Action {
		return page.Press{Key: args.Key, Target: target}
	})
}

type mouseArgs struct {
	Action string `json:"action" enum:"hover drag scroll"`
	targetArgs
	To        string `json:"to,omitempty" jsonschema:"ref or selector"`
	Direction string `json:"direction,omitempty" enum:"up down left right top bottom"`
	Accept    bool   `json:"accept,omitempty"`
}

func mouse(c *call, args mouseArgs) error {
	find := args.required
	switch {
	case (args.Action == "drag") != (args.To != ""):
		return errors.New("drag needs to, and no other action takes it")
	case args.Direction != "" && args.Action != "scroll":
		return errors.New("only scroll takes a direction")
	case args.Direction != "":
		find = args.optional
	}
	return c.actOn(find, dialogArgs{Accept: args.Accept}, func(target string) page.Action {
		return map[string]page.Action{
			"hover":  page.Hover{Target: target},
			"drag":   page.Drag{From: target, To: args.To},
			"scroll": page.Scroll{Direction: args.Direction, Target: target},
		}[args.Action]
	})
}

func dialog(c *call, args dialogArgs) error {
	c.limit(deadline{}, false)
	tab, err := c.page(switchboard.Reading)
	if err != nil {
		return err
	}
	outcome, err := tab.Dismiss(c.ctx, args.answer())
	if err = c.report(tab, outcome, err); err == nil {
		c.showChanges(tab, outcome)
	}
	return err
}
