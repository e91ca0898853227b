package core

import (
	"github.com/cairn-app/cairn/backend/budget"
	"github.com/cairn-app/cairn/backend/thread"
	"github.com/cairn-app/cairn/backend/tools"
)

type conversations struct {
	meter *budget.Meter
}

func (c *Core) wireConversations() {
	meter := budget.NewMeter(c.DB, func() int { return c.Settings().Get().Budget.DailyUnattendedTokens })
	c.conversations = conversations{meter: meter}
	c.onOpen(meter.Recover)
	c.Ops.Add(thread.Module(), meter.Module(), tools.ThreadGoal())
}
