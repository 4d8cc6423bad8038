package store

import (
	"context"
	"fmt"
	"strings"
)

func mysqlDialect(dsn string) dialect {
	return dialect{
		driver: "mysql", dsn: dsn, quoteMark: "`", hexBytes: true,
		// Without strict mode, the server cuts a value that does not fit. Local time repeats an hour a year.
		setUp:     []string{"SET sql_mode = 'STRICT_ALL_TABLES', time_zone = '+00:00', innodb_lock_wait_timeout = 10, net_write_timeout = 3600"},
		beginRead: []string{"START TRANSACTION READ ONLY"}, beginWrite: []string{"START TRANSACTION"},
		update: "UPDATE ",
		tables: `SELECT table_schema, table_name, table_schema <=> DATABASE(), table_type = 'VIEW' FROM information_schema.tables
			WHERE table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema') ORDER BY 1, 2`,
		describe: describeMySQL,
	}
}

func describeMySQL(ctx context.Context, d *database, r *relation) error {
	const where = " WHERE table_schema = ? AND table_name = ?"
	args := []any{r.schema, r.name}
	if err := d.conn.QueryRowContext(ctx, "SELECT coalesce(table_rows, 0) FROM information_schema.tables"+where, args...).Scan(&r.rows); err != nil {
		return err
	}
	var name, typeName, charset, extra string
	var precision, scale int
	err := d.each(ctx, `SELECT column_name, data_type, coalesce(character_set_name, ''), extra,
		coalesce(numeric_precision, 0), coalesce(numeric_scale, 0) FROM information_schema.columns`+where+" ORDER BY ordinal_position",
		args, []any{&name, &typeName, &charset, &extra, &precision, &scale}, func() error {
			c := &column{name: name, quoted: d.quote(name), typeName: typeName, touched: strings.Contains(strings.ToLower(extra), "on update")}
			c.keyRead, c.keyParam = "CAST("+c.quoted+" AS CHAR)", "?"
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
				c.assignParam = "CAST(? AS BINARY)"
			case is("char"), is("text"):
				c.assignParam = "CONVERT(CAST(? AS BINARY) USING " + d.quote(charset) + ")"
				c.setEncoding(mysqlLabel(charset))
				c.narrow = charset == "utf8" || charset == "utf8mb3" || charset == "ucs2"
			}
			if c.assignParam != "" && charset != "utf32" {
				// A collation ignores letter case and trailing spaces; bytes do not.
				c.bytes, c.length = "CAST("+c.quoted+" AS BINARY)", "LENGTH("+c.quoted+")"
			} else {
				c.typeName = strings.TrimSpace(charset + " " + typeName)
			}
			r.columns = append(r.columns, c)
			return nil
		})
	if err != nil {
		return err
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
