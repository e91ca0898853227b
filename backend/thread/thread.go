// Package thread owns conversations: their messages and their goal. It sends
// nothing to a model; that belongs to packages budget and agent.
package thread

import (
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/cairn-app/cairn/backend/event"
	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/store"
)

// Thread is one conversation. Its id is also its board's id.
type Thread struct {
	ID        string    `json:"id"`
	Title     string    `json:"title"`
	Folder    string    `json:"folder"`
	Archived  bool      `json:"archived"`
	Deleted   bool      `json:"deleted"`
	CreatedAt time.Time `json:"createdAt"`
	UpdatedAt time.Time `json:"updatedAt"`
}

// Updated announces a new or changed conversation.
var Updated = event.NewTopic[Thread]("thread/updated")

// Get returns a conversation that has not been deleted.
func Get(tx *store.Tx, id string) (Thread, error) {
	var found Thread
	err := tx.Take(&found, "id = ? AND NOT deleted", id).Error
	if store.IsMissing(err) {
		return found, fault.New(fault.NotFound, "The conversation {0} was not found.", id)
	}
	return found, err
}

// Create stores a new conversation, giving it an id if it has none.
func Create(tx *store.Tx, draft Thread) (Thread, error) {
	draft.Title = strings.TrimSpace(draft.Title)
	if err := fault.CheckTitle(draft.Title); err != nil {
		return draft, err
	}
	if draft.ID == "" {
		draft.ID = "thread-" + uuid.NewString()
	}
	if err := tx.Create(&draft).Error; err != nil {
		return draft, err
	}
	tx.Emit(Updated.With(draft))
	return draft, tx.Record(store.Entry{Entity: "thread", ID: draft.ID, Label: draft.Title, Action: "added", After: draft})
}
