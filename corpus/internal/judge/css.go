package judge

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// A cssToken has its escapes resolved.
type cssToken struct {
	kind css.TokenType
	// text is exact in lower case.
	text, exact string
}

func (t cssToken) isDelim(c string) bool { return t.kind == css.DelimToken && t.text == c }

// closer returns the kind of token that ends what t opens, or [css.ErrorToken].
func (t cssToken) closer() css.TokenType {
	switch t.kind {
	case css.FunctionToken, css.LeftParenthesisToken:
		return css.RightParenthesisToken
	case css.LeftBracketToken:
		return css.RightBracketToken
	case css.LeftBraceToken:
		return css.RightBraceToken
	}
	return css.ErrorToken
}

func (t cssToken) closes() bool {
	return t.kind == css.RightParenthesisToken || t.kind == css.RightBracketToken || t.kind == css.RightBraceToken
}

// tokenize leaves out comments. It is not certain if the lexer may end a url()
// elsewhere than a browser does.
func tokenize(src string) (tokens []cssToken, certain bool) {
	certain = true
	for lexer := css.NewLexer(parse.NewInputString(src)); ; {
		kind, raw := lexer.Next()
		if kind == css.ErrorToken {
			return tokens, certain
		}
		if kind == css.CommentToken {
			continue
		}
		exact := unescapeCSS(string(raw))
		t := cssToken{kind, ascii.Lower(exact), exact}
		if kind == css.URLToken || kind == css.BadURLToken || kind == css.FunctionToken && t.text == "url(" {
			address, plainName := strings.CutPrefix(ascii.Lower(string(raw)), "url(")
			address = strings.TrimLeft(address, whitespace)
			badString := kind == css.BadURLToken && strings.IndexAny(address, `"'`) == 0
			afterRange := len(tokens) > 0 && tokens[len(tokens)-1].kind == css.UnicodeRangeToken
			certain = certain && plainName && !badString && !afterRange
		}
		tokens = append(tokens, t)
	}
}

// wellFormed reports whether tokens need no recovery from an error.
func wellFormed(tokens []cssToken) bool {
	var open []css.TokenType
	for _, t := range tokens {
		switch last := len(open) - 1; {
		case t.kind == css.BadStringToken || t.kind == css.BadURLToken:
			return false
		case t.closer() != css.ErrorToken:
			open = append(open, t.closer())
		case t.closes():
			if last < 0 || open[last] != t.kind {
				return false
			}
			open = open[:last]
		}
	}
	return len(open) == 0
}

// blockEnd returns the index of the token that closes tokens[0], or the last index.
func blockEnd(tokens []cssToken) int {
	depth := 0
	for i, t := range tokens {
		if t.closer() != css.ErrorToken {
			depth++
		} else if t.closes() {
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(tokens) - 1
}

func unescapeCSS(s string) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, `\`)
		b.WriteString(before)
		if !found || after == "" {
			return b.String()
		}
		digits := min(6, len(after)-len(strings.TrimLeft(after, "0123456789abcdefABCDEF")))
		code, err := strconv.ParseInt(after[:digits], 16, 32)
		if err != nil {
			b.WriteByte(after[0])
			s = after[1:]
			continue
		}
		b.WriteRune(rune(code))
		if s = after[digits:]; s != "" && strings.ContainsRune(whitespace, rune(s[0])) {
			s = s[1:]
		}
	}
}

// scriptInCSS finds script that older browsers and mail programs run from CSS.
func scriptInCSS(tokens []cssToken) bool {
	inURL := false
	for _, t := range tokens {
		url, isURL := strings.CutPrefix(t.text, "url(")
		if t.text == "expression(" || (isURL || inURL) && isScriptURL(strings.TrimLeft(url, whitespace+`"'`)) {
			return true
		}
		inURL = t.text == "url(" || inURL && t.kind == css.WhitespaceToken
	}
	return false
}

// A declaration has no vendor prefix, and no white space in its value.
type declaration struct {
	property  string
	value     []cssToken
	important bool
	prefixed  bool
}

// is reports whether the value is one of these keywords.
func (d declaration) is(keywords ...string) bool {
	return len(d.value) == 1 && d.value[0].kind == css.IdentToken && slices.Contains(keywords, d.value[0].text)
}

// A style is the declarations of a style attribute. The judge does not know which
// of them a browser finds valid, so it fears each and trusts only all together.
type style []declaration

// parseStyle splits tokens at their top-level semicolons.
func parseStyle(tokens []cssToken) style {
	var s style
	var current []cssToken
	depth := 0
	for _, t := range tokens {
		if t.closer() != css.ErrorToken {
			depth++
		} else if t.closes() {
			depth = max(0, depth-1)
		}
		// An at-rule ends with its block, and needs no semicolon.
		endsRule := t.kind == css.RightBraceToken && len(current) > 0 && current[0].kind == css.AtKeywordToken
		if depth == 0 && (t.kind == css.SemicolonToken || endsRule) {
			s, current = s.with(current), nil
		} else if t.kind != css.WhitespaceToken {
			current = append(current, t)
		}
	}
	return s.with(current)
}

// with appends the declaration that tokens spell, if they spell one.
func (s style) with(tokens []cssToken) style {
	if len(tokens) < 3 || tokens[0].kind != css.IdentToken || tokens[1].kind != css.ColonToken {
		return s
	}
	d := declaration{property: tokens[0].text, value: tokens[2:]}
	if n := len(d.value); n > 2 && d.value[n-2].isDelim("!") && d.value[n-1].text == "important" {
		d.value, d.important = d.value[:n-2], true
	}
	if rest, prefixed := strings.CutPrefix(d.property, "-"); prefixed {
		_, d.property, _ = strings.Cut(rest, "-")
		d.prefixed = true
	}
	return append(s, d)
}

// of returns the declarations of these properties.
func (s style) of(properties ...string) style {
	var found style
	for _, d := range s {
		if slices.Contains(properties, d.property) {
			found = append(found, d)
		}
	}
	return found
}

// areAll reports whether each value is one of these keywords.
func (s style) areAll(keywords ...string) bool {
	return !slices.ContainsFunc(s, func(d declaration) bool { return !d.is(keywords...) })
}

// standard reports whether s has a declaration with no vendor prefix.
func (s style) standard() bool {
	return slices.ContainsFunc(s, func(d declaration) bool { return !d.prefixed })
}
