package tree

import (
	"io"
	"strings"

	"golang.org/x/net/html"
)

// A source feeds x/net's tokenizer from a string, and tracks the offset of each token.
type source struct {
	z html.Tokenizer
	// fresh is a tokenizer between tokens, with its buffers grown. x/net has
	// no Reset, and a new tokenizer costs as much as cleaning a short comment.
	fresh html.Tokenizer
	src   string
	// origin is where the tokenizer started, pos the end of its last token,
	// and read the end of what it was given.
	origin, pos, read int
	// tooCostly, if set, is asked once about each long token before the
	// tokenizer is given more of it.
	tooCostly func(start int) bool
	asked     int
	// longest is the longest token of this source that needed a second read, and primed the longest that fresh has room for.
	longest, primed int
	// regrown adds up the longest tokens that did not fit, since the last priming.
	regrown int
	// crowded says that a tag with many attributes has grown a map that all
	// copies of the tokenizer share, and that each later tag would pay to clear.
	crowded bool
}

const (
	firstRead = 512
	longToken = 64 << 10
	// These bound the token that a fresh tokenizer has room for.
	minPrimed = 1 << 10
	maxPrimed = 256 << 10
)

// prime makes a fresh tokenizer that has room for a token of n bytes.
func (s *source) prime(n int) {
	tooCostly, src := s.tooCostly, s.src
	*s = source{src: `<a b c d e f g h="` + strings.Repeat(" ", n) + `">`, primed: n}
	s.z = *html.NewTokenizer(s)
	s.z.Next()
	s.fresh, s.tooCostly, s.src = s.z, tooCostly, src
}

// release drops the source. Priming costs far more than growing a buffer
// once, so it is done only when source after source has needed the room.
func (s *source) release() {
	if s.longest > s.primed && s.primed < maxPrimed {
		s.regrown += s.longest
	}
	if s.regrown > 16*s.longest && s.longest > s.primed {
		s.prime(min(2*s.longest, maxPrimed))
	} else if s.crowded {
		s.prime(minPrimed)
	}
	s.src, s.longest = "", 0
	s.restart(0)
}

// renew replaces a crowded tokenizer. It must not be about to read raw text.
func (s *source) renew() {
	at := s.pos
	s.prime(minPrimed)
	s.restart(at)
}

// restart tokenizes s.src afresh from offset at.
func (s *source) restart(at int) {
	s.z = s.fresh
	s.origin, s.pos, s.read, s.asked = at, at, at, -1
}

// Read gives as much again as it gave since the restart. A restart is then
// cheap, and so is a long token, which the tokenizer copies at each read.
func (s *source) Read(p []byte) (int, error) {
	if s.read == len(s.src) {
		return 0, io.EOF
	}
	s.longest = max(s.longest, s.read-s.pos)
	if s.read-s.pos > longToken && s.asked != s.pos && s.tooCostly != nil {
		if s.asked = s.pos; s.tooCostly(s.pos) {
			return 0, io.EOF
		}
	}
	n := copy(p[:min(len(p), max(firstRead, 3*(s.read-s.origin)))], s.src[s.read:])
	s.read += n
	return n, nil
}

// next returns the next token. At the end of the input it returns an
// ErrorToken, whose span is any tag that was cut off.
func (s *source) next() (html.TokenType, Span) {
	kind := s.z.Next()
	start := s.pos
	s.pos += len(s.z.Raw())
	return kind, Span{int32(start), int32(s.pos)}
}

// scriptLength returns how much of s is the text of a script element. The
// tokenizer loses track of "<!--" at a "<" that starts no tag, and then ends
// the script early: https://html.spec.whatwg.org/#script-data-escaped-state.
func scriptLength(s string) int {
	escaped, nested := false, false
	for i := range len(s) {
		switch {
		case s[i] == '>' && strings.HasSuffix(s[:i], "--"):
			escaped, nested = false, false
		case s[i] != '<':
		case strings.HasPrefix(s[i:], "<!--"):
			escaped = true
		case hasTag(s[i:], "<script"):
			nested = escaped
		case hasTag(s[i:], "</script"):
			if !nested {
				return i
			}
			nested = false
		}
	}
	return len(s)
}

func hasTag(s, tag string) bool {
	return len(s) > len(tag) && strings.EqualFold(s[:len(tag)], tag) && class[s[len(tag)]]&endsTagName != 0
}
