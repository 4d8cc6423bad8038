package css

import (
	"github.com/tdewolff/parse/v2"
	lex "github.com/tdewolff/parse/v2/css"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// A lexer is a cursor over the tokens of a source, other than space and
// comments.
type lexer struct {
	src   string
	buf   []byte
	input *parse.Input
	lexer *lex.Lexer
	name  []byte
	// inBlock says that a "}" ends the declarations.
	inBlock bool

	kind       lex.TokenType // ErrorToken at the end
	start, end int           // of the current token in src
	prevEnd    int
}

// reset moves to the first token of src.
func (l *lexer) reset(src string) {
	// The spare byte saves the library a copy, as NewInputBytes says.
	l.src, l.buf, l.end = src, append(append(l.buf[:0], src...), 0)[:len(src)], 0
	l.inBlock = false
	l.read(l.buf)
	l.next()
}

func (l *lexer) read(rest []byte) {
	l.input = parse.NewInputBytes(rest)
	l.lexer = lex.NewLexer(l.input)
}

func (l *lexer) next() {
	l.prevEnd = l.end
	for {
		// Nearly half of all tokens would be space.
		start := l.end
		for l.end < len(l.src) && ascii.IsSpace(l.src[l.end]) {
			l.end++
		}
		l.input.Move(l.end - start)
		l.input.Skip()
		kind, data := l.lexer.Next()
		l.kind, l.start, l.end = kind, l.end, l.end+len(data)
		if kind == lex.FunctionToken && hasEscape(l.text()) {
			l.relexURL()
		}
		if kind != lex.CommentToken {
			return
		}
	}
}

// relexURL reads on to the end of the URL if the function just read is a "url("
// spelled with hexadecimal escapes, which the library does not see through.
func (l *lexer) relexURL() {
	const plain = "url("
	l.name = appendUnescaped(l.name[:0], l.text())
	if string(ascii.LowerBytes(l.name)) != plain {
		return
	}
	// The old lexer is done with our copy, and a new one reads the plain spelling.
	rest := l.buf[l.end-len(plain):]
	copy(rest, plain)
	l.read(rest)
	kind, data := l.lexer.Next()
	l.kind, l.end = kind, l.end-len(plain)+len(data)
}

func (l *lexer) text() string { return l.src[l.start:l.end] }

func (l *lexer) done() bool { return l.kind == lex.ErrorToken }

func (l *lexer) endsBlock() bool { return l.inBlock && l.kind == lex.RightBraceToken }

// spaced reports whether space or a comment precedes the current token.
func (l *lexer) spaced() bool { return l.start > l.prevEnd }

func (l *lexer) isName() bool {
	return l.kind == lex.IdentToken || l.kind == lex.CustomPropertyNameToken
}
