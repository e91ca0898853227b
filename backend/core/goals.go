package core

import (
	"context"

	"github.com/cairn-app/cairn/backend/goals"
	"github.com/cairn-app/cairn/backend/tools"
)

type longTermGoals struct {
	service *goals.Service
}

func (c *Core) wireGoals() {
	service := goals.NewService(c.DB, c.Dir)
	c.goals.service = service
	c.Ops.Add(service.Module(), tools.LongTermGoals(service))
	c.inBackground("goals file", service.Watch)
}

// goalsPrompt may be handed out before the goals are wired.
func (c *Core) goalsPrompt(ctx context.Context) (string, error) { return c.goals.service.Prompt(ctx) }
