package core

import (
	"path/filepath"

	"github.com/cairn-app/cairn/backend/settings"
)

type models struct {
	settings *settings.Store
	secrets  *settings.Secrets
}

func (c *Core) wireModels() {
	m := &c.models
	m.settings = settings.NewStore(filepath.Join(c.Dir, "config.toml"), c.DB.Bus)
	m.secrets = settings.NewSecrets(settings.SystemKeyring{})
	c.Ops.Add(m.settings.Module())
	c.inBackground("settings", m.settings.Watch)
}

// Settings returns the workspace's settings.
func (c *Core) Settings() *settings.Store { return c.models.settings }
