package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/google/uuid"
)

// commands races whole processes against Taskwarrior's.
func (b bench) commands(ctx context.Context) (figures []figure, err error) {
	for _, size := range []struct {
		cards int
		most  float64
	}{{10_000, 0.5}, {1_000, 1.5}} {
		workspace, err := b.workspace(ctx, size.cards)
		if err != nil {
			return nil, err
		}
		taskrc, err := b.taskwarrior(size.cards)
		if err != nil {
			return nil, err
		}
		for _, c := range []struct{ name, cairn, peer string }{
			{"add", "add Water the plants", "add Water the plants"},
			{"move", "move c# in_progress", "# start"},
			{"search", "search " + rareWord, "/" + rareWord + "/ list"},
			{"list --json", "list --json", "export"},
		} {
			ours, theirs, err := race(21, runs(ctx, b.cairn, "task "+c.cairn, "CAIRN_WORKSPACE="+workspace),
				runs(ctx, "task", c.peer, "TASKRC="+taskrc, "TASKDATA="+filepath.Dir(taskrc)))
			if err != nil {
				return nil, err
			}
			what := fmt.Sprintf("`cairn task %s`, %s cards, against Taskwarrior", c.name, humanize.Comma(int64(size.cards)))
			figures = append(figures, ratio(what, ours, theirs, "ms", size.most))
		}
	}
	return figures, nil
}

func runs(ctx context.Context, program, args string, environment ...string) action {
	return func(round int) error {
		command := exec.CommandContext(ctx, program, strings.Fields(withKey(args, round))...)
		command.Env, command.Stdout, command.Stderr = append(os.Environ(), environment...), io.Discard, os.Stderr
		if err := command.Run(); err != nil {
			return fmt.Errorf("%s: %w", command, err)
		}
		return nil
	}
}

// taskwarrior returns the settings file of a new data folder. It writes Taskwarrior 2's
// file of tasks directly, because `task import` would take most of the run.
func (b bench) taskwarrior(count int) (string, error) {
	dir, err := os.MkdirTemp(b.scratch, "taskwarrior-")
	if err != nil {
		return "", err
	}
	var pending []byte
	for _, t := range tasks(count) {
		pending = fmt.Appendf(pending, `[description:"%s" due:"%d" entry:"1700000000" modified:"1700000000" priority:"H" status:"pending" tags:"%s" uuid:"%s"]`+"\n",
			t.title, t.due.Unix(), t.label, uuid.NewString())
	}
	if err := os.WriteFile(filepath.Join(dir, "pending.data"), pending, 0o600); err != nil {
		return "", err
	}
	taskrc := filepath.Join(dir, "taskrc")
	return taskrc, os.WriteFile(taskrc, []byte("confirmation=off\nhooks=off\nverbose=nothing\n"), 0o600)
}
