package tools

import (
	"cmp"
	"strings"

	"github.com/cairn-app/cairn/backend/board"
	"github.com/cairn-app/cairn/backend/store"
)

type todoDetails struct {
	Status             board.Status `json:"status,omitempty"`
	Description        string       `json:"description,omitempty"`
	Objective          string       `json:"objective,omitempty"`
	Plan               []string     `json:"plan,omitempty"`
	AcceptanceCriteria []string     `json:"acceptance_criteria,omitempty"`
	Checks             []todoCheck  `json:"checks,omitempty" jsonschema:"Commands that prove criteria; the person must approve them."`
	AssignedAgent      string       `json:"assigned_agent,omitempty"`
	AllowedTools       []string     `json:"allowed_tools,omitempty"`
	Evidence           []string     `json:"evidence,omitempty"`
	Notes              string       `json:"notes,omitempty"`
	Blocker            string       `json:"blocker,omitempty"`
	GoalID             string       `json:"goal_id,omitempty" jsonschema:"The long-term goal it serves."`
}

type todoCheck struct {
	Criterion int    `json:"criterion"`
	Command   string `json:"command"`
}

// fill ignores blank text, which models send for fields that they mean to leave alone.
func (d todoDetails) fill(card *board.Card) error {
	card.Status = cmp.Or(d.Status, card.Status)
	for field, text := range map[*string]string{
		&card.Description: d.Description, &card.Objective: d.Objective, &card.Agent: d.AssignedAgent,
		&card.Notes: d.Notes, &card.Blocker: d.Blocker, &card.GoalID: d.GoalID,
	} {
		*field = cmp.Or(strings.TrimSpace(text), *field)
	}
	for field, items := range map[*[]string][]string{&card.Plan: d.Plan, &card.AllowedTools: d.AllowedTools, &card.Evidence: d.Evidence} {
		if items != nil {
			*field = items
		}
	}
	if d.AcceptanceCriteria != nil {
		card.Criteria = board.Restate(card.Criteria, d.AcceptanceCriteria)
	}
	for _, check := range d.Checks {
		criterion, err := card.Criterion(check.Criterion)
		if err != nil {
			return err
		}
		criterion.Check = check.Command
	}
	return nil
}

// snapshot is what every board tool answers. Details are in the Markdown, so cards only indexes it.
type snapshot struct {
	ThreadID string        `json:"threadId"`
	Changed  *cardLine     `json:"changed,omitempty"`
	Card     *board.Fields `json:"card,omitempty"`
	Cards    []cardLine    `json:"cards"`
	Markdown string        `json:"markdown"`
}

type cardLine struct {
	ID     string       `json:"id"`
	Title  string       `json:"title"`
	Status board.Status `json:"status"`
}

func lineOf(card board.Card) cardLine { return cardLine{card.ID, card.Title, card.Status} }

func snapshotOf(tx *store.Tx, boardID string) (snapshot, error) {
	view, err := board.View(tx, boardID)
	result := snapshot{ThreadID: boardID, Markdown: view.Markdown}
	for _, card := range view.Cards {
		result.Cards = append(result.Cards, lineOf(card))
	}
	return result, err
}

// after turns the result of a change into its board's snapshot.
func after(tx *store.Tx) func(board.Card, error) (snapshot, error) {
	return func(card board.Card, err error) (snapshot, error) {
		if err != nil {
			return snapshot{}, err
		}
		result, err := snapshotOf(tx, card.BoardID)
		result.Changed = new(lineOf(card))
		return result, err
	}
}

// withCard turns a card into an answer that holds it whole.
func withCard(card board.Card) snapshot {
	return snapshot{ThreadID: card.BoardID, Card: &card.Fields, Cards: []cardLine{lineOf(card)}, Markdown: board.Markdown([]board.Card{card})}
}
