package core

import (
	"context"

	"github.com/cairn-app/cairn/backend/board"
	"github.com/cairn-app/cairn/backend/store"
	"github.com/cairn-app/cairn/backend/thread"
	"github.com/cairn-app/cairn/backend/tools"
)

func (c *Core) wireBoards() {
	check := func(ctx context.Context, card board.Card, command string) (int, string, error) {
		return c.check(ctx, card, command)
	}
	destructive := func() bool { return c.Settings().Get().Agent.DestructiveTools }
	c.Ops.Add(board.Module(c.DB, check), tools.Todos(c.DB, check, destructive))
	store.React(c.DB, thread.Updated, board.FollowThread)
}
