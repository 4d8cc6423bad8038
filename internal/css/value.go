package css

import (
	"strings"

	lex "github.com/tdewolff/parse/v2/css"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// A value collects the canonical text of one value.
type value struct {
	out       []byte // the text, with every URL still an empty "url()"
	urls      []pendingURL
	open      []bracket
	scratch   []byte
	start     int // in the source
	important bool
	lostImage bool
	rewritten bool // the last token lost an escape
	problem   Problem
}

type pendingURL struct {
	at         int // where it belongs in out
	start, end int // what follows "url(" in the source
}

type bracket struct {
	closer byte
	math   bool // bare parentheses may stand inside
}

func (v *value) report(p Problem) { v.problem = max(v.problem, p) }

// read consumes tokens up to the semicolon that ends the value, where a browser
// would find it, even once the value is known to be of no use.
func (v *value) read(in *lexer) {
	v.out, v.urls, v.open = v.out[:0], v.urls[:0], v.open[:0]
	v.start, v.important, v.lostImage, v.rewritten, v.problem = in.start, false, false, false, None

	for !in.done() && (len(v.open) > 0 || in.kind != lex.SemicolonToken && !in.endsBlock()) {
		if v.important {
			v.report(Malformed)
		}
		if in.kind == lex.DelimToken && in.text() == "!" && len(v.open) == 0 {
			in.next()
			if v.important = in.kind == lex.IdentToken && string(v.lowerName(in.text())) == "important"; v.important {
				in.next()
			} else {
				v.report(Malformed)
			}
			continue
		}
		v.check(in)
		if v.problem == None {
			v.write(in)
		}
		in.next()
	}
	// The end of the input closes what is open.
	for i := len(v.open) - 1; i >= 0 && v.problem == None; i-- {
		v.out = append(v.out, v.open[i].closer)
	}
	if len(v.out) == 0 {
		v.report(Malformed)
	} else if len(v.out) > MaxLength {
		v.report(TooLong)
	}
}

// check judges the current token and tracks brackets.
func (v *value) check(in *lexer) {
	text := in.text()
	switch in.kind {
	case lex.IdentToken, lex.HashToken, lex.StringToken, lex.CommaToken,
		lex.NumberToken, lex.PercentageToken, lex.DimensionToken:
	case lex.CustomPropertyNameToken:
		// The library splits a call of a custom function in two.
		if strings.HasPrefix(in.src[in.end:], "(") {
			v.report(FunctionNotAllowed)
		}
	case lex.DelimToken:
		if !strings.ContainsAny(text, "+-*/") {
			v.report(Malformed)
		}
	case lex.URLToken:
		// The library also takes `\\url(` for a URL.
		if name, _, _ := strings.Cut(text, "("); string(v.lowerName(name)) != "url" {
			v.report(FunctionNotAllowed)
		}
	case lex.FunctionToken:
		kind := classify(unprefixed(string(v.lowerName(text[:len(text)-1]))))
		switch kind {
		case scriptFunction:
			v.report(Script)
		case unknownFunction:
			v.report(FunctionNotAllowed)
		}
		v.push(')', kind == mathFunction)
	case lex.LeftParenthesisToken:
		if len(v.open) == 0 || !v.open[len(v.open)-1].math {
			v.report(Malformed)
		}
		v.push(')', true)
	case lex.LeftBracketToken:
		v.push(']', false)
	case lex.LeftBraceToken:
		v.report(Malformed)
		v.push('}', false)
	case lex.RightParenthesisToken, lex.RightBracketToken, lex.RightBraceToken:
		if n := len(v.open); n > 0 && v.open[n-1].closer == text[0] {
			v.open = v.open[:n-1]
		} else {
			v.report(Malformed)
		}
	default:
		v.report(Malformed)
	}
}

func (v *value) push(closer byte, math bool) {
	if v.open = append(v.open, bracket{closer, math}); len(v.open) > MaxDepth {
		v.report(TooLong)
	}
}

// write appends the canonical form of the current token.
func (v *value) write(in *lexer) {
	text := in.text()
	// With its escape gone, a token could fuse with a signed number: `1\65+3`.
	if len(v.out) > 0 && (in.spaced() || v.rewritten && text[0] == '+') {
		v.out = append(v.out, ' ')
	}
	v.rewritten = hasEscape(text)
	switch {
	case in.kind == lex.URLToken:
		v.out = append(v.out, "url()"...)
		v.urls = append(v.urls, pendingURL{len(v.out) - 1, in.start + strings.IndexByte(text, '(') + 1, in.end})
	case in.kind == lex.StringToken:
		v.out = appendQuoted(v.out, v.unescape(trimCloser(text[1:], text[:1])), text[0])
	case !v.rewritten:
		v.out = append(v.out, text...)
	case in.kind == lex.HashToken:
		v.out = appendName(append(v.out, '#'), v.unescape(text[1:]))
	case in.kind == lex.DimensionToken:
		number, unit := splitNumber(text)
		v.out = appendUnit(append(v.out, number...), v.unescape(unit))
	case in.kind == lex.FunctionToken:
		v.out = append(appendIdent(v.out, v.unescape(text[:len(text)-1])), '(')
	default:
		v.out = appendIdent(v.out, v.unescape(text))
	}
	if len(v.out) > MaxLength {
		v.report(TooLong)
	}
}

// unescape returns bytes that are valid until the next call.
func (v *value) unescape(s string) []byte {
	v.scratch = appendUnescaped(v.scratch[:0], s)
	return v.scratch
}

func (v *value) lowerName(s string) []byte { return ascii.LowerBytes(v.unescape(s)) }
