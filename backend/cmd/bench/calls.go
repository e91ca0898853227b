package main

import (
	"context"
	"database/sql"
	"path/filepath"

	"github.com/glebarez/sqlite"
)

const (
	callRounds = 201
	newCard    = `{"set":{"title":"Water the plants","description":"The fern needs more than the rest.","labels":["home"]}}`
)

// scale times calls to a running server, since the start of a process would hide any growth.
func (b bench) scale(ctx context.Context) (figures []figure, err error) {
	large, err := b.serve(ctx, 100_000)
	if err != nil {
		return nil, err
	}
	defer large.stop()
	small, err := b.serve(ctx, 10_000)
	if err != nil {
		return nil, err
	}
	defer small.stop()
	for _, c := range []struct{ what, name, params string }{
		{"Add", "card.add", newCard},
		{"Move", "card.move", `{"id":"c#","status":"in_progress"}`},
		{"Search", "card.list", `{"text":"` + rareWord + `"}`},
		{"First page of a board", "card.list", `{"boardId":"user-tasks","statuses":["todo"]}`},
	} {
		many, few, err := race(callRounds, large.calls(ctx, c.name, c.params), small.calls(ctx, c.name, c.params))
		if err != nil {
			return nil, err
		}
		figures = append(figures, ratio(c.what+", 100,000 cards against 10,000", many, few, "ms", 1.5))
	}
	return figures, nil
}

// write races a card's write against the least that a durable write can cost.
func (b bench) write(ctx context.Context) (figures []figure, err error) {
	const mostExtra = 2
	s, err := b.serve(ctx, 10_000)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	db, err := sql.Open(sqlite.DriverName, filepath.Join(b.scratch, "bare.db")+"?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, "CREATE TABLE notes (text TEXT)"); err != nil {
		return nil, err
	}
	commit := func(int) error {
		_, err := db.ExecContext(ctx, "INSERT INTO notes VALUES ('Water the plants')")
		return err
	}
	for _, c := range []struct {
		what string
		add  action
	}{
		{"One card write over RPC, against a bare SQLite commit", s.posts(ctx, "card.add", newCard)},
		{"The same as the CLI sends it, on a new connection and safe to retry", s.calls(ctx, "card.add", newCard)},
	} {
		ours, bare, err := race(callRounds, c.add, commit)
		if err != nil {
			return nil, err
		}
		figures = append(figures, figure{
			c.what, amount(ours, "ms"), amount(bare, "ms"),
			"+" + amount(ours-bare, "ms"), "≤ +" + amount(mostExtra, "ms"), verdict(ours-bare <= mostExtra),
		})
	}
	return figures, nil
}
