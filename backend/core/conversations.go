package core

import "github.com/cairn-app/cairn/backend/thread"

type conversations struct{}

func (c *Core) wireConversations() { c.Ops.Add(thread.Module()) }
