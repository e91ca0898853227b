package core

func (c *Core) wireSources() {}
