package dispatch

import (
	"context"
	"path/filepath"

	"github.com/cairn-app/cairn/backend/board"
	"github.com/cairn-app/cairn/backend/dispatch/worktree"
	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/store"
	"github.com/cairn-app/cairn/backend/worktools"
)

// prepareFolder makes sure that the run's folder, and its worktree if it has a branch, are there.
func (d *Dispatcher) prepareFolder(ctx context.Context, run Run, card board.Card) (Run, error) {
	if _, err := d.Kit.Dir(worktools.Place{ThreadID: run.ThreadID, Folder: run.Folder}); err != nil || run.Branch == "" {
		return run, err
	}
	d.git.Lock()
	defer d.git.Unlock()
	run, err := d.load(ctx, run.ID) // A merge may have held the lock.
	if err != nil {
		return run, err
	}
	if run.Tree != nil {
		if err := run.Tree.Reopen(ctx); err != nil || run.Landing == Unmerged {
			return run, err
		}
		return d.amend(ctx, run.ID, func(r *Run) { r.Landing = Unmerged })
	}
	earlier, err := d.earlierWork(ctx, card)
	if err != nil {
		return run, err
	}
	tree, err := worktree.Create(ctx, run.Folder, filepath.Join(d.Kit.Workspace, "files", "worktrees", run.ID), run.Branch, earlier)
	if err != nil {
		return run, err
	}
	return d.amend(ctx, run.ID, func(r *Run) { r.Tree = &tree })
}

// earlierWork returns the last commit of each card that this one waited for.
func (d *Dispatcher) earlierWork(ctx context.Context, card board.Card) (commits []string, err error) {
	for _, key := range card.WaitsFor {
		run, err := store.Fetch(ctx, d.DB, func(tx *store.Tx) (Run, error) { return latestRun(tx, "card_key = ?", key) })
		if err == nil {
			run, err = d.commit(ctx, run) // A crash may have come between its end and its commit.
		}
		if err != nil {
			return nil, err
		}
		if run.Tree != nil && run.Landing != Discarded {
			commits = append(commits, run.Tree.Head)
		}
	}
	return commits, nil
}

func (d *Dispatcher) saveIfEnded(ctx context.Context, runID string) error {
	if run, err := d.load(ctx, runID); err != nil || run.Tree == nil {
		return err
	}
	d.git.Lock()
	defer d.git.Unlock()
	run, err := d.load(ctx, runID)
	if err == nil {
		_, err = d.commit(ctx, run)
	}
	return err
}

// commit saves an ended run's files to its branch. The caller holds d.git.
func (d *Dispatcher) commit(ctx context.Context, run Run) (Run, error) {
	if run.Tree == nil || run.State.IsOpen() || run.Landing != Unmerged {
		return run, nil
	}
	head, err := run.Tree.Commit(ctx, run.Title)
	if err != nil || head == run.Tree.Head {
		return run, err
	}
	return d.amend(ctx, run.ID, func(r *Run) { r.Tree.Head = head })
}

func (d *Dispatcher) amend(ctx context.Context, runID string, edit func(*Run)) (run Run, err error) {
	err = d.record(ctx, func(tx *store.Tx) error {
		run, err = change(tx, runID, edit)
		return err
	})
	return run, err
}

func (d *Dispatcher) merge(ctx context.Context, in runRef) (Run, error) {
	return d.land(ctx, in.RunID, Merged, func(ctx context.Context, run Run) (Run, error) {
		for _, w := range d.working() {
			if w.run.Branch == "" && overlap(w.run.Folder, run.Folder) {
				return run, fault.New(fault.Conflict, "\"{0}\" is running in this folder. Merge once it has ended.", w.run.Title)
			}
		}
		run, err := d.commit(ctx, run)
		if err != nil {
			return run, err
		}
		return run, run.Tree.Merge(ctx)
	})
}

func (d *Dispatcher) discard(ctx context.Context, in runRef) (Run, error) {
	return d.land(ctx, in.RunID, Discarded, func(_ context.Context, run Run) (Run, error) { return run, nil })
}

// land settles an ended run's branch by step, then removes it with its worktree.
func (d *Dispatcher) land(ctx context.Context, runID string, as Landing, step func(context.Context, Run) (Run, error)) (Run, error) {
	if _, err := d.atRest(ctx, runID); err != nil {
		return Run{}, err
	}
	ctx = context.WithoutCancel(ctx)
	d.git.Lock()
	defer d.git.Unlock()
	run, err := d.load(ctx, runID)
	switch {
	case err != nil || run.Landing == as:
		return run, err
	case run.State.IsOpen():
		return run, errStillOpen()
	case run.Tree == nil || run.Landing != Unmerged:
		return run, fault.New(fault.Conflict, "This run has no branch to merge or discard.")
	}
	if run, err = step(ctx, run); err != nil {
		return run, err
	}
	if err := run.Tree.Remove(ctx); err != nil {
		return run, err
	}
	return d.amend(ctx, runID, func(r *Run) { r.Landing = as })
}

// atRest returns an ended run once nothing of it can still write to its files.
func (d *Dispatcher) atRest(ctx context.Context, runID string) (Run, error) {
	w, working := d.working()[runID]
	run, err := d.load(ctx, runID)
	switch {
	case err != nil:
		return run, err
	case run.State.IsOpen():
		return run, errStillOpen()
	case !working:
		return run, nil
	}
	w.cancel(errEnded)
	select {
	case <-w.done:
		return run, nil
	case <-ctx.Done():
		return run, ctx.Err()
	}
}

func errStillOpen() error {
	return fault.New(fault.Conflict, "This run has not ended. Stop it first, or let it finish.")
}
