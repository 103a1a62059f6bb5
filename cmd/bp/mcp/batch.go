package mcp

func batchTools() []tool {
	return []tool{
		define("batch", destroys, `Run bp commands in one call, until one fails: ["fill e1 'a b'", "click e3", "wait --text Done"].`, batch),
	}
}

type batchArgs struct {
	Commands []string `json:"commands"`
}

func batch(c *call, args batchArgs) error {
	c.speller = spellInBatch
	client := c.client()
	steps, err := client.Batch(c.ctx, args.Commands)
	c.noteReached(client)
	for _, step := range steps {
		c.showResult(&step.Result)
	}
	if err == nil {
		c.sayf("all %d steps are done", len(steps))
	}
	return err
}
