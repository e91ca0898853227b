package reflection

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/goals"
	"github.com/cairn-app/cairn/backend/memory"
)

const (
	reasonLength  = 400
	excerptLength = 240
	maxProposals  = 2 * goals.MaxGoals
)

// proposal is one change as the model wrote it.
type proposal struct {
	Action string `json:"action"`
	Goal   string `json:"goal"`
	Text   string `json:"text"`
	Cites  labels `json:"cites"`
	Quote  string `json:"quote"`
	Reason string `json:"reason"`
}

// labels also takes a single label in place of a list, as small models write it.
type labels []string

func (l *labels) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*l = strings.Split(one, ",")
		return nil
	}
	return json.Unmarshal(data, (*[]string)(l))
}

// parseAnswer finds the answer's object among any prose, fences or inline thinking.
func parseAnswer(reply string) ([]proposal, bool) {
	if _, answer, found := strings.Cut(reply, "</think>"); found {
		reply = answer
	} else if strings.Contains(reply, "<think>") {
		return nil, false // Cut off while thinking, so any object in it is a draft.
	}
	for i, r := range reply {
		var answer struct {
			Changes []proposal `json:"changes"`
		}
		if r == '{' && json.NewDecoder(strings.NewReader(reply[i:])).Decode(&answer) == nil && answer.Changes != nil {
			return answer.Changes, len(answer.Changes) <= maxProposals
		}
	}
	return nil, false
}

// resolve checks a proposal against what the model was shown.
func (b brief) resolve(p proposal) (Change, error) {
	change := Change{Kind: Kind(bare(p.Action)), Text: strings.TrimSpace(p.Text), Reason: oneLine(p.Reason, reasonLength)}
	if !slices.Contains(change.Kind.Enum(), change.Kind) {
		return change, fault.New(fault.Invalid, "The action must be add, edit, achieve or delete.")
	}
	if change.Kind != Add {
		i := slices.IndexFunc(b.open, func(goal goals.Goal) bool { return goal.ID == bare(p.Goal) })
		if i < 0 {
			return change, fault.New(fault.NotFound, "It names no open goal.")
		}
		change.GoalID = b.open[i].ID
		if change.Kind == Edit {
			change.PreviousText = b.open[i].Text
		} else {
			change.Text = b.open[i].Text
		}
	}
	if change.Reason == "" {
		return change, fault.New(fault.Invalid, "It gives no reason.")
	}
	cited, err := b.cited(p.Cites)
	if err != nil {
		return change, err
	}
	for _, s := range cited {
		s.Excerpt = memory.Excerpt(s.Excerpt, p.Quote, excerptLength)
		change.Citations = append(change.Citations, s.Citation)
	}
	return change, checkQuote(change.Kind, cited, p.Quote)
}

func (b brief) cited(names labels) (cited []source, err error) {
	for _, name := range names {
		i := slices.IndexFunc(b.sources, func(s source) bool { return s.label == bare(name) })
		if i < 0 {
			return nil, errNoSource()
		}
		if !slices.Contains(cited, b.sources[i]) {
			cited = append(cited, b.sources[i])
		}
	}
	if len(cited) == 0 {
		return nil, errNoSource()
	}
	return cited, nil
}

func errNoSource() error {
	return fault.New(fault.NeedsEvidence, "It must cite a message, note or card that exists.")
}

// checkQuote holds a change that takes a goal off the list to words that were
// really written, so that silence cannot be given as the reason.
func checkQuote(kind Kind, cited []source, quote string) error {
	quotes := func(s source) bool {
		return len(letters(quote)) > 3 && strings.Contains(letters(s.Title+s.Excerpt), letters(quote))
	}
	switch {
	case kind == Achieve && !slices.ContainsFunc(cited, quotes):
		return fault.New(fault.NeedsEvidence, "Marking a goal achieved needs an exact quote from the record that shows it.")
	case kind == Delete && !slices.ContainsFunc(cited, func(s source) bool { return s.byPerson && quotes(s) }):
		return fault.New(fault.NeedsEvidence, "Deleting a goal needs an exact quote of the person giving it up.")
	}
	return nil
}

func bare(label string) string { return strings.ToLower(strings.Trim(label, "[] ")) }

// letters drops case, spaces and punctuation, which models do not copy faithfully.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
