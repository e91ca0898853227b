package notify

import (
	"cmp"
	"context"

	"github.com/cairn-app/cairn/backend/board"
	"github.com/cairn-app/cairn/backend/budget"
	"github.com/cairn-app/cairn/backend/desktop"
	"github.com/cairn-app/cairn/backend/event"
	"github.com/cairn-app/cairn/backend/goals"
	"github.com/cairn-app/cairn/backend/i18n"
	"github.com/cairn-app/cairn/backend/store"
	"github.com/cairn-app/cairn/backend/thread"
)

// noticeOf returns nil for an event that needs no attention, as nearly all do.
func noticeOf(ctx context.Context, db *store.DB, e event.Event) (*Notice, error) {
	if achieved, ok := goals.Achieved.Match(e); ok {
		return &Notice{i18n.T("Long-term goal achieved"), quote(achieved.Goal.Text), desktop.GoalsRoute, desktop.GoalsRoute}, nil
	}
	if goal, ok := thread.GoalCompleted.Match(e); ok {
		return aboutChat(ctx, db, goal.ThreadID, i18n.T("Goal complete"), goal.Objective)
	}
	if end, ok := thread.TurnEnded.Match(e); ok && end.Outcome.Reason == thread.OutOfBudget {
		return aboutChat(ctx, db, end.ThreadID, i18n.T("Budget reached"), "")
	}
	if hold, ok := budget.HoldBegan.Match(e); ok {
		return aboutHold(hold), nil
	}
	if due, ok := board.FellDue.Match(e); ok {
		return aboutDue(due), nil
	}
	return nil, nil
}

// aboutChat shows words, or without any the conversation's title. It passes over
// a run's conversation, because the run's end has a notice of its own.
func aboutChat(ctx context.Context, db *store.DB, id string, title i18n.Text, words string) (*Notice, error) {
	chat, err := store.Fetch(ctx, db, func(tx *store.Tx) (thread.Thread, error) { return thread.GetAny(tx, id) })
	if err != nil || chat.Kind == thread.KindRun || chat.Deleted {
		return nil, err
	}
	return &Notice{title, quote(cmp.Or(words, chat.Title)), desktop.ThreadRoute(id), desktop.ActivityRoute}, nil
}

func aboutHold(hold budget.Hold) *Notice {
	route := desktop.SettingsRoute("automation")
	if hold.Reason == budget.Provider {
		route = desktop.SettingsRoute("model")
	}
	return &Notice{i18n.T("Unattended work is paused"), hold.Text, route, route}
}

func aboutDue(due board.CardsDue) *Notice {
	notice := &Notice{i18n.T("Due now"), counted(due.Count), desktop.TodayRoute, desktop.TodayRoute}
	if due.Count == 1 {
		card := due.Cards[0]
		notice.Body, notice.Route = quote(card.Title), desktop.CardRoute(card.BoardID, card.Key)
	}
	return notice
}
