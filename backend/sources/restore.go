package sources

import (
	"context"

	"github.com/cairn-app/cairn/backend/actor"
	"github.com/cairn-app/cairn/backend/board"
	"github.com/cairn-app/cairn/backend/event"
	"github.com/cairn-app/cairn/backend/i18n"
	"github.com/cairn-app/cairn/backend/settings"
	"github.com/cairn-app/cairn/backend/sources/archive"
	"github.com/cairn-app/cairn/backend/sources/format"
	"github.com/cairn-app/cairn/backend/store"
)

// restore brings a workspace archive into an unused workspace. It counts cards.
func (s *Service) restore(ctx context.Context, file format.File, preview bool) (result ImportResult, err error) {
	ctx = actor.AsSystem(ctx, Entity)
	release, err := takeTurn(ctx, s.turn)
	if err != nil {
		return result, err
	}
	defer release()
	if list, err := s.Goals.List(ctx, false); err != nil {
		return result, err
	} else if len(list.Goals)+len(list.Achieved) > 0 {
		return result, archive.InUse()
	}
	unpacked, err := archive.Unpack(ctx, file.Data, file.Size, s.Dir)
	if err != nil {
		return result, err
	}
	defer unpacked.Close()
	if err := s.DB.Read(ctx, unpacked.CheckUnused); err != nil {
		return result, err
	}
	result = ImportResult{Source: file.Name, Format: ArchiveFormat}
	var runnable []board.Card
	err = unpacked.DB.Read(ctx, func(tx *store.Tx) (err error) {
		if runnable, err = board.Runnable(tx); err != nil {
			return err
		}
		return tx.Raw("SELECT count(*) FROM cards WHERE shelf = ''").Row().Scan(&result.Added)
	})
	if err != nil || preview {
		return result, err
	}
	if result.Notices, err = s.restoreSettings(unpacked, len(runnable) > 0); err != nil {
		return result, err
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		notices, err := unpacked.Restore(ctx, tx)
		result.Notices = append(result.Notices, notices...)
		tx.Emit(event.Resync.With(struct{}{}))
		return err
	})
	if err != nil {
		return result, err
	}
	s.reconfigure()
	return result, s.Restored(context.WithoutCancel(ctx))
}

// restoreSettings comes before the rows, so that no restored card starts by surprise.
func (s *Service) restoreSettings(unpacked *archive.Unpacked, hasWork bool) ([]i18n.Text, error) {
	notices, err := unpacked.PlaceSettings()
	if err != nil {
		return nil, err
	}
	if s.Settings.Reload(); !hasWork || s.Settings.Get().Dispatcher.Paused {
		return notices, nil
	}
	notices = append(notices, i18n.T("The archive holds cards that are ready to run, so the dispatcher is paused. Resume it when you have looked at them."))
	return notices, s.Settings.Update(func(all *settings.Settings) { all.Dispatcher.Paused = true })
}
