// Command eval scores a model on a dozen reflections. It reads only the model's
// settings from the workspace, and runs each case in a temporary one.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/cairn-app/cairn/backend/actor"
	"github.com/cairn-app/cairn/backend/event"
	"github.com/cairn-app/cairn/backend/host"
	"github.com/cairn-app/cairn/backend/llm"
	"github.com/cairn-app/cairn/backend/settings"
)

const configName = "config.toml"

func main() {
	workspace := flag.String("workspace", cmp.Or(os.Getenv("CAIRN_WORKSPACE"), host.DefaultDir()), "the workspace whose model to use")
	maxOutput := flag.Int("max-output", 0, "the output cap in tokens (default: the model's setting)")
	flag.Parse()

	model := chooseModel(*workspace)
	model.MaxOutputTokens = cmp.Or(*maxOutput, model.MaxOutputTokens)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := evaluate(ctx, model, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

// chooseModel prefers the server that scripts/test-model.sh has started.
func chooseModel(workspace string) settings.Model {
	if url := os.Getenv("CAIRN_TEST_MODEL_URL"); url != "" {
		model := settings.Default().Model
		model.BaseURL, model.Name = url, os.Getenv("CAIRN_TEST_MODEL")
		model.ContextTokens, model.MaxOutputTokens, model.StallTimeout = 8192, 400, "20m"
		return model
	}
	return settings.NewStore(filepath.Join(workspace, configName), &event.Bus{}).Get().Model
}

type tally struct{ passed, total int }

func evaluate(ctx context.Context, model settings.Model, out io.Writer) error {
	if !model.Connected() {
		return errors.New("no model is connected. Choose one in Settings, or run `make eval TEST_MODEL=1`")
	}
	cases, err := loadCases()
	if err != nil {
		return err
	}
	var change, keep tally
	for _, c := range cases {
		run, err := c.reflect(actor.AsPerson(ctx), model)
		// A server that cannot be reached says nothing about its model.
		if _, unanswered := errors.AsType[*llm.Error](err); unanswered || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		group, verdict := &change, "FAIL"
		if len(c.Want) == 0 {
			group = &keep
		}
		if group.total++; err == nil && c.passes(run.Changes) {
			group.passed, verdict = group.passed+1, "pass"
		}
		report := fmt.Sprintf("%s  %s\n", verdict, c.Name)
		if err != nil {
			report += fmt.Sprintf("        %v\n", err)
		}
		for _, made := range run.Changes {
			report += fmt.Sprintf("        %s %s %q\n", made.Kind, made.GoalID, made.Text)
		}
		for _, refused := range run.Refused {
			report += fmt.Sprintf("        refused %s %q: %s\n", refused.Kind, refused.Text, refused.Why)
		}
		if _, err := io.WriteString(out, report); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(out, "\n%s scores %d of %d: %d of %d that call for a change, %d of %d that call for none.\n",
		cmp.Or(model.UtilityName, model.Name), change.passed+keep.passed, len(cases), change.passed, change.total, keep.passed, keep.total)
	return err
}
