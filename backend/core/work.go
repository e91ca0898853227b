package core

type work struct{}

func (c *Core) wireWork() {}
