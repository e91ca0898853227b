package core

import (
	"context"

	"github.com/cairn-app/cairn/backend/agenda"
	"github.com/cairn-app/cairn/backend/board"
	"github.com/cairn-app/cairn/backend/quickadd"
	"github.com/cairn-app/cairn/backend/store"
	"github.com/cairn-app/cairn/backend/thread"
	"github.com/cairn-app/cairn/backend/tools"
)

func (c *Core) wireBoards() {
	check := func(ctx context.Context, card board.Card, command string) (int, string, error) {
		return c.check(ctx, card, command)
	}
	destructive := func() bool { return c.Settings().Get().Agent.DestructiveTools }
	c.Ops.Add(board.Module(c.DB, check), tools.Todos(c.DB, check, destructive), quickadd.Module())
	store.React(c.DB, thread.Updated, board.FollowThread)
	c.inBackground("reminders", func(ctx context.Context) error { return agenda.Remind(ctx, c.DB) })
}

// boardPrompt returns what a turn is told of its board: nothing while that is empty.
func (c *Core) boardPrompt(ctx context.Context, boardID string) (string, error) {
	view, err := store.Fetch(ctx, c.DB, func(tx *store.Tx) (board.BoardView, error) { return board.View(tx, boardID) })
	if len(view.Cards) == 0 {
		return "", err
	}
	return view.Markdown, err
}
