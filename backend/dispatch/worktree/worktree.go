// Package worktree gives a run its own git worktree and branch. The person's
// checkout changes only in Merge, and nothing here fetches or pushes.
package worktree

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// Tree is a run's worktree. It is plain data that the caller stores.
type Tree struct {
	Folder string // The person's folder, at or below the top of a repository.
	Dir    string // Where the worktree is checked out.
	Branch string
	Base   string // The commit that the run's changes are measured from.
	Head   string // The last commit saved by Commit.
	Within string // Folder's path within the repository.
}

// Possible reports whether folder is part of a repository's latest commit. One that
// merely lies inside a repository, ignored or never added, would be missing from a worktree.
func Possible(ctx context.Context, folder string) bool {
	return git{dir: folder}.has(ctx, "HEAD:./")
}

// WorkDir is the counterpart of Folder in the worktree.
func (t Tree) WorkDir() string { return filepath.Join(t.Dir, t.Within) }

// Create checks out a new branch at dir, from folder's HEAD and the given commits.
// It replaces what an earlier attempt left half made.
func Create(ctx context.Context, folder, dir, branch string, after []string) (Tree, error) {
	t, repo, own := Tree{Folder: folder, Dir: dir, Branch: branch}, git{dir: folder}, git{dir: dir}
	var err error
	if t.Within, err = repo.line(ctx, "rev-parse", "--show-prefix"); err != nil {
		return t, err
	}
	if err := t.removeCheckout(ctx); err != nil {
		return t, err
	}
	if _, err := repo.run(ctx, "worktree", "add", "--no-track", "-B", branch, dir, "HEAD"); err != nil {
		return t, err
	}
	for _, earlier := range after {
		if !repo.has(ctx, earlier) { // It is another repository's, or was discarded.
			continue
		}
		if err := own.merge(ctx, earlier); err != nil {
			return t, errors.Join(err, t.Remove(ctx))
		}
	}
	t.Base, err = own.line(ctx, "rev-parse", "HEAD")
	t.Head = t.Base
	return t, err
}

// Reopen checks the saved work out again if the worktree has been removed.
func (t Tree) Reopen(ctx context.Context) error {
	if t.checkedOut() {
		return nil
	}
	if err := t.removeCheckout(ctx); err != nil {
		return err
	}
	repo, args := git{dir: t.Folder}, []string{"worktree", "add", t.Dir, t.Branch}
	if !repo.has(ctx, t.Branch) {
		args = []string{"worktree", "add", "-b", t.Branch, t.Dir, t.Head}
	}
	_, err := repo.run(ctx, args...)
	return err
}

func (t Tree) checkedOut() bool {
	_, err := os.Stat(filepath.Join(t.Dir, ".git"))
	return err == nil
}

// Commit saves every change to the branch and returns the new Head.
func (t Tree) Commit(ctx context.Context, message string) (string, error) {
	if !t.checkedOut() {
		return t.Head, nil
	}
	own := git{dir: t.Dir}
	if _, err := own.run(ctx, "add", "--all"); err != nil {
		return t.Head, err
	}
	staged, err := own.run(ctx, "diff", "--cached", "--name-only")
	if err == nil && staged != "" {
		_, err = own.run(ctx, "commit", "--allow-empty-message", "--message="+message)
	}
	if err != nil {
		return t.Head, err
	}
	// Naming HEAD keeps the work even if the agent has switched to a branch of its own.
	if _, err := own.run(ctx, "checkout", "--quiet", "-B", t.Branch, "HEAD"); err != nil {
		return t.Head, err
	}
	return own.line(ctx, "rev-parse", "HEAD")
}

// Merge merges the branch into whatever the person has checked out. On failure nothing has changed.
func (t Tree) Merge(ctx context.Context) error { return git{dir: t.Folder}.merge(ctx, t.Branch) }

// Remove deletes the worktree and its branch.
func (t Tree) Remove(ctx context.Context) error {
	repo := git{dir: t.Folder}
	if err := t.removeCheckout(ctx); err != nil || !repo.has(ctx, t.Branch) {
		return err
	}
	_, err := repo.run(ctx, "branch", "--delete", "--force", t.Branch)
	return err
}

// removeCheckout avoids `git worktree prune`, which would also forget the person's worktrees on an unplugged disk.
func (t Tree) removeCheckout(ctx context.Context) error {
	if err := os.RemoveAll(t.Dir); err != nil {
		return err
	}
	_, _ = git{dir: t.Folder}.run(ctx, "worktree", "remove", "--force", "--force", t.Dir) // Fails when git does not know it.
	return nil
}
