// Package box keeps content from painting on the page around it, or taking its clicks.
//
// Limits on single declarations cannot do that: shifts add up over nested
// elements, em follows the font size, and a parent of no height lets its child
// cover what follows. So content that could leave the normal flow is wrapped
// once in an element with paint containment, and the browser does it.
package box

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// Style makes an element the box. What is too wide scrolls inside it.
const Style = "contain:paint;overflow:auto"

// A scope is the class by which a style sheet finds its own box.
const (
	scopePrefix = "hs-"
	scopeDigits = 16
)

// Scope returns the class for the box of a sheet. It comes from the rules, so
// two boxes share one only if their sheets are the same.
func Scope(sheet []byte) string {
	sum := sha256.Sum256(sheet)
	return scopePrefix + hex.EncodeToString(sum[:scopeDigits/2])
}

// IsScope reports whether a class could be that of a box, even to a page in quirks mode.
func IsScope(class string) bool {
	return len(class) == len(scopePrefix)+scopeDigits && strings.EqualFold(class[:len(scopePrefix)], scopePrefix) &&
		strings.Trim(class[len(scopePrefix):], "0123456789abcdefABCDEF") == ""
}

// MayHaveScope is a quick test for a class list that could hold a scope.
func MayHaveScope(classes string) bool {
	return strings.Contains(classes, "s-") || strings.Contains(classes, "S-")
}

// FitsIn reports whether a box can stand in a context element. It cannot in a
// line of text, nor among the parts of a table or a list.
func FitsIn(context string) bool {
	switch name := names.Lookup(context); name {
	case names.Td, names.Th, names.Caption, names.Li, names.Dd, names.Dt, names.Form, names.Body:
		return true
	case names.Dl, names.Hgroup, names.Summary:
		return false
	default:
		return name.In(names.Container) && !name.In(names.ItemList) || name == names.None && strings.Contains(context, "-")
	}
}

// Frame is what stood around the content in the source.
type Frame struct {
	// HTML and Body are those tags, or the elements that stood for them in a box. They may have no attributes.
	HTML, Body tree.Node
}

// Open takes the boxes of earlier cleanings out of a document, so that none is
// doubled, and returns its frame.
func Open(doc *tree.Document, l *lint.Linter) Frame {
	frame := Frame{doc.Nodes[tree.Root], doc.BodyTag}
	if !slices.ContainsFunc(doc.Attrs, func(a tree.Attr) bool { return a.Name == names.Style && int(a.Value.End-a.Value.Start) == len(Style) }) {
		return frame
	}
	found := false
	for n := range doc.Elements {
		switch name := n.HTMLName(); {
		case IsBox(doc, n):
			l.Node(diag.BoxRemoved, n)
			found = true
		case found && name == names.HsHtml && frame.HTML.Name != name:
			frame.HTML = *n
		case found && name == names.HsBody && frame.Body.Name != name:
			frame.Body = *n
		default:
			continue
		}
		n.Flags |= tree.Unwrapped
	}
	return frame
}

// IsBox reports whether n is the box of an earlier cleaning.
func IsBox(doc *tree.Document, n *tree.Node) bool {
	if n.HTMLName() != names.Div {
		return false
	}
	attrs := doc.AttrsOf(n)
	if len(attrs) == 2 && attrs[0].Name == names.Class && IsScope(doc.Value(&attrs[0])) {
		attrs = attrs[1:]
	}
	return len(attrs) == 1 && attrs[0].Name == names.Style && doc.Value(&attrs[0]) == Style
}

// Tags returns what goes before and after boxed content, and how many nodes that is. sheet may be empty.
func Tags(scope string, sheet []byte) (start, end string, nodes int) {
	if len(sheet) == 0 {
		return `<div style="` + Style + `">`, "</div>", 1
	}
	return `<div class="` + scope + `" style="` + Style + `"><style>` + string(sheet) + "</style>", "</div>", 3
}
