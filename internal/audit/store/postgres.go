package store

import (
	"context"
	"strings"
)

// postgresLockTimeout keeps a statement from waiting for ever, with other sessions in line behind it.
const postgresLockTimeout = "; SET LOCAL lock_timeout = '10s'"

var postgresDialect = dialect{
	quoteMark: `"`, numbered: true, rowValues: true, update: "UPDATE ",
	beginRead: "BEGIN READ ONLY" + postgresLockTimeout, beginWrite: "BEGIN ISOLATION LEVEL READ COMMITTED" + postgresLockTimeout,
	// A partition is read through its table.
	tables: `SELECT n.nspname, c.relname, pg_table_is_visible(c.oid), c.relkind IN ('v', 'm'),
			c.relkind IN ('r', 'p', 'm') AND NOT c.relispartition AND c.relispopulated AND c.relpersistence <> 't'
		FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
		WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname NOT IN ('pg_catalog', 'information_schema')
		ORDER BY 1, 2`,
	describe: describePostgres, hazards: postgresHazards,
}

func postgresHazards(ctx context.Context, d *database, r *relation) (h Hazards, err error) {
	// An update reaches the partitions and heirs of a table. Bit 16 of tgtype is UPDATE.
	const family = `WITH RECURSIVE family (id) AS (SELECT $1::text::regclass::oid UNION SELECT inhrelid FROM pg_inherits, family WHERE inhparent = id) `
	h.Triggers, err = d.strings(ctx, family+`SELECT tgname FROM pg_trigger, family
			WHERE tgrelid = id AND NOT tgisinternal AND tgenabled <> 'D' AND tgtype & 16 <> 0
		UNION SELECT rulename FROM pg_rewrite, family WHERE ev_class = id AND ev_type = '2' AND ev_enabled <> 'D' ORDER BY 1`, d.quoteRelation(r))
	if err == nil {
		h.Linked, err = d.strings(ctx, family+`SELECT attname FROM pg_constraint, pg_attribute, family WHERE contype = 'f' AND attrelid = id
			AND (conrelid = id AND attnum = ANY (conkey) OR confrelid = id AND attnum = ANY (confkey))`, d.quoteRelation(r))
	}
	return h, err
}

// postgresColumn describes a column by the category of its type, and the name of that type under any domain.
func postgresColumn(d *database, name, typeName, category, base string) *column {
	quoted := d.quote(name)
	c := &column{name: name, quoted: quoted, typeName: typeName, keyRead: quoted + "::text", keyParam: "?", bytesParam: "?::bytea"}
	text, assign := quoted+"::text", "convert_from(?::bytea, getdatabaseencoding())"
	switch {
	case base == "bytea":
		c.bytes, c.length, c.assignParam, c.blob = quoted, "octet_length("+quoted+")", "?::bytea", true
		return c
	case base == "json", base == "jsonb", base == "xml":
		c.assignParam, c.json = assign+"::"+base, base != "xml"
	case category == "S":
		c.assignParam = assign
		if base == "bpchar" {
			c.pad = " "
		}
	case category == "A", category == "C", base == "hstore":
		text, c.json = "to_json("+quoted+")::text", true
		// Alone, a parameter would be a record of no type.
		c.keyParam = "?::text::" + typeName
	default:
		return c
	}
	// Converting to the database's own encoding gives the stored bytes.
	c.bytes, c.length = "convert_to("+text+", getdatabaseencoding())", "octet_length("+text+")"
	return c
}

func describePostgres(ctx context.Context, d *database, r *relation) error {
	var id int64
	var charset string
	err := d.conn.QueryRowContext(ctx, `SELECT c.oid::bigint, getdatabaseencoding(), reltuples::bigint, row_security_active(c.oid), relhassubclass AND relkind = 'r'
		FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = $1 AND relname = $2`,
		r.schema, r.name).Scan(&id, &charset, &r.rows, &r.hiddenRows, &r.inherited)
	if err != nil {
		return err
	}
	var name, typeName, category, base string
	var generated, numbers bool
	err = d.each(ctx, `WITH RECURSIVE typed (attnum, type) AS (
			SELECT attnum, atttypid FROM pg_attribute WHERE attrelid = $1::bigint::oid AND attnum > 0 AND NOT attisdropped
			UNION SELECT attnum, typbasetype FROM typed JOIN pg_type t ON t.oid = type WHERE typtype = 'd')
		SELECT attname, format_type(atttypid, atttypmod), t.typcategory::text, t.typname, attgenerated <> '',
			coalesce(e.typcategory IN ('N', 'B', 'D', 'E') OR e.typname = 'uuid', false)
		FROM typed JOIN pg_attribute a ON attrelid = $1::bigint::oid AND a.attnum = typed.attnum
		JOIN pg_type t ON t.oid = type AND t.typtype <> 'd' LEFT JOIN pg_type e ON e.oid = t.typelem AND t.typcategory = 'A' ORDER BY a.attnum`,
		[]any{id}, []any{&name, &typeName, &category, &base, &generated, &numbers}, func() error {
			c := postgresColumn(d, name, typeName, category, base)
			c.generated = generated
			if numbers {
				c.bytes = ""
			} else if !c.blob && charset != "SQL_ASCII" {
				c.setEncoding(postgresLabel(charset))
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
		WHERE i.indrelid = $1::bigint::oid AND i.indisunique AND i.indisvalid AND i.indpred IS NULL
			AND k.place <= i.indnkeyatts AND NOT (c.relhassubclass AND c.relkind = 'r')
		ORDER BY i.indisprimary DESC, i.indexrelid, k.place`, id)
}

// postgresLabel returns the label that browsers know an encoding by.
func postgresLabel(charset string) string {
	return strings.NewReplacer("LATIN7", "iso-8859-13", "LATIN8", "iso-8859-14", "LATIN9", "iso-8859-15", "LATIN10", "iso-8859-16",
		"WIN866", "ibm866", "WIN", "windows-", "KOI8", "koi8-", "EUC_CN", "gb2312", "_", "-").Replace(charset)
}
