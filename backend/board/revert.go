package board

import (
	"github.com/cairn-app/cairn/backend/op"
	"github.com/cairn-app/cairn/backend/store"
)

// Revert gives a card back the values that the history kept, approval and evidence
// included, or deletes it if there are none because it was new. With byRun the values
// date from before a run, which must not then start again by itself.
func Revert(tx *store.Tx, key int64, earlier store.Values, byRun bool) error {
	c, err := begin(tx, Ref{Key: key})
	if err != nil {
		return err
	}
	card := c.after
	if earlier == nil {
		card.Shelf = Deleted
	}
	if err := op.Patch[Card](earlier).Apply(card); err != nil {
		return err
	}
	if retaken := card.Holder != "" && c.before.Holder == ""; retaken {
		card.Status, byRun = Todo, true // Its holder has gone.
	}
	if byRun && card.Status != c.before.Status {
		card.Approved, card.Proposed = false, true
	}
	return c.run(c.checkLinks, c.save)
}
