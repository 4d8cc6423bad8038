package stylesheet

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	lex "github.com/tdewolff/parse/v2/css"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/box"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/diag"
)

// A selector starts inside the box, and a combinator leads only to descendants
// and later siblings, so it stays there. What could look out is a pseudo-class,
// or a combinator in the argument of one, whose left side is not bound to the box.

var (
	// localPseudos depend only on an element, its siblings and the reader's pointer.
	localPseudos = strings.Fields(`active any-link checked disabled empty enabled first-child first-of-type focus focus-visible
		focus-within hover last-child last-of-type link only-child only-of-type after before first-letter first-line marker`)
	// outerPseudos are valid in every browser, so the other selectors of their rule apply without them.
	outerPseudos = strings.Fields(`visited target scope host lang( dir( has( host( selection placeholder backdrop fullscreen defined`)
	nthPseudos   = strings.Fields(`nth-child( nth-last-child( nth-of-type( nth-last-of-type(`)
)

// A selectorParser writes one selector.
type selectorParser struct {
	*reader
	// outer names the first part that depends on the page around the box.
	outer string
	// tooDeep says that arguments nest past the limit.
	tooDeep bool
}

// selectorList writes the selectors up to a "{", and returns how many. With a problem, the whole rule must go.
func (r *reader) selectorList() (count int, problem *diag.Cause, x string) {
	for {
		start, from := len(r.out), r.in.Token().Start
		if count > 0 {
			r.out = append(r.out, ',')
		}
		r.out = append(r.out, scopeMark...)
		first, p := len(r.out), selectorParser{reader: r}
		ok := p.complex(0, first)
		switch kind := r.in.Kind(); {
		case p.tooDeep:
			return 0, diag.RuleTooLarge, "nesting"
		case len(r.out)-first > maxSelectorBytes:
			return 0, diag.RuleTooLarge, "the length of a selector"
		case count >= maxSelectors:
			return 0, diag.RuleTooLarge, "selectors in a document"
		case !ok || kind != lex.CommaToken && kind != lex.LeftBraceToken:
			return 0, diag.RuleMalformed, ""
		case p.outer != "":
			r.out = r.out[:start]
			r.note(diag.SelectorLooksOut, from, p.outer)
		default:
			count++
		}
		if r.in.Kind() == lex.LeftBraceToken {
			return count, nil, ""
		}
		r.next()
	}
}

func (p *selectorParser) write(s string) { p.out = append(p.out, s...) }

// complex writes compounds and combinators, for a selector that starts at first in the output.
func (p *selectorParser) complex(depth, first int) bool {
	for {
		start := len(p.out)
		if !p.compound(depth, first) {
			return false
		}
		t := p.in.Token()
		isCombinator := t.Kind == lex.DelimToken && strings.ContainsAny(t.Text, ">+~")
		switch {
		case t.Kind == lex.CommaToken || t.Kind == lex.LeftBraceToken || t.Kind == lex.RightParenthesisToken:
			return true
		case isCombinator:
			p.write(" " + t.Text + " ")
			p.next()
		case !t.Spaced:
			return false
		case start == first && p.isScope(start):
			p.out = p.out[:start] // An earlier cleaning put it there.
		default:
			p.write(" ")
		}
		if depth > 0 {
			p.outer = cmp.Or(p.outer, "a combinator in brackets")
		}
	}
}

// isScope reports whether the compound from start is the class of a box.
func (p *selectorParser) isScope(start int) bool {
	class, ok := bytes.CutPrefix(p.out[start:], []byte("."+ClassPrefix))
	return ok && box.IsScope(string(class))
}

func (p *selectorParser) compound(depth, first int) bool {
	start := len(p.out)
	switch t := p.in.Token(); {
	case isName(t):
		p.out = css.AppendIdent(p.out, p.element(css.Unescape(t.Text)))
		p.next()
	case isDelim(t, "*"):
		p.write("*")
		p.next()
	}
	for len(p.out)-first <= maxSelectorBytes {
		var ok bool
		switch t := p.in.Token(); {
		case t.Spaced && len(p.out) > start:
			return true
		case t.Kind == lex.HashToken:
			// An id that starts with a digit is no selector, though with the prefix it would be.
			name := strings.TrimPrefix(t.Text[1:], "-")
			ok = name != "" && name[0]-'0' >= 10
			p.out = css.AppendIdent(append(p.out, '#'), prefixed(p.IDPrefix, css.Unescape(t.Text[1:])))
			p.next()
		case isDelim(t, "."):
			p.next()
			ok = p.class()
		case t.Kind == lex.LeftBracketToken:
			p.next()
			ok = p.attribute()
		case t.Kind == lex.ColonToken:
			p.next()
			ok = p.pseudo(depth, first)
		default:
			return len(p.out) > start
		}
		if !ok {
			return false
		}
	}
	return false
}

// element returns the name of the element that stands for the named one in the output.
func (p *selectorParser) element(name string) string {
	root := strings.TrimPrefix(ascii.Lower(name), "hs-")
	switch {
	case root != "html" && root != "body":
		return name
	case p.Doc.Fragment:
		return "hs-" + root
	}
	return root
}

func (p *selectorParser) class() bool {
	t := p.in.Token()
	if !isName(t) || t.Spaced {
		return false
	}
	p.out = css.AppendIdent(append(p.out, '.'), prefixed(ClassPrefix, css.Unescape(t.Text)))
	p.next()
	return true
}

// attribute writes what follows a "[".
func (p *selectorParser) attribute() bool {
	t := p.in.Token()
	if !isName(t) {
		return false
	}
	name := css.Unescape(t.Text)
	p.out = css.AppendIdent(append(p.out, '['), name)
	p.next()
	if operator := p.in.Token(); operator.Kind != lex.RightBracketToken {
		if !slices.Contains([]string{"=", "~=", "|=", "^=", "$=", "*="}, operator.Text) {
			return false
		}
		p.next()
		value := css.Unescape(p.in.Token().Text)
		if t = p.in.Token(); t.Kind == lex.StringToken {
			value = css.Unquote(t.Text)
		} else if !isName(t) {
			return false
		}
		p.write(operator.Text)
		p.out = css.AppendString(p.out, p.attributeValue(ascii.Lower(name), operator.Text, value))
		p.next()
		if strings.EqualFold(p.in.Token().Text, "i") {
			p.write(" i")
			p.next()
		}
	}
	if p.in.Kind() != lex.RightBracketToken {
		return false
	}
	p.write("]")
	p.next()
	return true
}

// attributeValue returns what to compare an attribute with, now that it has prefixes.
func (p *selectorParser) attributeValue(name, operator, value string) string {
	switch {
	case value == "" || operator == "$=" || operator == "*=":
	case name == "id":
		return prefixed(p.IDPrefix, value)
	case name == "class":
		classes := ascii.Fields(value)
		for i := range classes {
			classes[i] = prefixed(ClassPrefix, classes[i])
		}
		return strings.Join(classes, " ")
	}
	return value
}

// pseudo writes what follows a ":".
func (p *selectorParser) pseudo(depth, first int) bool {
	colons := ":"
	if t := p.in.Token(); t.Kind == lex.ColonToken && !t.Spaced {
		colons = "::"
		p.next()
	}
	t := p.in.Token()
	if t.Spaced || t.Kind != lex.IdentToken && t.Kind != lex.FunctionToken {
		return false
	}
	name, open := ascii.Lower(css.Unescape(t.Text)), len(p.open)
	p.next()
	switch {
	case name == "root":
		// This weighs as much as one pseudo-class does.
		p.write(":where(" + p.element("html") + "):first-of-type")
	case slices.Contains(localPseudos, name):
		p.write(colons + name)
	case t.Kind != lex.FunctionToken && strings.HasSuffix(name, "("):
		return false
	case name == "not(" || name == "is(" || name == "where(":
		p.write(colons + name)
		return p.arguments(depth+1, first)
	case slices.Contains(nthPseudos, name):
		p.write(colons + name)
		return p.formula(first)
	case slices.Contains(outerPseudos, name):
		p.write(colons)
		p.outer = cmp.Or(p.outer, colons+strings.TrimSuffix(name, "("))
		for len(p.open) > open && p.in.Kind() != lex.ErrorToken {
			p.next()
		}
	default:
		return false
	}
	return true
}

// arguments writes a list of selectors and its ")".
func (p *selectorParser) arguments(depth, first int) bool {
	p.tooDeep = p.tooDeep || depth > maxNesting
	for !p.tooDeep && p.complex(depth, first) {
		t := p.in.Token()
		if t.Kind == lex.LeftBraceToken {
			break
		}
		p.write(t.Text)
		p.next()
		if t.Kind == lex.RightParenthesisToken {
			return true
		}
	}
	return false
}

// formula writes an An+B and its ")".
func (p *selectorParser) formula(first int) bool {
	for t := p.in.Token(); len(p.out)-first <= maxSelectorBytes; t = p.in.Token() {
		text := ascii.Lower(t.Text)
		if text == "" || text != ")" && text != "odd" && text != "even" && strings.Trim(text, "0123456789n+-") != "" {
			break
		}
		if t.Spaced {
			p.write(" ")
		}
		p.write(text)
		p.next()
		if text == ")" {
			return true
		}
	}
	return false
}

func isName(t css.Token) bool {
	return t.Kind == lex.IdentToken || t.Kind == lex.CustomPropertyNameToken
}

func isDelim(t css.Token, text string) bool { return t.Kind == lex.DelimToken && t.Text == text }
