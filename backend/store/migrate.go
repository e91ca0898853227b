package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"

	"github.com/cairn-app/cairn/backend/fault"
)

//go:embed migrations/*.sql
var migrations embed.FS

// migrate keeps the schema's version in user_version too, so that the usual
// start, with nothing to do, costs one pragma.
func (db *DB) migrate(ctx context.Context, pool *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	latest, err := latestVersion(files)
	if err != nil {
		return err
	}
	var current int64
	if err := pool.QueryRowContext(ctx, "PRAGMA user_version").Scan(&current); err != nil {
		return err
	}
	switch {
	case current == latest:
		return nil
	case current > latest:
		return fault.New(fault.Conflict, "This workspace was saved by a newer Cairn (format {0}; this one reads up to {1}). Update Cairn to open it.", current, latest)
	case current > 0:
		name := fmt.Sprintf("format-%d-%s.db", current, now().Format("20060102-150405.000"))
		if err := copyTo(ctx, pool, filepath.Join(db.dir, BackupsDir, name)); err != nil {
			return err
		}
	}
	if _, err := pool.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, pool, files)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	_, err = pool.ExecContext(ctx, fmt.Sprintf("PRAGMA user_version = %d", latest))
	return err
}

func latestVersion(files fs.FS) (int64, error) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return 0, err
	}
	return goose.NumericComponent(entries[len(entries)-1].Name())
}

// CopyTo writes a consistent copy of the database to a new file. Writes go on meanwhile.
func (db *DB) CopyTo(ctx context.Context, path string) error {
	pool, err := sql.Open(driverName, db.address(nil))
	if err != nil {
		return err
	}
	defer pool.Close()
	return explain(copyTo(ctx, pool, path))
}

func copyTo(ctx context.Context, pool *sql.DB, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	_, err := pool.ExecContext(ctx, "VACUUM INTO ?", path)
	return err
}
