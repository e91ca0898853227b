package tools

import (
	"cmp"
	"context"
	"strings"

	"github.com/cairn-app/cairn/backend/board"
	"github.com/cairn-app/cairn/backend/op"
	"github.com/cairn-app/cairn/backend/store"
)

// ClaimNext names the tool by which outside agents share a board. Cairn's own get their cards from the dispatcher.
const ClaimNext = "todo_claim_next"

type onBoard struct {
	ThreadID string `json:"thread_id,omitempty" jsonschema:"Another board's id; omit for your own."`
}

func (b onBoard) id(tx *store.Tx) string { return board.OrDefault(tx, strings.TrimSpace(b.ThreadID)) }

type onCard struct {
	ID string `json:"id"`
	onBoard
}

// ref finds the card on any board when the call names none and the id is unambiguous.
func (c onCard) ref(tx *store.Tx) board.Ref {
	ref := board.Ref{ID: c.ID, BoardID: c.id(tx)}
	if _, err := board.Get(tx, ref); err != nil && c.ThreadID == "" {
		ref.BoardID = ""
	}
	return ref
}

type todoList struct {
	ID string `json:"id,omitempty" jsonschema:"Read only this card, whole."`
	onBoard
}

type todoAdd struct {
	Content string `json:"content" jsonschema:"The title."`
	todoDetails
	onBoard
}

type todoEdit struct {
	onCard
	Content string `json:"content,omitempty" jsonschema:"A new title."`
	todoDetails
}

type todoStatus struct {
	onCard
	Status board.Status  `json:"status"`
	Reason string        `json:"reason,omitempty" jsonschema:"Needed for blocked."`
	Proofs []board.Proof `json:"proofs,omitempty" jsonschema:"Needed for done: evidence for every acceptance criterion."`
}

type todoReplace struct {
	Cards []board.WireCard `json:"cards"`
	onBoard
}

// Todos returns the board tools. The three that delete cards exist only while destructive reports true.
func Todos(db *store.DB, check board.Checker, destructive func() bool) op.Module {
	return op.Module{Ops: []op.Op{
		op.Query("todo_list", "Read the task board.", listTodos).Tool(),
		op.Command("todo_add", "Add a card to the task board.", addTodo).Tool(),
		op.Command("todo_edit", "Change the given fields of a card. A list is replaced whole.", editTodo).Tool(),
		op.Prepared("todo_update_status",
			"Move a card. Hold one in_progress at a time. Only the person sets ready or rejected.",
			func(ctx context.Context, in todoStatus) (board.Move, error) { return prepareMove(ctx, db, check, in) },
			func(tx *store.Tx, move board.Move) (snapshot, error) { return after(tx)(move.Apply(tx)) }).Tool(),
		op.Command(ClaimNext,
			"Take the next card that the person has cleared to run, and hold it in_progress. No two agents get the same card.",
			claimNextTodo).Shared(),
		op.Command("todo_remove", "Delete a card.", func(tx *store.Tx, in onCard) (snapshot, error) {
			return after(tx)(board.Shelve(tx, in.ref(tx), board.Deleted))
		}).Tool().When(destructive),
		op.Command("todo_replace", "Replace every card on the board.", replaceTodos).Tool().When(destructive),
		op.Command("todo_clear", "Delete every card on the board.", func(tx *store.Tx, in onBoard) (snapshot, error) {
			return replaceTodos(tx, todoReplace{onBoard: in})
		}).Tool().When(destructive),
	}}
}

func listTodos(tx *store.Tx, in todoList) (snapshot, error) {
	if in.ID == "" {
		return snapshotOf(tx, in.id(tx))
	}
	card, err := board.Get(tx, onCard(in).ref(tx))
	return withCard(card), err
}

func claimNextTodo(tx *store.Tx, in onBoard) (snapshot, error) {
	card, err := board.ClaimNext(tx, in.id(tx))
	return withCard(card), err
}

func addTodo(tx *store.Tx, in todoAdd) (snapshot, error) {
	card := board.Card{BoardID: in.id(tx)}
	card.Title = in.Content
	if err := in.fill(&card); err != nil {
		return snapshot{}, err
	}
	return after(tx)(board.Add(tx, card))
}

func editTodo(tx *store.Tx, in todoEdit) (snapshot, error) {
	return after(tx)(board.Update(tx, in.ref(tx), func(card *board.Card) error {
		card.Title = cmp.Or(strings.TrimSpace(in.Content), card.Title)
		return in.fill(card)
	}))
}

func prepareMove(ctx context.Context, db *store.DB, check board.Checker, in todoStatus) (board.Move, error) {
	move, err := store.Fetch(ctx, db, func(tx *store.Tx) (board.Move, error) {
		status, err := board.ParseStatus(string(in.Status))
		return board.Move{Ref: in.ref(tx), Status: status, Reason: in.Reason, Proofs: in.Proofs}, err
	})
	if err != nil {
		return move, err
	}
	return board.RunChecks(ctx, db, check, move)
}

func replaceTodos(tx *store.Tx, in todoReplace) (snapshot, error) {
	if err := board.Replace(tx, in.id(tx), in.Cards); err != nil {
		return snapshot{}, err
	}
	return snapshotOf(tx, in.id(tx))
}
