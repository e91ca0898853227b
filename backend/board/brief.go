package board

import (
	"encoding/json"

	"github.com/cairn-app/cairn/backend/store"
)

// Brief is a card as the command line lists it.
type Brief struct {
	Key      int64    `json:"key"`
	ID       string   `json:"id"`
	BoardID  string   `json:"boardId"`
	Title    string   `json:"title"`
	Status   Status   `json:"status"`
	Priority int      `json:"priority"`
	Labels   []string `json:"labels"`
	Due      string   `json:"due"`
	Agent    string   `json:"agent"`
}

// Briefs returns every selected card, unpaged. The time goes into reading columns,
// so it reads few, and scans them without GORM's reflection.
func Briefs(tx *store.Tx, filter Filter) (briefs []Brief, err error) {
	query, err := PageRequest{Filter: filter}.query(tx)
	if err != nil {
		return nil, err
	}
	rows, err := query.Select("key, id, board_id, title, status, priority, labels, due, agent").Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var b Brief
	var labels []byte
	for columns := []any{&b.Key, &b.ID, &b.BoardID, &b.Title, (*string)(&b.Status), &b.Priority, &labels, &b.Due, &b.Agent}; rows.Next(); {
		if err := rows.Scan(columns...); err != nil {
			return nil, err
		}
		if b.Labels = nil; len(labels) > 0 {
			if err := json.Unmarshal(labels, &b.Labels); err != nil {
				return nil, err
			}
		}
		briefs = append(briefs, b)
	}
	return briefs, rows.Err()
}
