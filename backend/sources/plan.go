package sources

import (
	"bytes"
	"slices"

	"github.com/cairn-app/cairn/backend/board"
	"github.com/cairn-app/cairn/backend/sources/format"
	"github.com/cairn-app/cairn/backend/store"
)

// item is a row of source_items, with whether its card is still on a board.
type item struct {
	cardKey, sourceID int64
	global            bool
	key               string
	said              digests
	state             sourceState
	onBoard           bool
}

func eachItem(tx *store.Tx, fn func(item), where string, args ...any) error {
	rows, err := tx.Raw(`
		SELECT card_key, source_id, scope != '', i.key, said, state, shelf = ''
		FROM source_items AS i CROSS JOIN cards ON cards.key = card_key WHERE shelf != 'staged' AND `+where, args...).Rows()
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var it item
		if err := rows.Scan(&it.cardKey, &it.sourceID, &it.global, &it.key, (*[]byte)(&it.said), &it.state, &it.onBoard); err != nil {
			return err
		}
		fn(it)
	}
	return rows.Err()
}

// TaskOutcome is what an import does with one task.
type TaskOutcome string

// The outcomes.
const (
	Added     TaskOutcome = "added"
	Updated   TaskOutcome = "updated"
	Unchanged TaskOutcome = "unchanged"
)

// Enum lists the outcomes.
func (TaskOutcome) Enum() []TaskOutcome { return []TaskOutcome{Added, Updated, Unchanged} }

// plan is a spool matched against the cards that earlier imports brought.
type plan struct {
	*spool
	source  Source
	boardID string
	counts  ImportCounts

	outcomes []TaskOutcome
	// cardKeys has the card of each entry. Until keys are reserved, the nth new card is -n.
	cardKeys []int64
	index    map[string]int // Of entries, by key; only if some task waits for another.
	gone     []int64
}

// isGone says which open tasks that a file lacks have left their source.
type isGone func(key string) bool

func makePlan(tx *store.Tx, source Source, boardID string, sp *spool, gone isGone) (*plan, error) {
	type identity struct {
		global bool
		key    string
	}
	known := map[identity]item{}
	err := eachItem(tx, func(it item) { known[identity{it.global, it.key}] = it },
		"(scope = ? OR scope = '' AND source_id = ?) AND ? IN (i.board_id, cards.board_id)", sp.Kind, source.ID, boardID)
	if err != nil {
		return nil, err
	}
	p := &plan{spool: sp, source: source, boardID: boardID, counts: ImportCounts{Skipped: sp.Skipped}, index: map[string]int{}}
	for i, e := range sp.entries {
		it, matched := known[identity{e.global, e.key}]
		if !matched {
			p.counts.Added++
			it.cardKey = int64(-p.counts.Added)
		}
		p.cardKeys = append(p.cardKeys, it.cardKey)
		if len(sp.WaitsFor) > 0 {
			p.index[e.key] = i
		}
	}
	for i, e := range sp.entries {
		it, matched := known[identity{e.global, e.key}]
		delete(known, identity{e.global, e.key})
		switch {
		case !matched:
			p.outcomes = append(p.outcomes, Added)
		case it.onBoard && (it.state != e.state || !bytes.Equal(it.said, p.said(i))):
			p.outcomes = append(p.outcomes, Updated)
			p.counts.Updated++
		default:
			p.outcomes = append(p.outcomes, Unchanged)
			p.counts.Unchanged++
		}
	}
	for _, it := range known {
		if gone != nil && it.sourceID == source.ID && it.onBoard && it.state == openAtSource && gone(it.key) {
			p.gone = append(p.gone, it.cardKey)
		}
	}
	p.counts.Updated += len(p.gone)
	return p, nil
}

func (p *plan) useKeys(keys board.KeyRange) {
	for i, key := range p.cardKeys {
		if key < 0 {
			p.cardKeys[i] = keys.First - key - 1
		}
	}
}

func (p *plan) waitsFor(i int) []int64 {
	var keys []int64
	for _, key := range p.WaitsFor[p.entries[i].key] {
		keys = append(keys, p.cardKeys[p.index[key]])
	}
	slices.Sort(keys)
	return keys
}

func (p *plan) said(i int) digests {
	if keys := p.waitsFor(i); len(keys) > 0 {
		return p.entries[i].said.withWaits(keys)
	}
	return p.entries[i].said
}

func (p *plan) scope(i int) format.Kind {
	if p.entries[i].global {
		return p.Kind
	}
	return ""
}

func (p *plan) result() ImportResult {
	result := ImportResult{
		ImportCounts: p.counts, Source: p.source.Name, Format: string(p.Kind), BoardID: p.boardID,
		Problems: p.Problems, ProblemCount: p.ProblemCount, AmbiguousDates: p.AmbiguousDates,
	}
	for i, v := range p.sample {
		result.Sample = append(result.Sample, SampleTask{v.Title, v.Status, v.Due, v.Priority, v.Labels, p.outcomes[i]})
	}
	return result
}
