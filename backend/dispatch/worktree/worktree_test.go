package worktree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cairn-app/cairn/backend/fault"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, dir, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755))
}

func content(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return string(data)
}

func repository(t *testing.T) string {
	repo := t.TempDir()
	put(t, repo, "app/a.txt", "one\n")
	put(t, repo, "app/b.txt", "two\n")
	for _, args := range [][]string{{"init"}, {"config", "core.autocrlf", "false"}, {"add", "."}, {"commit", "-m", "start"}} {
		_, err := git{dir: repo}.run(t.Context(), args...)
		must(t, err)
	}
	return repo
}

// work makes a worktree, writes one file in it and commits.
func work(t *testing.T, folder, branch, name, text string, after ...string) Tree {
	t.Helper()
	tree, err := Create(t.Context(), folder, filepath.Join(t.TempDir(), "tree"), branch, after)
	must(t, err)
	put(t, tree.WorkDir(), name, text)
	tree.Head, err = tree.Commit(t.Context(), "--work")
	must(t, err)
	return tree
}

func TestOnlyACommittedFolderGetsAWorktree(t *testing.T) {
	repo := repository(t)
	put(t, repo, "loose/c.txt", "")
	for folder, want := range map[string]bool{repo: true, repo + "/app": true, repo + "/loose": false, repo + "/gone": false, t.TempDir(): false} {
		if got := Possible(t.Context(), folder); got != want {
			t.Errorf("Possible(%s) = %v", folder, got)
		}
	}
}

func TestWorkStaysApartUntilMergedAndItsDiffOutlivesTheWorktree(t *testing.T) {
	ctx, folder := t.Context(), filepath.Join(repository(t), "app")
	put(t, folder, "../.git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
	tree := work(t, folder, "cairn/one", "a.txt", "ONE\n")
	put(t, tree.WorkDir(), "新 .txt", "new\n")
	must(t, os.Remove(filepath.Join(tree.WorkDir(), "b.txt")))
	expectChanges := func() {
		t.Helper()
		got, err := tree.Changes(ctx)
		if want := []File{{"app/a.txt", "M"}, {"app/b.txt", "D"}, {"app/新 .txt", "A"}}; !slices.Equal(got, want) {
			t.Errorf("got %v, %v", got, err)
		}
		if diff, err := tree.Diff(ctx, "app/a.txt"); !strings.HasSuffix(diff, "-one\n+ONE\n") {
			t.Errorf("got %q, %v", diff, err)
		}
	}
	expectChanges()
	if content(folder, "a.txt") != "one\n" {
		t.Error("the person's checkout changed before the merge")
	}
	var err error
	tree.Head, err = tree.Commit(ctx, "more")
	must(t, err)
	must(t, tree.Merge(ctx))
	must(t, tree.Remove(ctx))
	expectChanges()
	must(t, tree.Reopen(ctx))
	if content(folder, "a.txt") != "ONE\n" || content(tree.WorkDir(), "a.txt") != "ONE\n" {
		t.Error("the work is missing after the merge or after reopening")
	}
}

func TestABranchStartsFromTheWorkItWaitedFor(t *testing.T) {
	repo := repository(t)
	work(t, repo, "cairn/a", "app/a.txt", "A\n")
	work(t, repo, "cairn/b", "app/b.txt", "B\n")
	last := work(t, repo, "cairn/c", "c.txt", "C\n", "cairn/a", "cairn/b", "cairn/elsewhere")
	changed, err := last.Changes(t.Context())
	if content(last.Dir, "app/a.txt")+content(last.Dir, "app/b.txt") != "A\nB\n" || len(changed) != 1 {
		t.Errorf("earlier work is missing, or counted as this run's: %v, %v", changed, err)
	}
}

func TestAFailedMergeLosesNothing(t *testing.T) {
	repo := repository(t)
	first, second := work(t, repo, "cairn/a", "app/a.txt", "A\n"), work(t, repo, "cairn/b", "app/a.txt", "B\n")
	put(t, repo, "app/a.txt", "unsaved\n")
	if first.Merge(t.Context()) == nil || content(repo, "app/a.txt") != "unsaved\n" {
		t.Fatal("a merge overwrote an uncommitted edit")
	}
	put(t, repo, "app/a.txt", "one\n")
	put(t, repo, "app/b.txt", "unsaved\n")
	must(t, first.Merge(t.Context()))
	if err := second.Merge(t.Context()); fault.CodeOf(err) != fault.Conflict || !strings.Contains(err.Error(), "app/a.txt") {
		t.Errorf("got %v, want a conflict that names the file", err)
	}
	if got := content(repo, "app/a.txt") + content(repo, "app/b.txt"); got != "A\nunsaved\n" {
		t.Errorf("the checkout holds %q", got)
	}
}
