package core

type models struct{}

func (c *Core) wireModels() {}
