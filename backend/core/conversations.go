package core

type conversations struct{}

func (c *Core) wireConversations() {}
