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

	kind       lex.TokenType // ErrorToken at the end
	start, end int           // of the current token in src
	prevEnd    int
}

// reset moves to the first token of src. A parse.Input cannot be given new
// bytes without allocating, so src is copied to the end of the ones it has.
func (l *lexer) reset(src string) {
	if l.input == nil || len(src) > len(l.buf) {
		size := max(len(src), 2*len(l.buf), 256)
		l.buf = make([]byte, size, size+1) // with room for the Input's final NUL
		l.input = parse.NewInputBytes(l.buf)
		l.lexer = lex.NewLexer(l.input)
	}
	l.src, l.end = src, 0
	copy(l.buf[len(l.buf)-len(src):], src)
	l.input.Reset()
	l.input.Move(len(l.buf) - len(src))
	l.input.Skip()
	l.next()
}

func (l *lexer) next() {
	l.prevEnd = l.end
	for {
		kind, data := l.lexer.Next()
		l.kind, l.start, l.end = kind, l.end, l.end+len(data)
		if kind == lex.FunctionToken && hasEscape(l.text()) {
			l.relexURL(data)
		}
		if kind != lex.WhitespaceToken && kind != lex.CommentToken {
			return
		}
	}
}

// relexURL reads on to the end of the URL if the function just read is a "url("
// spelled with hexadecimal escapes, which the library does not see through.
func (l *lexer) relexURL(function []byte) {
	const plain = "url("
	l.name = appendUnescaped(l.name[:0], l.text())
	if string(ascii.LowerBytes(l.name)) != plain {
		return
	}
	copy(function[len(function)-len(plain):], plain)
	l.input.Move(-len(plain))
	l.input.Skip()
	kind, data := l.lexer.Next()
	l.kind, l.end = kind, l.end-len(plain)+len(data)
}

func (l *lexer) text() string { return l.src[l.start:l.end] }

func (l *lexer) done() bool { return l.kind == lex.ErrorToken }

// spaced reports whether space or a comment precedes the current token.
func (l *lexer) spaced() bool { return l.start > l.prevEnd }

func (l *lexer) isName() bool {
	return l.kind == lex.IdentToken || l.kind == lex.CustomPropertyNameToken
}
