package store

import (
	"context"
	"strings"
)

func postgresDialect(dsn string) dialect {
	return dialect{
		driver: "pgx", dsn: dsn, quoteMark: `"`, numbered: true, rowValues: true,
		beginRead:  []string{"BEGIN READ ONLY"},
		beginWrite: []string{"BEGIN ISOLATION LEVEL READ COMMITTED", "SET LOCAL lock_timeout = '10s'"},
		update:     "UPDATE ",
		tables: `SELECT n.nspname, c.relname, pg_table_is_visible(c.oid), c.relkind IN ('v', 'm')
			FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
			WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname NOT IN ('pg_catalog', 'information_schema')
			ORDER BY 1, 2`,
		describe: describePostgres,
	}
}

func describePostgres(ctx context.Context, d *database, r *relation) error {
	table := d.quoteRelation(r)
	var charset string
	err := d.conn.QueryRowContext(ctx, `SELECT getdatabaseencoding(), reltuples::bigint FROM pg_class WHERE oid = $1::text::regclass`,
		table).Scan(&charset, &r.rows)
	if err != nil {
		return err
	}
	var name, typeName string
	var isText, isBytes bool
	err = d.each(ctx, `SELECT a.attname, format_type(a.atttypid, NULL), t.typcategory = 'S' OR t.typname = 'xml',
			'bytea'::regtype IN (t.oid, t.typbasetype)
		FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
		WHERE a.attrelid = $1::text::regclass AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum`,
		[]any{table}, []any{&name, &typeName, &isText, &isBytes}, func() error {
			quoted := d.quote(name)
			c := &column{name: name, quoted: quoted, typeName: typeName, keyRead: quoted + "::text", keyParam: "?", bytesParam: "?::bytea"}
			switch {
			case isBytes:
				c.bytes, c.length, c.assignParam = quoted, "octet_length("+quoted+")", "?::bytea"
			case isText:
				// Converting to the database's own encoding gives the stored bytes.
				c.bytes, c.length = "convert_to("+quoted+"::text, getdatabaseencoding())", "octet_length("+quoted+"::text)"
				if c.assignParam = "convert_from(?::bytea, getdatabaseencoding())"; typeName == "xml" {
					c.assignParam += "::xml"
				}
				if charset != "SQL_ASCII" {
					c.setEncoding(postgresLabel(charset))
				}
			}
			r.columns = append(r.columns, c)
			return nil
		})
	if err != nil {
		return err
	}
	// An index does not reach the tables that inherit from this one.
	return d.chooseUnique(ctx, r, `SELECT i.indexrelid::text, coalesce(a.attname, ''), coalesce(a.attnotnull, false)
		FROM pg_index i JOIN pg_class c ON c.oid = i.indrelid
		CROSS JOIN unnest(i.indkey::int2[]) WITH ORDINALITY AS k (attnum, place)
		LEFT JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = k.attnum
		WHERE i.indrelid = $1::text::regclass AND i.indisunique AND i.indisvalid AND i.indpred IS NULL
			AND k.place <= i.indnkeyatts AND NOT (c.relhassubclass AND c.relkind = 'r')
		ORDER BY i.indisprimary DESC, i.indexrelid, k.place`, table)
}

// postgresLabel returns the label that browsers know an encoding by.
func postgresLabel(charset string) string {
	return strings.NewReplacer("LATIN7", "iso-8859-13", "LATIN8", "iso-8859-14", "LATIN9", "iso-8859-15", "LATIN10", "iso-8859-16",
		"WIN866", "ibm866", "WIN", "windows-", "KOI8", "koi8-", "EUC_CN", "gb2312", "_", "-").Replace(charset)
}
