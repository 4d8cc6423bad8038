package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-sql-driver/mysql"
)

var mysqlDialect = dialect{
	quoteMark: "`", hexBytes: true, update: "UPDATE ",
	// Without strict mode, the server cuts a value that does not fit. Local time repeats an hour a year.
	setUp:     "SET sql_mode = 'STRICT_ALL_TABLES', time_zone = '+00:00', innodb_lock_wait_timeout = 10, lock_wait_timeout = 10, net_write_timeout = 3600",
	beginRead: "START TRANSACTION READ ONLY", beginWrite: "START TRANSACTION",
	tables: `SELECT table_schema, table_name, table_schema <=> DATABASE(), table_type = 'VIEW',
			table_schema <=> DATABASE() AND table_type NOT IN ('VIEW', 'SEQUENCE') FROM information_schema.tables
		WHERE table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema') ORDER BY 1, 2`,
	describe: describeMySQL, hazards: mysqlHazards,
}

// The server's error numbers.
const (
	mysqlTableDenied     = 1142
	mysqlColumnDenied    = 1143
	mysqlLockWaitTimeout = 1205
)

func mysqlCode(err error) uint16 {
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return e.Number
	}
	return 0
}

// checkMySQLSeesAll fails for an account from which the catalog may hide tables
// and columns. Only one that may read all is told that a table does not exist.
func (d *database) checkMySQLSeesAll(ctx context.Context) error {
	if mysqlCode(d.run(ctx, "SELECT 1 FROM htmlsieve_no_such_table")) == mysqlTableDenied {
		return errors.New("this account may not see every table and column: grant it SELECT on the whole database, or name tables with --table")
	}
	return nil
}

func mysqlHazards(ctx context.Context, d *database, r *relation) (h Hazards, err error) {
	h.Triggers, err = d.strings(ctx, `SELECT trigger_name FROM information_schema.triggers
		WHERE event_object_schema = ? AND event_object_table = ? AND event_manipulation = 'UPDATE' ORDER BY 1`, r.schema, r.name)
	if err != nil {
		return h, err
	}
	// MySQL lists triggers only to an account that may create them, MariaDB to any that may write.
	grants, err := d.strings(ctx, "SHOW GRANTS")
	version, versionErr := d.strings(ctx, "SELECT VERSION()")
	if err = cmp.Or(err, versionErr); err != nil {
		return h, err
	}
	if all := strings.Join(grants, ""); !strings.Contains(version[0], "MariaDB") && !strings.Contains(all, "TRIGGER") && !strings.Contains(all, "ALL PRIVILEGES") {
		h.Triggers = append(h.Triggers, "any that are hidden from an account without the TRIGGER privilege")
	}
	h.Linked, err = d.strings(ctx, `SELECT column_name FROM information_schema.key_column_usage
			WHERE table_schema = ? AND table_name = ? AND referenced_table_name IS NOT NULL
		UNION SELECT referenced_column_name FROM information_schema.key_column_usage
			WHERE referenced_table_schema = ? AND referenced_table_name = ?`, r.schema, r.name, r.schema, r.name)
	return h, err
}

// setMySQLText makes a column one of text in the character set.
func (c *column) setMySQLText(d *database, charset string) {
	text := c.quoted
	if charset == "utf32" { // no browser reads it
		text, charset = "CONVERT("+text+" USING utf8mb4)", "utf8mb4"
	}
	// A collation ignores letter case and trailing spaces; bytes do not.
	c.bytes, c.length = "CAST("+text+" AS BINARY)", "LENGTH("+text+")"
	c.assignParam = "CONVERT(CAST(? AS BINARY) USING " + d.quote(charset) + ")"
	c.setEncoding(mysqlLabel(charset))
	c.narrow = charset == "utf8" || charset == "utf8mb3" || charset == "ucs2"
	if c.typeName == "char" {
		c.pad = cmp.Or(map[string]string{"utf-16be": "\x00 ", "utf-16le": " \x00"}[c.encoding], " ")
	}
}

func describeMySQL(ctx context.Context, d *database, r *relation) error {
	const where = " WHERE table_schema = ? AND table_name = ?"
	args := []any{r.schema, r.name}
	err := d.conn.QueryRowContext(ctx, `SELECT coalesce(table_rows, 0), NOT e.transactions <=> 'YES' OR t.engine = 'Aria'
		FROM information_schema.tables t LEFT JOIN information_schema.engines e ON e.engine = t.engine`+where, args...).Scan(&r.rows, &r.noRollback)
	if err != nil {
		return err
	}
	var name, typeName, charset, extra string
	var precision, scale, capacity int
	err = d.each(ctx, `SELECT column_name, data_type, coalesce(character_set_name, ''), lower(extra), coalesce(numeric_precision, 0),
		coalesce(numeric_scale, 0), least(coalesce(character_maximum_length, 0), 1 << 30) FROM information_schema.columns`+where+" ORDER BY ordinal_position",
		args, []any{&name, &typeName, &charset, &extra, &precision, &scale, &capacity}, func() error {
			c := &column{name: name, quoted: d.quote(name), typeName: typeName, touched: strings.Contains(extra, "on update"), capacity: capacity}
			c.keyRead, c.keyParam, c.generated = "CAST("+c.quoted+" AS CHAR)", "?", strings.Contains(extra, " generated")
			switch is := func(suffix string) bool { return strings.HasSuffix(typeName, suffix) }; {
			case is("int"), is("decimal"):
				// Compared with a string, a number would be rounded to a double.
				c.keyParam = fmt.Sprintf("CAST(? AS DECIMAL(%d, %d))", max(precision, 20), scale)
			case is("enum"), is("set"), is("bit"):
				// These sort by number.
				c.keyRead, c.keyParam = "CAST("+c.quoted+" + 0 AS CHAR)", "CAST(? AS UNSIGNED)"
			case is("float"):
				c.keyRead = "CAST(" + c.quoted + " + 0e0 AS CHAR)"
			case is("binary"), is("blob"):
				c.keyRead, c.keyParam = "HEX("+c.quoted+")", "UNHEX(?)"
				c.bytes, c.length, c.blob = c.quoted, "LENGTH("+c.quoted+")", true
				if typeName != "binary" { // which would pad a shorter value
					c.assignParam = "CAST(? AS BINARY)"
				}
			case is("json"): // MySQL's; that of MariaDB is longtext
				c.setMySQLText(d, "utf8mb4")
				c.json = true
			case is("char"), is("text"):
				c.setMySQLText(d, charset)
			}
			r.columns = append(r.columns, c)
			return nil
		})
	if err != nil {
		return err
	}
	if code := mysqlCode(d.run(ctx, "SELECT * FROM "+d.quoteRelation(r)+" LIMIT 0")); code == mysqlTableDenied || code == mysqlColumnDenied {
		r.hiddenColumns = true
	}
	return d.chooseUnique(ctx, r, `SELECT index_name, coalesce(column_name, ''), nullable = '' FROM information_schema.statistics`+
		where+" AND non_unique = 0 ORDER BY index_name = 'PRIMARY' DESC, index_name, seq_in_index", args...)
}

// mysqlLabel returns the label that browsers know a character set by.
func mysqlLabel(charset string) string {
	switch charset {
	case "utf8mb3", "utf8mb4":
		return "utf-8"
	case "utf16", "ucs2":
		return "utf-16be"
	case "utf16le":
		return "utf-16le"
	case "cp932":
		return "shift_jis"
	case "ujis", "eucjpms":
		return "euc-jp"
	case "euckr":
		return "euc-kr"
	case "koi8r":
		return "koi8-r"
	case "koi8u":
		return "koi8-u"
	case "latin7":
		return "iso-8859-13"
	case "tis620":
		return "tis-620"
	case "macroman":
		return "macintosh"
	}
	return charset
}
