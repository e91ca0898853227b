//go:build unix

package dispatch_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cairn-app/cairn/backend/board"
	"github.com/cairn-app/cairn/backend/dispatch"
	"github.com/cairn-app/cairn/backend/settings"
	"github.com/cairn-app/cairn/backend/thread"
)

// A small model may fail the task. What must hold is that the card is done only if the work is.
func TestARealModelAttemptsACard(t *testing.T) {
	url := os.Getenv("CAIRN_TEST_MODEL_URL")
	if url == "" {
		t.Skip("run under scripts/test-model.sh")
	}
	a, folder := start(t), t.TempDir()
	a.set(func(s *settings.Settings) {
		s.Model.BaseURL, s.Model.Name, s.Model.StallTimeout = url, os.Getenv("CAIRN_TEST_MODEL"), "20m"
		s.Model.ContextTokens, s.Model.MaxOutputTokens, s.Agent.MaxSteps = 8192, 200, 4
	})
	card := a.assign("Write the word hello to the file greeting.txt", params{
		"folder": folder, "allowedTools": []string{"file_write"}, "timeLimitSeconds": 1200,
		"criteria": []params{{"text": "greeting.txt says hello", "check": "grep -i hello greeting.txt"}},
	})
	a.await(card, dispatch.Running)
	for a.runs(card)[0].State.IsOpen() {
		time.Sleep(time.Second)
	}
	run := a.runs(card)[0]
	a.awaitIdle(run.ThreadID)
	for _, m := range call[struct{ Messages []thread.Message }](a, "thread.messages", params{"threadId": run.ThreadID}).Messages {
		t.Logf("%s: %.200q %s", m.Role, m.Text, m.ToolCalls)
	}
	card = a.card(card)
	spent := call[thread.GoalState](a, "thread.getGoal", params{"threadId": run.ThreadID}).Goal.TokensUsed
	t.Logf("%s after %d tokens: %s", card.Status, spent, card.Blocker)
	_, missing := os.Stat(filepath.Join(folder, "greeting.txt"))
	proven := card.Status == board.Done && missing == nil && card.Criteria[0].Result.ExitCode == 0
	if explained := card.Status == board.Blocked && card.Blocker != ""; spent == 0 || !proven && !explained {
		t.Errorf("got %+v", card)
	}
}
