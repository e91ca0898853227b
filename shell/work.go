package shell

import (
	"context"

	"github.com/cairn-app/cairn/backend/desktop"
	"github.com/cairn-app/cairn/backend/dispatch"
	"github.com/cairn-app/cairn/backend/event"
	"github.com/cairn-app/cairn/backend/i18n"
	"github.com/cairn-app/cairn/backend/op"
	"github.com/cairn-app/cairn/backend/settings"
	"github.com/cairn-app/cairn/shell/awake"
	"github.com/cairn-app/cairn/shell/tray"
)

// followWork keeps the tray true, and the machine awake while a card runs, until ctx ends.
func (s *Shell) followWork(ctx context.Context) {
	events := s.core.DB.Bus.Subscribe(ctx)
	icon := tray.Start(tray.Actions{Show: s.show, QuickAdd: s.quickAdd, Quit: s.quit, SetPaused: func(paused bool) {
		_, err := op.Invoke[op.None](ctx, s.core, "dispatcher.pause", map[string]bool{"paused": paused})
		report("pausing work", err)
	}})
	var keeper awake.Keeper
	refresh := func() {
		state, err := s.workState(ctx)
		if err != nil {
			report("reading what is running", err)
			return
		}
		icon.Set(state)
		keeper.Set(ctx, len(state.Running) > 0, s.say(i18n.T("An agent is working on a card")))
	}
	refresh()
	for e := range events {
		switch e.Name {
		case dispatch.Updated.Name(), settings.Updated.Name(), event.Resync.Name():
			refresh()
		}
	}
}

func (s *Shell) workState(ctx context.Context) (tray.State, error) {
	status, err := op.Invoke[dispatch.DispatcherStatus](ctx, s.core, "dispatcher.status", op.None{})
	state := tray.State{Language: s.language(), Paused: status.Paused}
	for _, run := range status.Open {
		if run.State == dispatch.Running {
			state.Running = append(state.Running, tray.Run{Title: run.Title, Route: desktop.ThreadRoute(run.ThreadID)})
		}
	}
	return state, err
}
