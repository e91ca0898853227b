package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/cairn-app/cairn/backend/event"
	"github.com/cairn-app/cairn/backend/fault"
)

// ErrDamaged is the cause of every refusal to use a damaged database.
var ErrDamaged = errors.New("the database is damaged")

// Damaged announces that damage has been noticed. No write is accepted from then on.
var Damaged = event.NewTopic[struct{}]("workspace/damaged")

func damaged(cause error) error {
	return fault.New(fault.Unavailable, "The database is damaged or missing, so Cairn leaves it as it is. Restore a backup in Settings → Data, or with cairn backup restore.").
		Because(errors.Join(ErrDamaged, cause))
}

// IsDamaged reports whether damage has been noticed.
func (db *DB) IsDamaged() bool { return db.damaged.Load() }

// notice explains err, and remembers if it means damage.
func (db *DB) notice(err error) error {
	if err = explain(err); errors.Is(err, ErrDamaged) && !db.damaged.Swap(true) {
		db.Bus.Publish(Damaged.With(struct{}{}))
	}
	return err
}

// Check reads the whole database and reports damage.
func (db *DB) Check(ctx context.Context) error { return db.Read(ctx, checkPages) }

func checkPages(tx *Tx) error {
	var verdict string
	if err := tx.Raw("PRAGMA quick_check(1)").Row().Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return damaged(errors.New(verdict))
}

// checkNotLost keeps an emptied or deleted file from passing for a new workspace, whose backups would then age out.
func (db *DB) checkNotLost() error {
	if info, err := os.Stat(filepath.Join(db.dir, FileName)); err == nil && info.Size() > 0 {
		return nil
	}
	if kept, _ := fs.Glob(os.DirFS(db.dir), BackupsDir+"/*.db"); len(kept) > 0 {
		return damaged(fs.ErrNotExist)
	}
	return nil
}

// Replace puts a copy of the database file at from in this one's place, and moves this
// one, whatever its state, to aside. The copy is checked and migrated first, so a bad
// backup changes nothing. The caller must have stopped all background work.
func (db *DB) Replace(ctx context.Context, from, aside string) error {
	scratch, err := os.MkdirTemp(db.dir, "restoring-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := prepare(ctx, from, scratch); errors.Is(err, ErrDamaged) {
		return fault.New(fault.Invalid, "The backup {0} is damaged too. Choose an older one.", filepath.Base(from))
	} else if err != nil {
		return err
	}

	db.writing <- struct{}{}
	defer func() { <-db.writing }()
	db.swapping.Lock()
	defer db.swapping.Unlock()
	_ = db.Close() // A damaged one may not close cleanly.
	current := filepath.Join(db.dir, FileName)
	err = moveDatabase(current, aside)
	if err == nil {
		err = moveDatabase(filepath.Join(scratch, FileName), current)
	}
	db.damaged.Store(false)
	return errors.Join(err, db.open(context.WithoutCancel(ctx)))
}

func prepare(ctx context.Context, from, scratch string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() == 0 {
		return damaged(err)
	}
	if err := atomic.WriteFile(filepath.Join(scratch, FileName), file); err != nil {
		return err
	}
	copied, err := Open(ctx, scratch)
	if err != nil {
		return err
	}
	return errors.Join(copied.Check(ctx), copied.Close())
}

// moveDatabase takes the log along, which may hold commits that the main file lacks.
func moveDatabase(from, to string) error {
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(from+suffix, to+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
