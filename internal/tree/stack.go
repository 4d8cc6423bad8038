package tree

import "github.com/htmlsieve/htmlsieve/internal/names"

// An entry is an open element. It carries the answers to the searches that
// the standard makes down the stack, so none of them depends on its depth.
type entry struct {
	id ID
	// name is None for a foreign element, so that it matches no HTML name.
	name names.Name
	// key indexes stack.topmost, and shadowed is the value it had before.
	key, shadowed int32
	// These are indexes of the nearest entry, this one included, that bounds
	// the default scope; is special; stops the search for a list item to
	// close; and is an HTML element.
	scope, special, item, html int32
}

// stack is https://html.spec.whatwg.org/#stack-of-open-elements.
// Index 0 is the html element, which no search by name is after.
type stack struct {
	entries []entry
	// topmost holds the index of the last entry with each key, or 0.
	topmost []int32
	// foreign says whether the adjusted current node is SVG or MathML.
	foreign bool
}

func keyOf(ns names.Namespace, name names.Name) int32 {
	if ns == names.InHTML {
		return int32(name) * 2
	}
	return int32(name)*2 + 1
}

func (s *stack) len() int32  { return int32(len(s.entries)) }
func (s *stack) top() *entry { return &s.entries[len(s.entries)-1] }

func (s *stack) push(id ID, n *Node) {
	i := s.len()
	e := entry{id: id, key: keyOf(n.NS, n.Name)}
	if i > 0 {
		below := s.top()
		e.scope, e.special, e.item, e.html = below.scope, below.special, below.item, below.html
	}
	if n.NS == names.InHTML {
		e.name, e.html = n.Name, i
		if n.Name.In(names.Special) {
			e.special = i
			if n.Name != names.Address && n.Name != names.Div && n.Name != names.P {
				e.item = i
			}
			if n.Name.In(names.Scoping) {
				e.scope = i
			}
		}
	} else if n.NS == names.InSVG && n.Name.HoldsHTML() ||
		n.NS == names.InMathML && (n.Name.IsMathText() || n.Name == names.AnnotationXml) {
		e.scope, e.special, e.item = i, i, i
	}
	for int(e.key) >= len(s.topmost) {
		s.topmost = append(s.topmost, 0)
	}
	e.shadowed, s.topmost[e.key] = s.topmost[e.key], i
	s.entries = append(s.entries, e)
	n.open = i + 1
}

func (s *stack) pop(nodes []Node) ID {
	e := s.top()
	s.topmost[e.key] = e.shadowed
	nodes[e.id].open = 0
	s.entries = s.entries[:len(s.entries)-1]
	return e.id
}

func (s *stack) lookup(key int32) int32 {
	if int(key) < len(s.topmost) {
		return s.topmost[key]
	}
	return 0
}

// index returns the index of the last open HTML element with the name, or 0.
func (s *stack) index(name names.Name) int32 { return s.lookup(keyOf(names.InHTML, name)) }

// last is index for the last of several names.
func (s *stack) last(of ...names.Name) int32 {
	var i int32
	for _, name := range of {
		i = max(i, s.index(name))
	}
	return i
}

// Each scope is the index of the entry that bounds it:
// https://html.spec.whatwg.org/#has-an-element-in-the-specific-scope.
func (s *stack) scope() int32       { return s.top().scope }
func (s *stack) buttonScope() int32 { return max(s.scope(), s.index(names.Button)) }
func (s *stack) listScope() int32   { return max(s.scope(), s.last(names.Ol, names.Ul)) }
func (s *stack) tableScope() int32  { return s.last(names.Table, names.Template) }

// within returns i if that entry is inside the scope, and otherwise 0.
func within(scope, i int32) int32 {
	if i >= scope {
		return i
	}
	return 0
}

// inScope returns the index of the element with the name in the default scope, or 0.
func (s *stack) inScope(name names.Name) int32 { return within(s.scope(), s.index(name)) }

// inTableScope is inScope for the table scope, and for any of several names.
func (s *stack) inTableScope(of ...names.Name) int32 { return within(s.tableScope(), s.last(of...)) }

func (s *stack) hasTemplate() bool { return s.index(names.Template) != 0 }
