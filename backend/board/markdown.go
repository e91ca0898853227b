package board

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cairn-app/cairn/backend/store"
)

var markers = map[Status]string{
	Todo: "[ ]", AwaitingApproval: "[?]", Ready: "[ ]", InProgress: "[~]", Blocked: "[!]", Done: "[x]", Rejected: "[-]",
}

// Markdown renders cards byte for byte as OpenHuman does, which escapes nothing.
func Markdown(cards []Card) string {
	if len(cards) == 0 {
		return "_No todos yet._"
	}
	var lines []string
	for _, card := range cards {
		lines = append(lines, card.markdownLines()...)
	}
	return strings.Join(lines, "\n")
}

func (c Card) markdownLines() []string {
	lines := []string{fmt.Sprintf("- %s %s  `(%s)`", markers[c.Status], c.Title, c.ID)}
	line := func(label, value string) {
		if value != "" {
			lines = append(lines, "  - "+label+value)
		}
	}
	list := func(label string, items []string) {
		if len(items) > 0 {
			lines = append(lines, "  - "+label)
		}
		for _, item := range items {
			lines = append(lines, "    - "+item)
		}
	}
	line("objective: ", c.Objective)
	line("agent: ", c.Agent)
	line("tools: ", strings.Join(c.AllowedTools, ", "))
	line("approval: ", string(c.ApprovalMode))
	list("plan:", c.Plan)
	list("acceptance criteria:", c.CriteriaTexts())
	list("evidence:", c.Evidence)
	if c.Status == Blocked {
		line("_blocked:_ ", cmp.Or(c.Blocker, c.Notes))
	} else {
		line("", c.Notes)
	}
	return lines
}

// What an agent reads of a board is paid for in every later request, so it is bounded.
const (
	viewCards = 100
	viewBytes = 12_000
)

// BoardView is a board as an agent reads it.
type BoardView struct {
	Markdown string `json:"markdown"`
	Omitted  int    `json:"omitted" jsonschema:"The number of cards that did not fit."`
	Cards    []Card `json:"-"`
}

// View renders as much of a board as an agent may be given, open cards first.
func View(tx *store.Tx, boardID string) (view BoardView, err error) {
	if err := CheckExists(tx, boardID); err != nil {
		return view, err
	}
	counts, err := Count(tx, Filter{BoardID: boardID})
	if err != nil {
		return view, err
	}
	for _, column := range counts {
		view.Omitted += column.Count
	}
	room := viewBytes
	for _, statuses := range [][]Status{{InProgress}, {Todo, AwaitingApproval, Ready, Blocked}, {Done, Rejected}} {
		var cards []Card
		query := Filter{BoardID: boardID, Statuses: statuses}.Query(tx)
		if err := query.Order("position, key").Limit(viewCards - len(view.Cards)).Find(&cards).Error; err != nil {
			return view, err
		}
		room = view.fit(cards, room)
	}
	view.Omitted -= len(view.Cards)
	view.Markdown = Markdown(view.Cards)
	if view.Omitted > 0 {
		view.Markdown += fmt.Sprintf("\n\n_%d more not shown._", view.Omitted)
	}
	return view, nil
}

// fit adds cards while there is room. One that is too long shows by its title alone.
func (v *BoardView) fit(cards []Card, room int) int {
	for _, card := range cards {
		if len(Markdown([]Card{card})) > room {
			card.Fields = Fields{Title: card.Title}
		}
		if room -= len(Markdown([]Card{card})); room < 0 {
			return 0
		}
		v.Cards = append(v.Cards, card)
	}
	return room
}
