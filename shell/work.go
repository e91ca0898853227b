package shell

import (
	"context"

	"github.com/cairn-app/cairn/backend/event"
	"github.com/cairn-app/cairn/backend/settings"
	"github.com/cairn-app/cairn/shell/tray"
)

// followWork keeps the tray true until ctx ends.
func (s *Shell) followWork(ctx context.Context) {
	events := s.core.DB.Bus.Subscribe(ctx)
	icon := tray.Start(tray.Actions{Show: s.show, QuickAdd: s.quickAdd, SetPaused: s.setPaused, Quit: s.quit})
	refresh := func() {
		icon.Set(tray.State{Language: s.language(), Paused: s.core.Settings().Get().Dispatcher.Paused})
	}
	refresh()
	for e := range events {
		switch e.Name {
		case settings.Updated.Name(), event.Resync.Name():
			refresh()
		}
	}
}

func (s *Shell) setPaused(paused bool) {
	report("pausing work", s.core.Settings().Update(func(to *settings.Settings) { to.Dispatcher.Paused = paused }))
}
