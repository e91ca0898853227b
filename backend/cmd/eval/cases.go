package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/cairn-app/cairn/backend/core"
	"github.com/cairn-app/cairn/backend/goals"
	"github.com/cairn-app/cairn/backend/memory"
	"github.com/cairn-app/cairn/backend/op"
	"github.com/cairn-app/cairn/backend/reflection"
	"github.com/cairn-app/cairn/backend/settings"
	"github.com/cairn-app/cairn/backend/store"
	"github.com/cairn-app/cairn/backend/thread"
)

// The cases and their expected changes were written by a model.
//
//go:embed cases.json
var casesJSON []byte

type evalCase struct {
	Name                   string
	Goals, Messages, Notes []string
	Want                   []expectation
}

type expectation struct {
	Kind     reflection.Kind
	Goal     string
	Mentions []string // In lower case; the goal's text must hold each.
}

func loadCases() (cases []evalCase, err error) {
	err = json.Unmarshal(casesJSON, &cases)
	return cases, err
}

// passes reports whether the changes are the expected ones and no others.
func (c evalCase) passes(changes []reflection.Change) bool {
	left := slices.Clone(changes)
	for _, want := range c.Want {
		i := slices.IndexFunc(left, want.isMetBy)
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return len(left) == 0
}

func (e expectation) isMetBy(change reflection.Change) bool {
	lacks := func(word string) bool { return !strings.Contains(strings.ToLower(change.Text), word) }
	return change.Kind == e.Kind && (e.Goal == "" || change.GoalID == e.Goal) && !slices.ContainsFunc(e.Mentions, lacks)
}

// reflect runs the case in a workspace of its own, which shares only the model's settings.
func (c evalCase) reflect(ctx context.Context, model settings.Model) (run reflection.Run, err error) {
	dir, err := os.MkdirTemp("", "cairn-eval-")
	if err != nil {
		return run, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	config, err := toml.Marshal(map[string]settings.Model{"model": model})
	if err != nil {
		return run, err
	}
	if err := os.WriteFile(filepath.Join(dir, configName), config, 0o600); err != nil {
		return run, err
	}
	workspace, err := core.Open(ctx, dir)
	if err != nil {
		return run, err
	}
	defer func() { err = errors.Join(err, workspace.Close()) }()

	for _, text := range c.Goals {
		if _, err := op.Invoke[goals.Goal](ctx, workspace.Ops, "goal.add", goals.AddInput{Text: text}); err != nil {
			return run, err
		}
	}
	if err := workspace.DB.Write(ctx, c.writeRecords); err != nil {
		return run, err
	}
	return op.Invoke[reflection.Run](ctx, workspace.Ops, "goal.reflect", reflection.Request{})
}

func (c evalCase) writeRecords(tx *store.Tx) error {
	conversation, err := thread.Create(tx, thread.Thread{})
	if err != nil {
		return err
	}
	for _, text := range c.Messages {
		if _, err := thread.Append(tx, thread.Message{ThreadID: conversation.ID, Role: thread.RoleUser, Text: text}); err != nil {
			return err
		}
	}
	for _, text := range c.Notes {
		if _, err := memory.Save(tx, memory.Draft{Text: text}); err != nil {
			return err
		}
	}
	return nil
}
