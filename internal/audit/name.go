package audit

import (
	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/report"
)

// A recordName is what reports call a record.
type recordName struct {
	report.Record
	// alone says that the source is read for one column, so that the key suffices.
	alone bool
}

func nameOf(path, key string, r *store.Record) recordName {
	n := recordName{Record: report.Record{Path: path, Key: key}, alone: r.Column == nil || r.Column.Alone}
	if r.Part != "" && key == "" {
		n.Path += "#" + r.Part
	} else if r.Part != "" {
		n.Key += "/" + r.Part
	}
	if r.Column != nil {
		n.Field = r.Column.Name
	}
	return n
}

// name returns PATH#KEY:FIELD, with only the parts that tell records apart.
func (n recordName) name(withPath bool) string {
	name := n.Key
	switch {
	case n.Key == "":
		name = n.Path
	case withPath:
		name = n.Path + "#" + n.Key
	}
	if !n.alone && n.Field != "" {
		name += ":" + n.Field
	}
	return name
}

// label is the name in a summary. several says that there is more than one source.
func (n recordName) label(c *store.Column, several bool) string {
	return n.name(several || !n.alone && c.Table != "")
}

func (n recordName) problem(kind ProblemKind, message string) *Problem {
	p := &Problem{Kind: kind, Path: n.Path, Key: n.Key, Message: message}
	if !n.alone {
		p.Field = n.Field
	}
	return p
}
