package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/input"
)

// These bound the memory for an export whose names are data.
const (
	maxFields     = 10_000
	maxFieldBytes = 300
)

var (
	errKeyColumn   = errors.New("it is part of the key, by which undo finds a row")
	errOtherFields = errors.New("the export has too many fields, or too long a name, to tell them apart: name the field with --column")
)

// fields holds the columns of an export that has no header, as they are met.
type fields struct {
	// named are those to read, or nil for all. key is those that name a row.
	named, key []*Column
	// isHTML says which fields hold HTML even if they are not named.
	isHTML func(name string) bool

	mu     sync.RWMutex
	byName map[string]*Column
	other  *Column
}

func newFields(o Options, defaultKey ...string) *fields {
	f := &fields{byName: map[string]*Column{}, other: &Column{Name: "(other fields)", ReadOnly: errOtherFields}}
	for _, name := range o.Key {
		f.key = append(f.key, &Column{Name: name, Named: true})
	}
	if f.key == nil {
		for _, name := range defaultKey {
			f.key = append(f.key, &Column{Name: name})
		}
	}
	for _, name := range o.named() {
		f.named = append(f.named, &Column{Name: name, Named: true, Alone: len(o.Columns) == 1})
	}
	return f
}

// column returns the column of a field that was not named.
func (f *fields) column(name string) *Column {
	f.mu.RLock()
	c, full := f.byName[name], len(f.byName) >= maxFields
	f.mu.RUnlock()
	if c != nil {
		return c
	} else if full || len(name) > maxFieldBytes {
		return f.other
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if c = f.byName[name]; c == nil {
		c = &Column{Name: strings.Clone(name), Named: f.isHTML(name)}
		if slices.ContainsFunc(f.key, func(key *Column) bool { return input.SameName(key.Name, name) }) {
			c.ReadOnly = errKeyColumn
		}
		f.byName[c.Name] = c
	}
	return c
}

func (c *Column) see() {
	if !c.seen.Load() {
		c.seen.Store(true)
	}
}

// missing reports a name that no row had. Without a header, a misspelt one shows only in that.
func (f *fields) missing(hint string) error {
	for i, c := range slices.Concat(f.named, f.key) {
		flag := "--column"
		if i >= len(f.named) {
			flag = "--key"
		}
		if c.Named && !c.seen.Load() {
			return fmt.Errorf("no record has a field %q: name one with %s; %s", c.Name, flag, hint)
		}
	}
	return nil
}

// numberRepeats sets the index of records in which a column may occur again.
func numberRepeats(records []Record) {
	const few = 16
	if len(records) > few {
		counts := map[*Column]int{}
		for i := range records {
			records[i].index = counts[records[i].Column]
			counts[records[i].Column]++
		}
		return
	}
	for i := range records {
		for j := range i {
			if records[j].Column == records[i].Column {
				records[i].index++
			}
		}
	}
}
