package core

import (
	"context"
	"errors"

	"github.com/cairn-app/cairn/backend/backup"
	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/settings"
	"github.com/cairn-app/cairn/backend/store"
	"github.com/cairn-app/cairn/backend/thread"
)

func (c *Core) wireBackups() {
	service := &backup.Service{DB: c.DB, Dir: c.Dir, WhileStopped: c.whileStopped}
	c.Ops.Add(service.Module())
	c.conversations.scheduler.Add(service.Job())
}

// whileStopped pauses unattended work after the swap, since cards that have run since the backup would run again.
func (c *Core) whileStopped(ctx context.Context, swap func() error) error {
	if running, _ := store.Fetch(ctx, c.DB, thread.Running); len(running) > 0 && !c.DB.IsDamaged() {
		return fault.New(fault.Conflict, "An agent is working. Stop it, then restore.")
	}
	if c.stopBackground() {
		defer c.Start(context.Background())
	}
	if err := swap(); err != nil {
		return err
	}
	pause := c.Settings().Update(func(s *settings.Settings) { s.Dispatcher.Paused = true })
	return errors.Join(pause, c.recover(context.WithoutCancel(ctx)))
}
