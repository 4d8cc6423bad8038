package store

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"modernc.org/sqlite"
)

var sqliteDialect = dialect{
	quoteMark: `"`, rowValues: true, beginRead: "BEGIN", beginWrite: "BEGIN IMMEDIATE",
	// A table's own ON CONFLICT REPLACE would delete another row.
	update: "UPDATE OR ABORT ",
	tables: `SELECT schema, name, 1, type = 'view', type <> 'view' FROM pragma_table_list
		WHERE schema = 'main' AND type <> 'shadow' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`,
	describe: describeSQLite, hazards: sqliteHazards,
}

// sqliteCode returns the primary result code of an error of SQLite, or 0.
func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

var (
	// sqliteToken matches a comment, a quoted name or a word.
	sqliteToken = regexp.MustCompile("(?s)--[^\n]*|/\\*.*?\\*/|'[^']*'|\"[^\"]*\"|`[^`]*`|\\[[^]]*]|[\\w$[:^ascii:]]+")
	// See https://sqlite.org/datatype3.html#determination_of_column_affinity.
	sqliteTextType = regexp.MustCompile(`(?i)^$|char|clob|text|blob|json`)
)

func sqliteHazards(ctx context.Context, d *database, r *relation) (h Hazards, err error) {
	var name, text string
	err = d.each(ctx, `SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = ? COLLATE NOCASE ORDER BY name`,
		[]any{r.name}, []any{&name, &text}, func() error {
			// The event is the first of these words, none of which can be a bare name.
			words := sqliteToken.FindAllString(strings.ToUpper(text), -1)
			if i := slices.IndexFunc(words, func(w string) bool { return w == "UPDATE" || w == "INSERT" || w == "DELETE" }); i < 0 || words[i] == "UPDATE" {
				h.Triggers = append(h.Triggers, name)
			}
			return nil
		})
	if err == nil {
		h.Linked, err = d.strings(ctx, `SELECT "from" FROM pragma_foreign_key_list(?1) UNION
			SELECT k."to" FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
			WHERE t.type = 'table' AND k."table" = ?1 COLLATE NOCASE AND k."to" IS NOT NULL`, r.name)
	}
	return h, err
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
	var name, typeName string
	var primary, generated bool
	err := d.each(ctx, `SELECT name, type, pk > 0, hidden > 1 FROM pragma_table_xinfo(?) WHERE hidden <> 1 ORDER BY pk, cid`,
		[]any{r.name}, []any{&name, &typeName, &primary, &generated}, func() error {
			c := sqliteColumn(d, name)
			c.generated, c.numeric, c.blob = generated, !sqliteTextType.MatchString(typeName), strings.Contains(strings.ToLower(typeName), "blob")
			if r.columns = append(r.columns, c); primary {
				r.primary = append(r.primary, c)
			}
			return nil
		})
	if err != nil || r.view {
		return err
	}
	var withoutRowid, virtual, indexed bool
	err = d.conn.QueryRowContext(ctx, `SELECT wr, type = 'virtual', EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk')
		FROM pragma_table_list(?1)`, r.name).Scan(&withoutRowid, &virtual, &indexed)
	if err != nil {
		return err
	}
	for _, c := range r.columns {
		if virtual { // a search index may mirror another table, and an update would put it out of step
			c.assignParam, c.typeName = "", "virtual"
		}
	}
	// A primary key without an index is the rowid. Any other may hold NULLs.
	r.unique = r.primary
	if withoutRowid {
		return nil
	} else if len(r.primary) == 0 || indexed {
		r.unique = nil
		for _, name := range []string{"rowid", "_rowid_", "oid"} {
			if r.column(name) == nil {
				r.unique, r.rowid = []*column{sqliteColumn(d, name)}, true
				r.columns = append(r.columns, r.unique[0])
				break
			}
		}
	}
	if r.unique == nil {
		return nil
	}
	r.unique[0].bytes, r.unique[0].typeName = "", "integer"
	key, table := r.unique[0].quoted, d.quoteRelation(r)
	return d.conn.QueryRowContext(ctx, "SELECT coalesce(CAST((SELECT max("+key+") FROM "+table+") - (SELECT min("+key+") FROM "+
		table+") + 1 AS INTEGER), 0)").Scan(&r.rows)
}
