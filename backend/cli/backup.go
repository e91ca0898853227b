package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn-app/cairn/backend/backup"
	"github.com/cairn-app/cairn/backend/op"
)

func (a *app) backup() *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "List the backups, newest first", Args: cobra.NoArgs, Example: "  cairn backup list",
		RunE: func(command *cobra.Command, _ []string) error {
			return show(a, command, "backup.list", op.None{}, func(state backup.Backups) {
				a.table([]string{"MADE", "KIND", "SIZE", "NAME"}, rowsOf(state.Backups, func(b backup.Backup) []string {
					return []string{localTime(b.At), string(b.Kind), fmt.Sprintf("%.1f MB", float64(b.Bytes)/1e6), b.Name}
				}))
			})
		},
	}
	create := &cobra.Command{
		Use: "create", Short: "Back the database up now", Args: cobra.NoArgs, Example: "  cairn backup create",
		RunE: func(command *cobra.Command, _ []string) error {
			return show(a, command, "backup.create", op.None{}, func(made backup.Backup) { a.say("%s", made.Name) })
		},
	}
	restore := &cobra.Command{
		Use: "restore [NAME]", Short: "Restore a backup, by default the newest that is sound", Args: cobra.MaximumNArgs(1),
		Example: "  cairn backup restore",
		RunE: func(command *cobra.Command, name []string) error {
			return show(a, command, "backup.restore", fields{"name": strings.Join(name, "")}, func(restored backup.Backup) {
				a.say("Restored the backup of %s. The database that it replaced is among the backups.", localTime(restored.At))
				a.say("Unattended work is paused until you run `cairn run unpause`.")
			})
		},
	}
	return group("backup", "Back up and restore the database", list, create, restore)
}
