package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

const (
	maxNesting = 32
	// maxExpandedBytes bounds what aliases and removals can multiply a policy to, as sizeOf counts.
	maxExpandedBytes = 16 * MaxFileBytes
)

// sizeOf counts each text as a word longer than it is, since an empty one costs something too.
func sizeOf(texts ...string) (size int) {
	for _, text := range texts {
		size += len(text) + 8
	}
	return size
}

// A document is the syntax tree of one file, and the first fault in reading it.
type document struct {
	name string
	// body is nil if the file is empty or does not parse.
	body  *yaml.Node
	err   *Error
	typos []*Error
	// budget is what is left of maxExpandedBytes, for all the files of a chain.
	budget *int
	// index holds the entries of each collection that locate has been through, by key in lower case.
	index map[*yaml.Node]map[string]entry
}

// An entry is a key with its value, or an item of a list.
type entry struct {
	line  int
	value *yaml.Node
}

func parseDocument(name string, data []byte, budget *int) *document {
	d := &document{name: name, budget: budget, index: make(map[*yaml.Node]map[string]entry)}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // These decoders replace, and never fail.
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if line := firstLine(text, isNotText); line > 0 {
		d.failAt(line, "the file is not UTF-8: save it in that encoding")
		return d
	}
	text, d.typos = prescan(name, text)
	if err := d.parse(text); err != nil {
		d.failAt(describeSyntaxError(err, text))
	}
	return d
}

func (d *document) parse(text string) error {
	loader, err := yaml.NewLoader(strings.NewReader(text), yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthValue(maxNesting))))
	for err == nil {
		var doc yaml.Node
		err = loader.Load(&doc)
		for _, body := range doc.Content {
			if isNull(body) {
				continue
			}
			if d.body != nil {
				d.failAt(body.Line, "the file holds a second document")
				return nil
			}
			d.body = body
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (d *document) failAt(line int, cause string, path ...string) {
	if d.err == nil {
		d.err = &Error{File: d.name, Line: line, Path: path, Cause: cause}
	}
}

// firstLine returns the number of the first line for which f holds, or 0.
func firstLine(text string, f func(line string) bool) int {
	n := 0
	for line := range strings.Lines(text) {
		n++
		if f(line) {
			return n
		}
	}
	return 0
}

func describeSyntaxError(err error, text string) (line int, cause string) {
	const invalid = "not valid YAML or JSON: "
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return 1, invalid + err.Error()
	}
	line, cause = fault.Mark.Line, invalid+fault.Message
	if fault.Stage == yaml.ReaderStage { // It has no line to give.
		line = firstLine(text, func(line string) bool { return strings.ContainsFunc(line, isForbiddenInYAML) })
	}
	if start := fault.ContextMark.Line; start > 0 && start != line {
		cause += fmt.Sprintf(", %s that starts on line %d", fault.ContextMsg, start)
	}
	// The end of the file counts as a line of its own.
	return max(1, min(line, strings.Count(strings.TrimSuffix(text, "\n"), "\n")+1)), cause
}

func isForbiddenInYAML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' || r == 0xFFFE || r == 0xFFFF
}

// explain returns the fault in reading, or the typo that is its likely cause.
func (d *document) explain() *Error {
	if typo := d.typoOn(d.err.Line); typo != nil || len(d.typos) == 0 {
		return cmp.Or(typo, d.err)
	}
	// A typo can derail other lines, or have nothing to do with the fault.
	both := *d.typos[0]
	both.Cause += fmt.Sprintf("; that may be why line %d fails: %s", d.err.Line, d.err.detail())
	return &both
}

func (d *document) typoOn(line int) *Error {
	if i := slices.IndexFunc(d.typos, func(typo *Error) bool { return typo.Line == line }); i >= 0 {
		return d.typos[i]
	}
	return nil
}

// locate returns how many keys of a path the document has, and the line of the last of them.
func (d *document) locate(path []string) (line, depth int) {
	at := entry{1, d.body}
	for _, key := range path {
		next, ok := d.entriesOf(unalias(at.value))[ascii.Lower(key)]
		if !ok {
			break
		}
		at, depth = next, depth+1
	}
	return at.line, depth
}

func (d *document) entriesOf(node *yaml.Node) map[string]entry {
	if node == nil || d.index[node] != nil {
		return d.index[node]
	}
	entries := make(map[string]entry)
	for i, child := range node.Content {
		if node.Kind == yaml.SequenceNode {
			entries[ascii.Lower(scalarText(unalias(child)))] = entry{line: child.Line}
		} else if i%2 == 0 {
			entries[ascii.Lower(scalarText(unalias(child)))] = entry{child.Line, node.Content[i+1]}
		}
	}
	d.index[node] = entries
	return entries
}

// unalias returns the node that an alias stands for, and nil for an empty value.
func unalias(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node == nil || isNull(node) {
		return nil
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// scalarText returns a scalar as it is written, so that 1.0 and no stay text.
func scalarText(node *yaml.Node) string {
	switch {
	case node == nil:
		return ""
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return strings.TrimSuffix(node.Value, "\n")
	}
	return node.Value
}
