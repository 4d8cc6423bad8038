package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/htmlsieve/htmlsieve/internal/audit"
	"github.com/htmlsieve/htmlsieve/internal/audit/view"
)

type undoCmd struct {
	Journal  string   `arg:"" help:"The file that audit --fix wrote."`
	Database []string `arg:"" optional:"" help:"The database's URL, env:NAME or SQLite file, if it has moved or needs a password."`
	Format   string   `short:"f" enum:"text,json" default:"text" placeholder:"FORMAT" help:"text or json. Default: text."`
}

func (*undoCmd) Help() string {
	return `A record that was changed after the fix is skipped and reported. A journal holds no password: undo takes it from the variable that the fix used, from PGPASSWORD, ~/.pgpass or MYSQL_PWD, or from a URL after the journal.

Examples:

    htmlsieve undo fix.journal
    htmlsieve undo fix.journal env:DATABASE_URL`
}

// Validate counts the arguments itself, as kong would quote one too many, password and all.
func (c *undoCmd) Validate() error {
	if len(c.Database) > 1 {
		return errors.New("expected one journal, and at most one database")
	}
	return refuseAddresses(c.Journal)
}

func (c *undoCmd) Run(ctx context.Context, env *Env) error {
	var address string
	if len(c.Database) > 0 {
		address = c.Database[0]
	}
	u, err := audit.Undo(ctx, c.Journal, address, func(p audit.Problem) { env.fail(errors.New(p.String())) })
	if err != nil {
		return err
	}
	if u.Torn {
		fmt.Fprintln(env.Stderr, "htmlsieve: the journal's last line is cut off, as after an interrupted run, and was ignored")
	}
	if c.Format == "json" {
		err = writeJSONLine(env.Stdout, u)
	} else {
		err = view.Undone(env.Stdout, u)
	}
	switch {
	case err != nil:
		return err
	case u.Incomplete:
		return errIncomplete
	case u.Skipped > 0:
		return errFound
	}
	return nil
}
