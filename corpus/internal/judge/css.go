package judge

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// A cssToken has its escapes resolved and its case folded.
type cssToken struct {
	kind css.TokenType
	text string
}

// declarations splits a style attribute at its top-level semicolons, and
// leaves out white space and comments.
func declarations(style string) [][]cssToken {
	lexer := css.NewLexer(parse.NewInputString(style))
	out := [][]cssToken{nil}
	depth := 0
	for {
		kind, text := lexer.Next()
		switch kind {
		case css.ErrorToken:
			return out
		case css.WhitespaceToken, css.CommentToken:
			continue
		case css.FunctionToken, css.LeftParenthesisToken, css.LeftBracketToken, css.LeftBraceToken:
			depth++
		case css.RightParenthesisToken, css.RightBracketToken, css.RightBraceToken:
			depth = max(0, depth-1)
		}
		last := len(out) - 1
		// An at-rule ends with its block, and needs no semicolon.
		endsRule := kind == css.RightBraceToken && len(out[last]) > 0 && out[last][0].kind == css.AtKeywordToken
		if depth == 0 && (kind == css.SemicolonToken || endsRule) {
			out = append(out, nil)
			continue
		}
		out[last] = append(out[last], cssToken{kind, ascii.Lower(unescapeCSS(string(text)))})
	}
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
func scriptInCSS(style string) bool {
	for _, declaration := range declarations(style) {
		for i, t := range declaration {
			url, isURL := strings.CutPrefix(t.text, "url(")
			if t.kind == css.StringToken && i > 0 && declaration[i-1].text == "url(" {
				url, isURL = t.text, true
			}
			if t.text == "expression(" || isURL && isScriptURL(strings.TrimLeft(url, whitespace+`"'`)) {
				return true
			}
		}
	}
	return false
}

// leavesBox reports whether style places n against the page instead of
// against something in the output.
func leavesBox(n *html.Node, style string) bool {
	values := positions(style)
	if slices.Contains(values, "fixed") || slices.Contains(values, "var(") {
		return true
	}
	if !slices.Contains(values, "absolute") {
		return false
	}
	for ancestor := range n.Ancestors() {
		if outer, _ := attr(ancestor, "style"); slices.Contains(positions(outer), "relative") {
			return false
		}
	}
	return true
}

// positions returns the first token of each value that style gives to position.
func positions(style string) []string {
	var values []string
	for _, d := range declarations(style) {
		if len(d) > 2 && d[0].text == "position" && d[1].kind == css.ColonToken {
			values = append(values, d[2].text)
		}
	}
	return values
}
