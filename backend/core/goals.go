package core

type longTermGoals struct{}

func (c *Core) wireGoals() {}
