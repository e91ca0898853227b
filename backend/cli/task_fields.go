package cli

import (
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn-app/cairn/backend/board"
	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/quickadd"
	"github.com/cairn-app/cairn/backend/recur"
)

// textFlags maps the flags that are passed on as typed to their fields.
var textFlags = []struct{ flag, field, usage string }{
	{"title", "title", ""},
	{"description", "description", "what the card is about"},
	{"objective", "objective", "what the work is for"},
	{"notes", "notes", "notes"},
	{"agent", "agent", "the agent that should run it, such as orchestrator"},
	{"approval", "approvalMode", "required or not_required"},
	{"repeat", "recurrence", "daily, weekdays, weekly, \"monthly on 31\", \"every 2 weeks\" or a cron line"},
	{"goal", "goalId", "the long-term goal that it serves, such as g1"},
	{"thread", "threadId", "the conversation to attach it to"},
}

// fieldFlags adds a flag for each common field. The function that it returns gives those that were used.
func fieldFlags(command *cobra.Command) func() (fields, error) {
	flags := command.Flags()
	for _, f := range textFlags[1:] {
		flags.String(f.flag, "", f.usage)
	}
	due := flags.String("due", "", "2027-01-31, friday, \"tomorrow 9am\", 明天")
	priority := flags.String("priority", "", "none, low, medium, high or urgent")
	folder := flags.String("folder", "", "the folder that its runs work in")
	budget := flags.Int64("budget", 0, "tokens for each run")
	labels := flags.StringSlice("label", nil, "a label; repeatable")
	steps := flags.StringArray("step", nil, "a step of the plan; repeatable")
	allowed := flags.StringArray("allow", nil, "a command that its runs may use without asking; repeatable")
	criteria := flags.StringArray("criterion", nil, "an acceptance criterion; repeatable")
	checks := flags.StringArray("check", nil, "the command that proves each criterion in turn; repeatable")

	return func() (fields, error) {
		set := fields{}
		for _, f := range textFlags {
			if flags.Changed(f.flag) {
				set[f.field] = flags.Lookup(f.flag).Value.String()
			}
		}
		for _, f := range []struct {
			flag, field string
			value       func() (any, error)
		}{
			{"due", "due", func() (any, error) { return quickadd.Due(*due, recur.WallClock(time.Now())) }},
			{"priority", "priority", func() (any, error) { return quickadd.Priority(*priority) }},
			{"folder", "folder", func() (any, error) { return absolute(*folder) }},
			{"budget", "tokenBudget", func() (any, error) { return *budget, nil }},
			{"label", "labels", func() (any, error) { return *labels, nil }},
			{"step", "plan", func() (any, error) { return *steps, nil }},
			{"allow", "allowedCommands", func() (any, error) { return *allowed, nil }},
			{"criterion", "criteria", func() (any, error) { return criteriaOf(*criteria, *checks) }},
			{"check", "criteria", func() (any, error) { return criteriaOf(*criteria, *checks) }},
		} {
			if !flags.Changed(f.flag) {
				continue
			}
			value, err := f.value()
			if err != nil {
				return nil, err
			}
			set[f.field] = value
		}
		return set, nil
	}
}

// absolute resolves a path here, since the workspace's owner may run in another folder.
func absolute(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	return filepath.Abs(path)
}

func criteriaOf(texts, checks []string) ([]board.Criterion, error) {
	if len(checks) > len(texts) {
		return nil, fault.New(fault.Invalid, "Each --check needs a --criterion that it proves.")
	}
	criteria := board.Restate(nil, texts)
	for i, check := range checks {
		criteria[i].Check = check
	}
	return criteria, nil
}
