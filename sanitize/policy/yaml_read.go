package policy

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// A value is a node of a document. A nil node is an absent or empty value.
type value struct {
	*document
	node *yaml.Node
	path []string
	// line is that of the value's key.
	line int
}

func (d *document) root() value { return value{document: d, node: d.body, line: 1} }

func (v value) fail(cause string) { v.failAt(v.line, cause, v.path...) }

// spend charges the budget, and reports whether reading may go on.
func (v value) spend(size int, cause string) bool {
	*v.budget -= size
	if *v.budget < 0 {
		v.fail(cause)
	}
	return v.err == nil
}

// child returns the value of node, which stands under key.
func (v value) child(key, node *yaml.Node) (string, value) {
	name := value{v.document, unalias(key), v.path, key.Line}.text()
	c := value{v.document, unalias(node), append(slices.Clip(v.path), name), key.Line}
	size := sizeOf(name)
	if key != node {
		size += len(scalarText(c.node))
	}
	v.spend(size, "aliases repeat too much")
	return name, c
}

// pairs visits a mapping, up to the first fault.
func (v value) pairs(visit func(key string, v value)) {
	if v.node == nil {
		return
	}
	if v.node.Kind != yaml.MappingNode {
		v.fail("must be keys with values")
	}
	seen := make(map[string]bool)
	for i := 0; i < len(v.node.Content) && v.err == nil; i += 2 {
		key, c := v.child(v.node.Content[i], v.node.Content[i+1])
		if seen[ascii.Lower(key)] {
			c.fail("is given twice")
		}
		seen[ascii.Lower(key)] = true
		visit(key, c)
	}
}

// items visits a list of scalars, up to the first fault.
func (v value) items(visit func(item value)) {
	if v.node == nil {
		return
	}
	if !v.isList() {
		v.fail("must be a list, such as [a, b]")
	}
	for i := 0; i < len(v.node.Content) && v.err == nil; i++ {
		_, item := v.child(v.node.Content[i], v.node.Content[i])
		visit(item)
	}
}

func (v value) isList() bool { return v.node != nil && v.node.Kind == yaml.SequenceNode }

// entries visits a mapping, or a list of keys with no values.
func (v value) entries(visit func(key string, v value)) {
	if !v.isList() {
		v.pairs(visit)
		return
	}
	v.items(func(item value) {
		key := item.text()
		item.node = nil
		visit(key, item)
	})
}

func (v value) find(key string) (found value, ok bool) {
	v.pairs(func(k string, v value) {
		if ascii.Lower(k) == key {
			found, ok = v, true
		}
	})
	return found, ok
}

type field struct {
	key  string
	read func(value)
}

func listField(key string, to *[]string) field { return field{key, func(v value) { *to = v.list() }} }
func textField(key string, to *string) field   { return field{key, func(v value) { *to = v.text() }} }
func flagField(key string, to *bool) field     { return field{key, func(v value) { *to = v.flag() }} }
func numberField(key string, to *int) field    { return field{key, func(v value) { *to = v.number() }} }

// fields reads a mapping whose keys are known, in the order of fields.
func (v value) fields(fields ...field) {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	given := make(map[string]value)
	v.pairs(func(key string, v value) {
		given[ascii.Lower(key)] = v
		if !slices.Contains(keys, ascii.Lower(key)) {
			v.fail("unknown key: use " + strings.Join(keys, ", "))
		}
	})
	for _, f := range fields {
		if v, ok := given[f.key]; ok && v.err == nil {
			f.read(v)
		}
	}
}

func (v value) text() string {
	if v.node != nil && (v.node.Kind != yaml.ScalarNode || v.node.Style&yaml.TaggedStyle != 0) {
		v.fail("must be a single value")
	}
	return scalarText(v.node)
}

// list never returns nil, since an empty list can mean something.
func (v value) list() []string {
	list := []string{}
	v.items(func(item value) { list = append(list, item.text()) })
	return list
}

func (v value) flag() bool {
	switch ascii.Lower(v.text()) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		v.fail("must be true or false")
	}
	return false
}

func (v value) number() int {
	n, err := strconv.Atoi(strings.TrimSuffix(strings.ReplaceAll(v.text(), "_", ""), ".0"))
	if err != nil {
		v.fail("must be a whole number, with no unit or separator")
	}
	return n
}
