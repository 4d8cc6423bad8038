package judge

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
)

var markup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[A-Za-z/!?]`) })

// sheetFault says why a style element is not surely scoped, or returns "".
// isScope reports whether a ".class" or "#id" names a box around the element, and
// is nil where there is no page to keep a sheet from.
//
// Only a plain form passes, so the judge need not recover from errors as a browser does.
func sheetFault(element *html.Node, isScope func(name string) bool) string {
	for _, a := range element.Attr {
		// A title, for one, switches off the page's sheets that have another.
		if name := attrName(a); name != "media" && name != "type" {
			return fmt.Sprintf("has the attribute %.40q", name)
		}
	}
	var text strings.Builder
	for n := range element.ChildNodes() {
		text.WriteString(n.Data)
	}
	tokens, certain := tokenize(text.String())
	switch {
	case markup().MatchString(text.String()):
		return "holds raw text, which another parser may read as markup"
	case scriptInCSS(tokens):
		return "holds script"
	case !certain || !wellFormed(tokens):
		return "has a stray bracket, quote or escape, so its rules may end elsewhere than they seem to"
	}
	for {
		// In a well-formed sheet, a brace here ends a conditional rule.
		for len(tokens) > 0 && (tokens[0].kind == css.WhitespaceToken || tokens[0].kind == css.RightBraceToken) {
			tokens = tokens[1:]
		}
		if len(tokens) == 0 {
			return ""
		}
		var why string
		if tokens, why = readRule(tokens, isScope); why != "" {
			return why
		}
	}
}

// readRule returns what follows a style rule, or the opening of a conditional rule.
func readRule(tokens []cssToken, isScope func(string) bool) (rest []cssToken, why string) {
	first := tokens[0]
	if first.kind == css.AtKeywordToken && first.text != "@media" && first.text != "@supports" {
		return nil, fmt.Sprintf("has %.40q, which acts on the whole page or depends on it", first.text)
	}
	brace := slices.IndexFunc(tokens, func(t cssToken) bool {
		return t.kind == css.LeftBraceToken || t.kind == css.RightBraceToken || t.kind == css.SemicolonToken
	})
	if brace < 0 || tokens[brace].kind != css.LeftBraceToken || !wellFormed(tokens[:brace]) {
		return nil, "has a rule with no block"
	}
	if first.kind == css.AtKeywordToken {
		return tokens[brace+1:], ""
	}
	end := brace + blockEnd(tokens[brace:])
	if slices.ContainsFunc(tokens[:brace], opensRule) || slices.ContainsFunc(tokens[brace+1:end], opensRule) {
		return nil, "nests a rule in another, whose selector may then reach the page"
	}
	if isScope != nil {
		why = selectorsFault(tokens[:brace], isScope)
	}
	return tokens[end+1:], why
}

// selectorsFault checks each selector of a well-formed list.
func selectorsFault(list []cssToken, isScope func(string) bool) string {
	start := 0
	for i := 0; i <= len(list); i++ {
		if i < len(list) && list[i].kind != css.CommaToken {
			i += blockEnd(list[i:])
			continue
		}
		selector := trimSpace(list[start:i])
		if why := selectorFault(selector, isScope); why != "" {
			var text strings.Builder
			for _, t := range selector {
				text.WriteString(t.exact)
			}
			return fmt.Sprintf("has the selector %.60q, which %s", text.String(), why)
		}
		start = i + 1
	}
	return ""
}

func trimSpace(tokens []cssToken) []cssToken {
	for len(tokens) > 0 && tokens[0].kind == css.WhitespaceToken {
		tokens = tokens[1:]
	}
	for len(tokens) > 0 && tokens[len(tokens)-1].kind == css.WhitespaceToken {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// selectorFault wants a compound that names a box, and then a descendant or child
// combinator. From there every combinator stays inside the box.
func selectorFault(selector []cssToken, isScope func(string) bool) string {
	scoped := false
	if len(selector) > 0 && selector[0].kind == css.IdentToken {
		selector = selector[1:]
	}
	for len(selector) > 0 {
		if selector[0].kind == css.HashToken {
			scoped, selector = scoped || isScope(selector[0].exact), selector[1:]
			continue
		}
		if len(selector) < 2 || !selector[0].isDelim(".") || selector[1].kind != css.IdentToken {
			break
		}
		scoped, selector = scoped || isScope("."+selector[1].exact), selector[2:]
	}
	inside := trimSpace(selector)
	switch {
	case !scoped:
		return "does not start with a class or id that only a box around the sheet has"
	case len(inside) == 0 || len(inside) == len(selector) && !inside[0].isDelim(">"):
		return "styles the box itself, or depends on what is around it"
	case inside[0].isDelim("+") || inside[0].isDelim("~"):
		return "matches what follows the box"
	}
	return innerFault(inside)
}

// localPseudos depend only on an element, its siblings and its content.
var localPseudos = strings.Fields(`active any-link checked default disabled empty enabled first-child first-of-type focus focus-visible
	focus-within hover indeterminate invalid last-child last-of-type link only-child only-of-type open optional placeholder-shown
	read-only read-write required valid visited
	after before first-letter first-line marker placeholder selection`)

// innerFault checks the part of a selector that follows the box.
func innerFault(tokens []cssToken) string {
	const looksOut = "may depend on the page around the box"
	depth := 0 // of :not(), :is() and :where()
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		pseudo := i > 0 && tokens[i-1].kind == css.ColonToken
		call := pseudo && t.kind == css.FunctionToken
		switch {
		case t.kind == css.LeftBracketToken:
			i += blockEnd(tokens[i:])
		case call && slices.Contains([]string{"not(", "is(", "where("}, t.text):
			depth++
		case call && slices.Contains([]string{"nth-child(", "nth-last-child(", "nth-of-type(", "nth-last-of-type("}, t.text):
			end := i + blockEnd(tokens[i:])
			if slices.ContainsFunc(tokens[i+1:end], func(t cssToken) bool { return t.text == "of" }) {
				return looksOut
			}
			i = end
		case t.kind == css.RightParenthesisToken:
			depth--
		case pseudo && t.kind != css.ColonToken:
			if !slices.Contains(localPseudos, t.text) {
				return looksOut
			}
		case isCombinator(tokens, i):
			// In an argument, the left side is not bound to the box.
			if depth > 0 {
				return looksOut
			}
		case !isSimple(t):
			return looksOut
		}
	}
	return ""
}

func isCombinator(tokens []cssToken, i int) bool {
	t := tokens[i]
	if t.kind != css.WhitespaceToken {
		// The lexer takes "u+a" for a range of code points.
		return t.isDelim(">") || t.isDelim("+") || t.isDelim("~") || t.kind == css.UnicodeRangeToken
	}
	if i == 0 {
		return true
	}
	before, after := tokens[i-1].kind, tokens[i+1].kind
	return before != css.FunctionToken && before != css.CommaToken && after != css.CommaToken && after != css.RightParenthesisToken
}

func isSimple(t cssToken) bool {
	switch t.kind {
	case css.IdentToken, css.CustomPropertyNameToken, css.HashToken, css.ColonToken, css.CommaToken, css.WhitespaceToken:
		return true
	}
	return t.isDelim(".") || t.isDelim("*")
}
