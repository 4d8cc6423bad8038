package css

import (
	"iter"
	"strings"

	lex "github.com/tdewolff/parse/v2/css"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// URLs yields each URL that a style sheet or attribute could fetch, however
// malformed the rest is, and whether it is that of an @import.
func (s *Scanner) URLs(text string) iter.Seq2[string, bool] {
	return func(yield func(url string, imported bool) bool) {
		if !strings.ContainsAny(text, "(@") {
			return
		}
		defer s.release()
		// rule is the at-rule whose prelude is being read. In imageSet, a string is a URL.
		rule, imageSet := "", false
		for s.in.reset(text); !s.in.done(); s.in.next() {
			url := ""
			switch token := s.in.text(); s.in.kind {
			case lex.AtKeywordToken:
				rule = ascii.Lower(Unescape(token))
			case lex.SemicolonToken, lex.LeftBraceToken, lex.RightBraceToken:
				rule, imageSet = "", false
			case lex.FunctionToken:
				imageSet = imageSet || unprefixed(ascii.Lower(Unescape(token))) == "image-set("
			case lex.URLToken, lex.BadURLToken:
				_, rest, _ := strings.Cut(token, "(")
				url = Unescape(urlBody(rest))
			case lex.StringToken:
				if imageSet || rule == "@import" {
					url = Unquote(token)
				}
			}
			if url != "" && rule != "@namespace" && !yield(url, rule == "@import") {
				return
			}
		}
	}
}
