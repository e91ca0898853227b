package agent

import (
	"cmp"

	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/store"
	"github.com/cairn-app/cairn/backend/thread"
	"github.com/cairn-app/cairn/backend/tools"
)

// topic is one thing that the model is kept informed of.
type topic struct {
	heading string
	read    func() (string, error)
}

// brief tells the model what has changed in the goals and on the board. It
// appends messages and leaves the system prompt alone, so that prompt caches hit.
func (t *turn) brief() error {
	config := t.runner.config
	for _, topic := range []topic{
		{"The person's long-term goals", func() (string, error) { return config.Goals(t.ctx) }},
		{"This conversation's goal", t.describeGoal},
		{"The task board", func() (string, error) { return config.Board(t.ctx, t.profile.Actor.BoardID) }},
	} {
		if err := t.state(topic); err != nil {
			return err
		}
	}
	return nil
}

// state carries on without what cannot be read, and tells the person once.
func (t *turn) state(topic topic) error {
	content, unreadable := topic.read()
	if err := t.ctx.Err(); err != nil {
		return err
	}
	if unreadable != nil {
		content = "This cannot be read at the moment."
	}
	text := cairnMark + topic.heading + ":\n" + cutToFit(cmp.Or(content, "None."), t.history.room/5)
	if before := t.history.stated[topic.heading]; text == before || content == "" && before == "" {
		return nil
	}
	return t.write(func(tx *store.Tx) error {
		err := t.append(tx, thread.Message{Role: thread.RoleContext, Topic: topic.heading, Text: text})
		if err != nil || unreadable == nil {
			return err
		}
		return thread.Notify(tx, t.threadID, t.origin, fault.From(unreadable).Text)
	})
}

// follow extends the history. Where a briefing has come after a message that is
// still unanswered, as on a retry, it points the model back to that message.
func (t *turn) follow() error {
	if err := t.read(t.history.follow); err != nil || !t.history.buriesQuestion() {
		return err
	}
	if err := t.write(func(tx *store.Tx) error {
		return t.append(tx, thread.Message{Role: thread.RoleContext, Text: answerPrompt})
	}); err != nil {
		return err
	}
	return t.read(t.history.follow)
}

func (t *turn) describeGoal() (text string, err error) {
	err = t.read(func(tx *store.Tx) error {
		goal, err := thread.GoalOf(tx, t.threadID)
		if goal != nil {
			text = tools.DescribeThreadGoal(goal)
		}
		return err
	})
	return text, err
}
