package worktree

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/process"
)

const (
	gitLimit  = 10 * time.Minute
	maxOutput = 8 << 20
)

// git runs git in one folder.
type git struct {
	dir string
	env []string
}

// run returns git's standard output. Hooks are off: an agent can edit those
// that live among a repository's files, and nobody approved running them.
func (g git) run(ctx context.Context, args ...string) (string, error) {
	var out capped
	result, err := process.Run(ctx, process.Spec{
		Argv: slices.Concat([]string{
			"git", "--literal-pathspecs", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "core.quotePath=false",
			"-c", "commit.gpgSign=false", "-c", "maintenance.auto=false", "-c", "user.name=Cairn", "-c", "user.email=cairn@localhost",
		}, args),
		Dir: g.dir, Env: g.env, Stdout: &out, Limit: gitLimit,
	})
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		return "", fault.New(fault.Unavailable, "git {0} failed: {1}", args[0], err).Because(err)
	case result.ExitCode != 0:
		return "", fault.New(fault.Unavailable, "git {0} failed: {1}", args[0], strings.TrimSpace(result.Output+out.kept.String()))
	}
	return out.kept.String(), nil
}

func (g git) line(ctx context.Context, args ...string) (string, error) {
	out, err := g.run(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

func (g git) has(ctx context.Context, revision string) bool {
	_, err := g.run(ctx, "cat-file", "-e", revision)
	return err == nil
}

// merge merges a branch, or leaves everything as it was and names the files in conflict.
func (g git) merge(ctx context.Context, branch string) error {
	ctx = context.WithoutCancel(ctx) // Half a merge is worse than a late stop.
	if g.has(ctx, "MERGE_HEAD") {
		return fault.New(fault.Conflict, "Another merge is under way in {0}. Finish or abort it first.", g.dir)
	}
	_, failure := g.run(ctx, "merge", "--ff", "--no-edit", "--no-autostash", branch)
	if failure == nil || !g.has(ctx, "MERGE_HEAD") {
		return failure
	}
	conflicts, _ := g.line(ctx, "diff", "--name-only", "--diff-filter=U") // The refusal stands without the names.
	if _, err := g.run(ctx, "merge", "--abort"); err != nil {
		return err
	}
	return fault.New(fault.Conflict, "The branch {0} conflicts in {1}, so nothing was merged. Merge it with git and settle the conflicts.",
		branch, strings.ReplaceAll(conflicts, "\n", ", ")).Because(failure)
}

// capped drops what is written past maxOutput.
type capped struct{ kept bytes.Buffer }

func (c *capped) Write(p []byte) (int, error) {
	c.kept.Write(p[:min(len(p), maxOutput-c.kept.Len())])
	return len(p), nil
}
