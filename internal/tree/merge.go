package tree

import (
	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/limits"
)

// A merger collects the attributes that later html and body tags add to those
// elements. They join the arena at the end, so merging copies nothing twice.
type merger struct {
	targets []mergeTarget
}

type mergeTarget struct {
	id    ID
	attrs []Attr
	has   map[names.Name]bool
}

func (t *mergeTarget) add(attrs []Attr) {
	for _, a := range attrs {
		if !t.has[a.Name] {
			t.has[a.Name] = true
			t.attrs = append(t.attrs, a)
		}
	}
}

func (m *merger) target(d *Document, id ID) *mergeTarget {
	for i := range m.targets {
		if m.targets[i].id == id {
			return &m.targets[i]
		}
	}
	t := mergeTarget{id: id, has: make(map[names.Name]bool)}
	t.add(d.AttrsOf(&d.Nodes[id]))
	m.targets = append(m.targets, t)
	return &m.targets[len(m.targets)-1]
}

func (m *merger) finish(d *Document) {
	for _, t := range m.targets {
		start := len(d.Attrs)
		d.Attrs = append(d.Attrs, t.attrs...)
		d.Nodes[t.id].Attrs = Span{int32(start), int32(len(d.Attrs))}
	}
}

// mergeAttrs gives an element those attributes of the current tag that it lacks.
func (b *Builder) mergeAttrs(id ID) result {
	t := b.merged.target(&b.Document, id)
	if t.add(b.tokenAttrs()); len(t.attrs) > b.budget.Limits.Attributes {
		b.budget.Fail(limits.Attributes, int(b.tok.Start))
	}
	return done
}

func (b *Builder) tokenAttrs() []Attr { return b.Attrs[b.tok.attrs.Start:b.tok.attrs.End] }

// tokenAttrIs reports whether the current tag has the attribute, with one of
// the values in any ASCII letter case.
func (b *Builder) tokenAttrIs(name names.Name, values ...string) bool {
	if a := find(b.tokenAttrs(), name); a != nil {
		got := ascii.Lower(b.Value(a))
		for _, want := range values {
			if got == want {
				return true
			}
		}
	}
	return false
}
