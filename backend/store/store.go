// Package store owns the SQLite file: its schema, its transactions and the
// history of changes. There is one writer, a commit is synced to disk before it
// is acknowledged, and events go out only after it.
package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/glebarez/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/cairn-app/cairn/backend/event"
)

// Names within a workspace folder.
const (
	FileName   = "cairn.db"
	BackupsDir = "backups"
)

const (
	driverName      = sqlite.DriverName
	readConnections = 4
)

// DB is an open workspace database.
type DB struct {
	Bus *event.Bus

	dir            string
	writer, reader *gorm.DB
	pools          []*sql.DB
	writing        chan struct{} // Held across commit and publish, so events keep commit order.
	swapping       sync.RWMutex  // Replace holds it against readers.
	damaged        atomic.Bool
	guards         []func(*Tx) error
	reactions      map[string][]func(*Tx, event.Event) error
}

// Open opens or creates the database in dir and brings its schema up to date. A damaged
// one opens too, so that a backup can be restored, but refuses to be used.
func Open(ctx context.Context, dir string) (*DB, error) {
	db := &DB{
		Bus:       &event.Bus{},
		dir:       dir,
		writing:   make(chan struct{}, 1),
		reactions: map[string][]func(*Tx, event.Event) error{},
	}
	if err := db.notice(db.open(ctx)); err != nil && !db.IsDamaged() {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *DB) open(ctx context.Context) (err error) {
	db.writer, db.reader, db.pools = nil, nil, nil
	if err := db.checkNotLost(); err != nil {
		return err
	}
	// The driver ignores _txlock when _time_format is given, so the latter stays unset.
	db.writer, err = db.connect(1, url.Values{
		"_txlock": {"immediate"},
		"_pragma": {"foreign_keys(1)", "synchronous(FULL)"},
	})
	if err != nil {
		return err
	}
	if err := db.migrate(ctx, db.pools[0]); err != nil {
		return err
	}
	db.reader, err = db.connect(readConnections, url.Values{"_pragma": {"query_only(1)"}})
	return err
}

func (db *DB) connect(connections int, options url.Values) (*gorm.DB, error) {
	pool, err := sql.Open(driverName, db.address(options))
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	db.pools = append(db.pools, pool)
	return gorm.Open(sqlite.Dialector{Conn: pool}, &gorm.Config{
		Logger:                 logger.Discard,
		NowFunc:                now,
		SkipDefaultTransaction: true,
		DisableAutomaticPing:   true,
	})
}

func (db *DB) address(options url.Values) string {
	path := url.URL{Path: filepath.ToSlash(filepath.Join(db.dir, FileName))}
	return "file:" + path.EscapedPath() + "?" + options.Encode()
}

// now is in UTC because SQLite compares times as text.
func now() time.Time { return time.Now().UTC() }

// Close closes the database.
func (db *DB) Close() error {
	var errs []error
	for _, pool := range db.pools {
		errs = append(errs, pool.Close())
	}
	return errors.Join(errs...)
}
