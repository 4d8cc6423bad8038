package css

import (
	"iter"
	"strings"

	lex "github.com/tdewolff/parse/v2/css"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// A Token is a token of a style sheet, other than space or a comment.
type Token struct {
	// Kind is ErrorToken at the end.
	Kind       lex.TokenType
	Text       string
	Start, End int
	// Spaced says that space or a comment stands before it.
	Spaced bool
}

// Start has s read a style sheet or attribute, a token or a list of declarations at a time.
func (s *Scanner) Start(sheet string) { s.in.reset(sheet) }

// End lets go of the source.
func (s *Scanner) End() { s.release() }

// Token returns the current token.
func (s *Scanner) Token() Token {
	return Token{s.in.kind, s.in.text(), s.in.start, s.in.end, s.in.spaced()}
}

// Kind returns the kind of the current token.
func (s *Scanner) Kind() lex.TokenType { return s.in.kind }

// Next moves to the next token.
func (s *Scanner) Next() { s.in.next() }

// List yields the declarations from the current token up to the end, or in a block up to its "}".
func (s *Scanner) List(inBlock bool, url URLFunc) iter.Seq[Declaration] {
	return func(yield func(Declaration) bool) {
		s.in.inBlock = inBlock
		s.declarations(url, yield)
		s.in.inBlock = false
	}
}

// Unescape resolves the escapes of a name.
func Unescape(s string) string {
	if !hasEscape(s) {
		return s
	}
	return string(appendUnescaped(nil, s))
}

// Unquote returns the value of a string token.
func Unquote(token string) string { return Unescape(trimCloser(token[1:], token[:1])) }

// AppendIdent appends a name as an identifier.
func AppendIdent(dst []byte, name string) []byte { return appendIdent(dst, []byte(name)) }

// AppendString appends s as a string.
func AppendString(dst []byte, s string) []byte { return appendQuoted(dst, s, '"') }

// SheetRunsScript reports whether some browser, if only an old one, runs code for
// a style sheet. isScript is asked about each URL.
func (s *Scanner) SheetRunsScript(sheet string, isScript func(url string) bool) bool {
	if !mayRunScript(sheet) {
		return false
	}
	defer s.release()
	previous := ""
	for s.in.reset(sheet); !s.in.done(); s.in.next() {
		text := s.in.text()
		name, rest, _ := strings.Cut(text, "(")
		name = ascii.Lower(Unescape(name))
		switch kind := s.in.kind; {
		case kind == lex.FunctionToken && name == "expression",
			(kind == lex.URLToken || kind == lex.BadURLToken) && (previous == "-moz-binding" || isScript(Unescape(urlBody(rest)))),
			kind == lex.StringToken && previous == "@import" && isScript(Unquote(text)):
			return true
		case kind != lex.ColonToken:
			previous = name
		}
	}
	return false
}

// mayRunScript looks for what few sheets have, since reading one costs far more than looking.
func mayRunScript(sheet string) bool {
	calls := hasEscape(sheet) || strings.Contains(sheet, "@i") || strings.Contains(sheet, "@I")
	for before, rest, ok := strings.Cut(sheet, "("); ok && !calls; before, rest, ok = strings.Cut(rest, "(") {
		end := before[max(0, len(before)-3):]
		calls = strings.EqualFold(end, "url") || strings.EqualFold(end, "ion")
	}
	if !calls {
		return false
	}
	lower := ascii.Lower(Unescape(sheet))
	return strings.Contains(lower, "expression") || strings.Contains(lower, "script") || strings.Contains(lower, "binding")
}
