package store

import (
	"context"
	"errors"

	driver "github.com/glebarez/go-sqlite"
	"gorm.io/gorm"
	codes "modernc.org/sqlite/lib"

	"github.com/cairn-app/cairn/backend/fault"
)

// IsMissing reports whether a Take or First found no row.
func IsMissing(err error) bool { return errors.Is(err, gorm.ErrRecordNotFound) }

// explain turns the SQLite failures that a person can mend into faults.
func explain(err error) error {
	failure, ok := errors.AsType[*driver.Error](err)
	if !ok {
		return err
	}
	const primaryCode = 0xff
	switch failure.Code() & primaryCode {
	case codes.SQLITE_FULL, codes.SQLITE_IOERR:
		return fault.New(fault.Unavailable, "The change was not saved because the disk is full or failing. Free some space and try again.").Because(err)
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN:
		return fault.New(fault.Unavailable, "Cairn cannot write to its workspace. Check the folder's permissions and try again.").Because(err)
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return damaged(err)
	}
	return err
}

func damaged(cause error) error {
	return fault.New(fault.Unavailable, "The database is damaged and has been left as it is. Restore a copy from the workspace's backups folder.").Because(cause)
}

// Check reads the whole database and reports damage.
func (db *DB) Check(ctx context.Context) error {
	return db.Read(ctx, func(tx *Tx) error {
		var verdict string
		if err := tx.Raw("PRAGMA quick_check(1)").Row().Scan(&verdict); err != nil || verdict == "ok" {
			return err
		}
		return damaged(errors.New(verdict))
	})
}
