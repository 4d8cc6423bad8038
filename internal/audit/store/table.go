package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
)

// A table is a relation, and what is read of it.
type table struct {
	*relation
	path   string
	target *journal.Target
	// only leaves out the rows of tables that inherit from this one.
	only bool
	// read holds the columns that are audited, and public the same for reports.
	read   []*column
	public []*Column
	// keys holds the columns of the unique key, then the others that name a row.
	keys []*column
	// label holds the indexes in keys of the columns that name a row in reports.
	label []int
	// identity is the number of keys by which a fix finds a row.
	identity int
	// rest holds the columns that tell a row from a later one with its rowid.
	rest []*column
}

// chooseColumns notes in used the names that it finds. whole says that the table was not named.
func (t *table) chooseColumns(o Options, whole bool, used map[string]bool) error {
	wanted := o.named()
	if len(o.Columns) == 0 && !whole && t.column(defaultColumn) != nil {
		wanted = []string{defaultColumn}
	}
	add := func(c *column, named bool) {
		if !slices.Contains(t.read, c) {
			t.read, t.public = append(t.read, c), append(t.public, &Column{Table: t.path, Name: c.name, Named: named})
		}
	}
	var absent error
	for _, name := range wanted {
		i, err := pick("column", columnNames(t.columns), name)
		switch {
		case errors.Is(err, errNoSuchName):
			absent = fmt.Errorf("--column: in %s, %w", t.path, err)
		case err != nil:
			return fmt.Errorf("--column: in %s, %w", t.path, err)
		case t.columns[i].bytes != "":
			add(t.columns[i], true)
			used[name] = true
		case !whole:
			return fmt.Errorf("--column: %s has the type %s, which cannot be audited", t.columns[i].name, t.columns[i].typeName)
		}
	}
	for _, c := range t.columns {
		if wanted == nil && c.bytes != "" {
			add(c, isDefaultColumn(c.name))
		}
	}
	if len(t.read) > 0 {
		return nil
	}
	return absent
}

func (t *table) chooseKeys(key []string, fix bool) error {
	named, err := pickKey(columnNames(t.columns), key)
	if err != nil {
		return err
	}
	label := t.unique
	if t.rowid {
		label = t.primary
	}
	if len(key) > 0 || len(label) == 0 {
		label = nil
		for _, i := range named {
			label = append(label, t.columns[i])
		}
	}
	if len(label) == 0 {
		label = t.unique
	}
	t.keys = slices.Clone(t.unique)
	for _, c := range label {
		if !slices.Contains(t.keys, c) {
			t.keys = append(t.keys, c)
		}
		t.label = append(t.label, slices.Index(t.keys, c))
	}
	t.identity = len(t.unique)
	if t.rowid || t.identity == 0 {
		t.identity = len(t.keys)
	}
	if fix && t.rowid {
		t.rest = slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return c.generated })
	}
	return nil
}

func (t *table) whyReadOnly(c *column) error {
	switch {
	case t.view:
		return errors.New("it is in a view: fix the table behind it")
	case t.identity == 0:
		return errors.New("its table has no primary key: name the columns that identify a row with --key")
	case slices.Contains(t.keys[:t.identity], c):
		return errKeyColumn
	case c.generated:
		return errors.New("it is generated from other columns")
	case c.assignParam == "":
		return fmt.Errorf("a column of its kind (%s) cannot be written exactly", c.typeName)
	}
	return nil
}

// unread reports a part of the table that the database keeps from this account without a word.
func (t *table) unread() error {
	switch {
	case t.hiddenRows:
		return errors.New("row-level security may hide rows from this role, and those were not read: connect as a role with BYPASSRLS")
	case t.hiddenColumns && slices.ContainsFunc(t.public, func(c *Column) bool { return !c.Named }):
		return errors.New("this account may not see every column: grant it SELECT on the table, or name columns with --column")
	}
	return nil
}

func (t *table) name(r *Row) (name string) {
	if t.label == nil {
		return fmt.Sprint("row ", r.number)
	}
	for n, i := range t.label {
		if n > 0 {
			name += ","
		}
		name += keyText(r.values[len(t.read)+i])
	}
	if name == "" {
		return `""`
	}
	return name
}

// restChecksum sums up the values of the columns that none of the cells is in.
func restChecksum(columns []*column, values []any, cells []journal.Cell) string {
	h := sha256.New()
	for i, c := range columns {
		if !slices.ContainsFunc(cells, func(cell journal.Cell) bool { return cell.Column == c.name }) {
			value := encodeKey(values[i])
			fmt.Fprint(h, len(value), ":", value)
		}
	}
	return fmt.Sprintf("%s%.16x", checksumPrefix, h.Sum(nil))
}

func keyText(key any) string {
	switch v := key.(type) {
	case nil:
		return "NULL"
	case string:
		return v
	case int64:
		return strconv.FormatInt(v, 10)
	case []byte:
		return fmt.Sprintf("%X", v)
	}
	return fmt.Sprint(key)
}

// encodeKey keeps a value's type, as SQLite tells 1 from '1'.
func encodeKey(key any) string {
	switch v := key.(type) {
	case nil:
		return "null"
	case []byte:
		return "blob:" + string(v)
	case int64:
		return fmt.Sprint("integer:", v)
	case float64:
		return fmt.Sprint("real:", v)
	}
	return fmt.Sprint("text:", key)
}

func decodeKeys[S ~string](keys []S) (values []any, err error) {
	values = make([]any, len(keys))
	for i := 0; i < len(keys) && err == nil; i++ {
		switch kind, text, _ := strings.Cut(string(keys[i]), ":"); kind {
		case "null":
		case "blob":
			values[i] = []byte(text)
		case "integer":
			values[i], err = strconv.ParseInt(text, 10, 64)
		case "real":
			values[i], err = strconv.ParseFloat(text, 64)
		case "text":
			values[i] = text
		default:
			err = errBadKey
		}
	}
	return values, err
}
