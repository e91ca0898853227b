package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// File is one changed file. Status is git's letter: A, D, M or T.
type File struct{ Path, Status string }

// Changes lists the files that differ from Base, committed or not.
func (t Tree) Changes(ctx context.Context) ([]File, error) {
	out, err := t.diff(ctx, "--name-status", "-z")
	var changed []File
	for fields := strings.Split(out, "\x00"); len(fields) >= 2; fields = fields[2:] {
		changed = append(changed, File{Status: fields[0], Path: fields[1]})
	}
	return changed, err
}

// Diff returns the unified diff of one file that Changes lists.
func (t Tree) Diff(ctx context.Context, path string) (string, error) {
	return t.diff(ctx, "--patch", "--", path)
}

func (t Tree) diff(ctx context.Context, options ...string) (string, error) {
	top, state, err := t.state(ctx)
	if err != nil {
		return "", err
	}
	return top.run(ctx, append([]string{"diff-tree", "-r", "--no-renames", t.Base, state}, options...)...)
}

// state names the run's files as they are now, and a repository top from which to read them.
// It stages into a copy of the index, so that looking never disturbs the agent's own git commands.
func (t Tree) state(ctx context.Context) (top git, revision string, err error) {
	if !t.checkedOut() {
		top.dir, err = git{dir: t.Folder}.line(ctx, "rev-parse", "--show-toplevel")
		return top, t.Head, err
	}
	top.dir = t.Dir
	scratch, err := os.MkdirTemp("", "cairn-index-")
	if err != nil {
		return top, "", err
	}
	defer os.RemoveAll(scratch)
	gitDir, err := top.line(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return top, "", err
	}
	index := filepath.Join(scratch, "index")
	if err := copyIndex(filepath.Join(gitDir, "index"), index); err != nil {
		return top, "", err
	}
	staging := git{dir: t.Dir, env: []string{"GIT_INDEX_FILE=" + index}}
	if _, err := staging.run(ctx, "add", "--all"); err != nil {
		return top, "", err
	}
	revision, err = staging.line(ctx, "write-tree")
	return top, revision, err
}

// copyIndex keeps the index's time, by which git knows the entries too recent to trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}
