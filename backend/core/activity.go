package core

import (
	"github.com/cairn-app/cairn/backend/activity"
	"github.com/cairn-app/cairn/backend/board"
)

func (c *Core) wireActivity() {
	c.undo.Register(board.Entity, activity.RevertCard)
	c.undo.Register("board", activity.RevertBoard)
	c.undo.Register("thread", activity.RevertThread)
	c.undo.Register("thread_goal", activity.RevertThreadGoal)
	c.undo.Register("goal", activity.RevertGoal(c.goals.service))
	c.Ops.Add(c.undo.Module())
}
