package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// BackupTimeLayout starts a backup's file name, in UTC, so that names sort by age.
const BackupTimeLayout = "20060102-150405.000"

// BackupPath returns where a backup of the given kind, made now, belongs.
func (db *DB) BackupPath(kind string) string {
	return filepath.Join(db.dir, BackupsDir, time.Now().UTC().Format(BackupTimeLayout)+"-"+kind+".db")
}

// CopyTo writes a consistent copy of the database to a new file, whole or not at all. Writes go on meanwhile.
func (db *DB) CopyTo(ctx context.Context, path string) error {
	db.swapping.RLock()
	defer db.swapping.RUnlock()
	if db.IsDamaged() {
		return damaged(nil)
	}
	pool, err := sql.Open(driverName, db.address(nil))
	if err != nil {
		return err
	}
	defer pool.Close()
	return db.notice(copyTo(ctx, pool, path))
}

func copyTo(ctx context.Context, pool *sql.DB, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// SQLite fills an empty file but does not sync it, so the file is made and synced here.
	partial, err := os.OpenFile(filepath.Join(filepath.Dir(path), "partial"), os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = pool.ExecContext(ctx, "VACUUM INTO ?", partial.Name())
	if err := errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}
