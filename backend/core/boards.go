package core

func (c *Core) wireBoards() {}
