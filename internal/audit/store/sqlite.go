package store

import (
	"context"
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/input"
)

func sqliteDialect(dsn string) dialect {
	return dialect{
		driver: "sqlite", dsn: dsn, quoteMark: `"`, rowValues: true,
		beginRead: []string{"BEGIN"}, beginWrite: []string{"BEGIN IMMEDIATE"},
		// A table's own ON CONFLICT REPLACE would delete another row.
		update: "UPDATE OR ABORT ",
		tables: `SELECT schema, name, 1, type = 'view' FROM pragma_table_list
			WHERE schema = 'main' AND type <> 'shadow' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`,
		describe: describeSQLite,
	}
}

func sqliteColumn(d *database, name string) *column {
	quoted := d.quote(name)
	// The plus sign hides the declared type, by which SQLite and its driver convert values.
	return &column{
		name: name, quoted: quoted, keyRead: "+" + quoted, keyParam: "?",
		bytes: "+" + quoted, length: "octet_length(" + quoted + ")", bytesParam: "? COLLATE BINARY", assignParam: "?",
	}
}

func describeSQLite(ctx context.Context, d *database, r *relation) error {
	var name string
	var primary bool
	err := d.each(ctx, `SELECT name, pk > 0 FROM pragma_table_xinfo(?) WHERE hidden <> 1 ORDER BY pk, cid`,
		[]any{r.name}, []any{&name, &primary}, func() error {
			c := sqliteColumn(d, name)
			if r.columns = append(r.columns, c); primary {
				r.primary = append(r.primary, c)
			}
			return nil
		})
	if err != nil || r.view {
		return err
	}
	var withoutRowid, indexed bool
	err = d.conn.QueryRowContext(ctx, `SELECT wr, EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk')
		FROM pragma_table_list(?1)`, r.name).Scan(&withoutRowid, &indexed)
	if err != nil {
		return err
	}
	// A primary key without an index is the rowid. Any other may hold NULLs.
	if r.unique = r.primary; withoutRowid {
		return nil
	} else if len(r.primary) == 0 || indexed {
		r.unique = nil
		for _, name := range []string{"rowid", "_rowid_", "oid"} {
			if !slices.ContainsFunc(r.columns, func(c *column) bool { return input.SameName(c.name, name) }) {
				r.unique, r.rowid = []*column{sqliteColumn(d, name)}, true
				r.columns = append(r.columns, r.unique[0])
				break
			}
		}
	}
	if r.unique == nil {
		return nil
	}
	key, table := r.unique[0].quoted, d.quoteRelation(r)
	return d.conn.QueryRowContext(ctx, "SELECT coalesce(CAST((SELECT max("+key+") FROM "+table+") - (SELECT min("+key+") FROM "+
		table+") + 1 AS INTEGER), 0)").Scan(&r.rows)
}
