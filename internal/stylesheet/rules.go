package stylesheet

import (
	"bytes"
	"slices"
	"strings"

	lex "github.com/tdewolff/parse/v2/css"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/lint"
)

// A reader reads one style element: https://drafts.csswg.org/css-syntax/#consume-stylesheet-contents.
type reader struct {
	*Builder
	at lint.Place
	// open holds the closer of each bracket that is open in the current prelude.
	open []lex.TokenType
	// end is where the last token that was passed ends.
	end int
}

// next passes a token, and keeps count of brackets.
func (r *reader) next() {
	t := r.in.Token()
	switch last := len(r.open) - 1; {
	case t.Kind == lex.FunctionToken || t.Kind == lex.LeftParenthesisToken:
		r.open = append(r.open, lex.RightParenthesisToken)
	case t.Kind == lex.LeftBracketToken:
		r.open = append(r.open, lex.RightBracketToken)
	case t.Kind == lex.LeftBraceToken:
		r.open = append(r.open, lex.RightBraceToken)
	case last >= 0 && t.Kind == r.open[last]:
		r.open = r.open[:last]
	}
	r.end = t.End
	r.in.Next()
}

func (r *reader) note(c *diag.Cause, start int, x string) {
	cursor := r.Lint.CursorAt(r.at)
	r.Lint.NoteWith(c, r.at, cursor.Span(start, max(start, r.end)), diag.Detail{X: x})
}

// rules reads to the end of the sheet, or if nested up to the "}" that ends its group.
// wide says that the groups around them apply on a wide screen.
func (r *reader) rules(depth int, wide, nested bool) {
	for {
		switch t := r.in.Token(); {
		case t.Kind == lex.ErrorToken, t.Kind == lex.RightBraceToken && nested:
			return
		case (t.Kind == lex.CDOToken || t.Kind == lex.CDCToken) && !nested:
			r.next()
		case t.Kind == lex.AtKeywordToken:
			r.atRule(t, depth, wide, nested)
		default:
			r.styleRule(t.Start, wide, nested)
		}
	}
}

// skipRule passes the rest of a rule, up to where a browser would go on.
func (r *reader) skipRule(isAtRule, nested bool) {
	for {
		kind := r.in.Kind()
		if kind == lex.ErrorToken || kind == lex.RightBraceToken && nested && len(r.open) == 0 {
			r.open = r.open[:0]
			return
		}
		ends := kind == lex.SemicolonToken && isAtRule && len(r.open) == 0 ||
			kind == lex.RightBraceToken && len(r.open) == 1 && r.open[0] == kind
		r.next()
		if ends {
			return
		}
	}
}

func (r *reader) atRule(keyword css.Token, depth int, wide, nested bool) {
	name, start := ascii.Lower(css.Unescape(keyword.Text)), len(r.out)
	r.next()
	problem, x := diag.RuleMalformed, name
	switch {
	case name != "@media" && name != "@supports":
		problem = diag.RuleGlobal
	case depth >= maxNesting:
		problem, x = diag.RuleTooLarge, "nesting"
	default:
		r.out = append(r.out, name...)
		if !r.condition() || r.in.Kind() != lex.LeftBraceToken {
			break
		}
		wide = wide && holdsOnWideScreen(r.out[start:])
		r.out = append(r.out, '{')
		opened := len(r.out)
		r.in.Next()
		r.rules(depth+1, wide, true)
		r.in.Next()
		r.closeGroup(start, opened)
		return
	}
	r.out = r.out[:start]
	r.skipRule(true, nested)
	if name != "@charset" { // It has no effect in a style element.
		r.note(problem, keyword.Start, x)
	}
}

// condition writes the prelude of a conditional rule, and reports whether it is made of plain parts.
func (r *reader) condition() bool {
	start := len(r.out)
	for t := r.in.Token(); t.Kind != lex.LeftBraceToken && t.Kind != lex.ErrorToken; t = r.in.Token() {
		switch t.Kind {
		case lex.IdentToken, lex.CustomPropertyNameToken, lex.NumberToken, lex.DimensionToken, lex.PercentageToken, lex.HashToken,
			lex.ColonToken, lex.CommaToken, lex.LeftParenthesisToken:
		case lex.FunctionToken:
			if !strings.EqualFold(t.Text, "calc(") && !strings.EqualFold(t.Text, "var(") {
				return false
			}
		case lex.RightParenthesisToken:
			if len(r.open) == 0 {
				return false
			}
		case lex.DelimToken:
			if !strings.ContainsAny(t.Text, "/<>=+-") {
				return false
			}
		default:
			return false
		}
		if strings.Contains(t.Text, `\`) || len(r.out)-start+len(t.Text) >= maxSelectorBytes {
			return false
		}
		if t.Spaced || len(r.out) == start {
			r.out = append(r.out, ' ')
		}
		if t.Kind == lex.RightParenthesisToken {
			r.out = reverseRange(r.out, start+bytes.LastIndexAny(r.out[start:], "()")+1)
		}
		r.out = append(r.out, t.Text...)
		r.next()
	}
	return len(r.open) == 0 && bytes.IndexByte(r.out[start:], '<') < 0
}

// reverseRange writes a range such as "width<=600px", which stands from start, the other way round, since a sheet holds no "<".
func reverseRange(out []byte, start int) []byte {
	parts := strings.Split(string(out[start:]), "<")
	if len(parts) == 1 || out[start-1] != '(' {
		return out
	}
	out = out[:start]
	for i, part := range slices.Backward(parts) {
		operand, orEqual := strings.CutPrefix(part, "=")
		if out = append(out, ascii.Trim(operand)...); orEqual {
			out = append(out, " >= "...)
		} else if i > 0 {
			out = append(out, " > "...)
		}
	}
	return out
}

// holdsOnWideScreen guesses, for plain text, whether a conditional rule applies.
func holdsOnWideScreen(prelude []byte) bool {
	condition := ascii.Lower(string(prelude))
	return !slices.ContainsFunc([]string{"max-", "print", "prefers-", "not ", "yahoo", "> width", ">= width"}, func(word string) bool { return strings.Contains(condition, word) })
}

func (r *reader) styleRule(from int, wide, nested bool) {
	start := len(r.out)
	count, problem, x := r.selectorList()
	if problem == nil && r.selectors+count > maxSelectors {
		problem, x = diag.RuleTooLarge, "selectors in a document"
	}
	if problem != nil || count == 0 {
		r.out = r.out[:start]
		r.skipRule(false, nested)
		if problem != nil {
			r.note(problem, from, x)
		}
		return
	}
	opened := len(r.out) + 1
	r.in.Next()
	r.out = r.Block(append(r.out, '{'), &r.in, r.at, r.Lint)
	r.in.Next()
	if len(r.out) > opened {
		r.selectors += count
		if wide && r.ForText {
			r.noteHidden(r.out[start:opened-1], r.out[opened:])
		}
	}
	r.closeGroup(start, opened)
}
