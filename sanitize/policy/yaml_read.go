package policy

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// A reader reads values from the syntax tree of a file. It keeps the first
// fault, and the line of each path for the faults that are found later.
type reader struct {
	err     *Error
	lines   map[string]int
	anchors map[string]ast.Node
	// visits bounds the work that aliases can multiply.
	visits int
}

const maxVisits = 200_000

func newReader() *reader {
	return &reader{lines: make(map[string]int), anchors: make(map[string]ast.Node)}
}

func pathKey(path []string) string { return ascii.Lower(strings.Join(path, "\x00")) }

func (r *reader) has(path []string) bool { return r.lines[pathKey(path)] != 0 }

func (r *reader) lineOf(path []string) int {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if line, ok := r.lines[pathKey(path)]; ok {
			return line
		}
	}
	return 1
}

// A value is a node of the file. A nil node is an absent or empty value.
type value struct {
	*reader
	node ast.Node
	path []string
}

func (v value) fail(cause string) {
	if v.reader != nil && v.err == nil {
		v.err = &Error{Line: v.lineOf(v.path), Path: v.path, Cause: cause}
	}
}

func (r *reader) document(data []byte) value {
	root := value{reader: r}
	var tokens token.Tokens
	if tokens, r.err = tokenize(data); r.err != nil {
		return root
	}
	file, err := parser.Parse(tokens, 0)
	if fault, ok := errors.AsType[yaml.Error](err); ok && fault.GetToken() != nil {
		t := fault.GetToken()
		r.err = &Error{Line: t.Position.Line, Cause: fmt.Sprintf("not valid YAML or JSON: %s, at %+.40q", fault.GetMessage(), t.Value)}
		return root
	} else if err != nil {
		root.fail("not valid YAML or JSON: " + err.Error())
		return root
	}
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if root.node != nil {
			r.err = &Error{Line: doc.Body.GetToken().Position.Line, Cause: "the file holds a second document"}
		}
		root.node = doc.Body
		for _, n := range ast.Filter(ast.AnchorType, doc.Body) {
			if anchor, ok := n.(*ast.AnchorNode); ok && anchor.Name != nil {
				name := anchor.Name.GetToken().Value
				if r.anchors[name] != nil {
					r.err = &Error{Line: anchor.Start.Position.Line, Cause: "anchor &" + name + " is defined twice"}
				}
				r.anchors[name] = anchor.Value
			}
		}
	}
	return root
}

// child returns the value of node, which stands under key on the line of at.
func (v value) child(key string, at, node ast.Node) value {
	c := value{reader: v.reader, path: append(slices.Clip(v.path), key)}
	v.lines[pathKey(c.path)] = at.GetToken().Position.Line
	c.node = c.resolve(node)
	return c
}

func (v value) item(name string) value {
	return value{reader: v.reader, path: append(slices.Clip(v.path), name)}
}

func (v value) resolve(node ast.Node) ast.Node {
	for v.err == nil {
		if v.visits++; v.visits > maxVisits {
			v.fail("aliases repeat too much")
		}
		switch n := node.(type) {
		case *ast.AnchorNode:
			node = n.Value
		case *ast.AliasNode:
			if n.Value == nil || v.anchors[n.Value.GetToken().Value] == nil {
				v.fail(unknownAlias)
				return nil
			}
			node = v.anchors[n.Value.GetToken().Value]
		case *ast.NullNode:
			return nil
		default:
			return node
		}
	}
	return nil
}

// pairs visits a mapping.
func (v value) pairs(visit func(key string, v value)) {
	var pairs []*ast.MappingValueNode
	switch n := v.node.(type) {
	case nil:
	case *ast.MappingNode:
		pairs = n.Values
	case *ast.MappingValueNode:
		pairs = append(pairs, n)
	default:
		v.fail("must be keys with values")
	}
	seen := make(map[string]bool)
	for _, pair := range pairs {
		key := value{v.reader, v.resolve(pair.Key), v.path}.text()
		c := v.child(key, pair.Key, pair.Value)
		if seen[ascii.Lower(key)] {
			c.fail("is given twice")
		}
		seen[ascii.Lower(key)] = true
		visit(key, c)
	}
}

func (v value) isList() bool {
	_, ok := v.node.(*ast.SequenceNode)
	return ok
}

// entries visits a mapping, or a list of keys with no values.
func (v value) entries(visit func(key string, v value)) {
	if !v.isList() {
		v.pairs(visit)
		return
	}
	for _, name := range v.list() {
		visit(name, v.item(name))
	}
}

func (v value) find(key string) (found value, ok bool) {
	v.pairs(func(k string, v value) {
		if strings.EqualFold(k, key) {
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
		if given[ascii.Lower(key)] = v; !slices.Contains(keys, ascii.Lower(key)) {
			v.fail("unknown key: use " + strings.Join(keys, ", "))
		}
	})
	for _, f := range fields {
		if v, ok := given[f.key]; ok && v.err == nil {
			f.read(v)
		}
	}
}

// text returns a scalar as it is written, so that 1.0 and no stay text.
func (v value) text() string {
	switch n := v.node.(type) {
	case nil:
		return ""
	case *ast.LiteralNode:
		return strings.TrimSuffix(n.Value.Value, "\n")
	case ast.ScalarNode:
		if n.Type() != ast.TagType {
			return n.GetToken().Value
		}
	}
	v.fail("must be a single value")
	return ""
}

// list never returns nil, since an empty list can mean something.
func (v value) list() []string {
	items := []string{}
	switch n := v.node.(type) {
	case nil:
	case *ast.SequenceNode:
		for _, node := range n.Values {
			item := value{v.reader, v.resolve(node), v.path}.text()
			v.child(item, node, nil)
			items = append(items, item)
		}
	default:
		v.fail("must be a list, such as [a, b]")
	}
	return items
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
