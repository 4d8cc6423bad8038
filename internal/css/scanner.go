package css

import (
	"iter"
	"strings"

	lex "github.com/tdewolff/parse/v2/css"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// A Scanner reads one input at a time, and keeps its buffers for the next. The
// zero Scanner is ready for use. It is not safe for concurrent use.
type Scanner struct {
	in    lexer
	value value
}

// maxKept is the largest input whose buffers are kept, so that one pasted image
// does not stay in a pooled Scanner.
const maxKept = 64 << 10

func (s *Scanner) release() {
	if len(s.in.src) > maxKept {
		*s = Scanner{}
	}
	s.in.src = ""
}

// Declarations yields the declarations of a style attribute whose character
// references have been decoded. The strings it yields stay valid. The loop's
// body must not use s.
func (s *Scanner) Declarations(style string, url URLFunc) iter.Seq[Declaration] {
	return func(yield func(Declaration) bool) {
		s.in.reset(style)
		s.declarations(url, yield)
		s.release()
	}
}

func (s *Scanner) declarations(url URLFunc, yield func(Declaration) bool) {
	for !s.in.done() && !s.in.endsBlock() {
		if s.in.kind == lex.SemicolonToken {
			s.in.next()
		} else if !yield(s.declaration(url)) {
			return
		}
	}
}

// Value returns the canonical form of a bare value, such as that of the SVG
// attribute fill="url(#g) red", or "" and the reason to drop it. The value is
// judged as one of the given lower-case property.
func (s *Scanner) Value(property, raw string, url URLFunc) (string, Problem) {
	s.in.reset(raw)
	s.value.read(&s.in)
	if !s.in.done() || s.value.important {
		s.value.report(Malformed)
	}
	text, problem := s.finish(property, url)
	s.release()
	return text, problem
}

func (s *Scanner) declaration(url URLFunc) Declaration {
	d := Declaration{Start: s.in.start}
	if s.in.isName() {
		name := s.in.text()
		s.in.next()
		if s.in.kind == lex.ColonToken {
			d.Property = s.property(name)
			s.in.next()
		}
	}
	s.value.read(&s.in)
	switch {
	case d.Property == "":
		s.value.report(Malformed)
	case len(d.Property) > MaxLength:
		d.Property = ""
		s.value.report(TooLong)
	}
	d.End, d.Important = s.in.prevEnd, s.value.important
	d.Value, d.Problem = s.finish(d.Property, url)
	d.LostImage = s.value.lostImage
	return d
}

// property returns the canonical name, or "" if it would need an escape.
func (s *Scanner) property(raw string) string {
	if isLowerCase(raw) {
		return raw
	}
	v := &s.value
	v.scratch = appendUnescaped(v.scratch[:0], raw)
	if len(v.scratch) < 2 || string(v.scratch[:2]) != "--" {
		ascii.LowerBytes(v.scratch)
	}
	if v.out = appendIdent(v.out[:0], v.scratch); string(v.out) != string(v.scratch) {
		return ""
	}
	return shared(raw, v.out)
}

func isLowerCase(name string) bool {
	for i := range len(name) {
		if c := name[i]; (c < 'a' || c > 'z') && c != '-' {
			return false
		}
	}
	return true
}

// finish judges the value just read as one of property, and fills in its URLs.
func (s *Scanner) finish(property string, url URLFunc) (string, Problem) {
	v := &s.value
	bare := unprefixed(property)
	if isScriptProperty(bare) {
		v.report(Script)
	}
	// A custom property's URL would be fetched for a use that nobody judged.
	if len(v.urls) > 0 && strings.HasPrefix(property, "--") {
		v.report(FunctionNotAllowed)
	}
	if v.problem != None {
		return "", v.problem
	}
	source := s.in.src[v.start:]
	text := shared(source, v.out)
	if actsOnPage(bare, text) {
		return "", ActsOnPage
	}
	if len(v.urls) == 0 {
		return text, None
	}

	v.out = v.out[:0]
	done := 0
	for _, u := range v.urls {
		raw := urlBody(s.in.src[u.start:u.end])
		if hasEscape(raw) {
			v.scratch = appendUnescaped(v.scratch[:0], raw)
			raw = string(v.scratch)
		}
		checked, ok := "", false
		if url != nil && (refersToElement(bare) || !strings.HasPrefix(strings.TrimLeftFunc(raw, func(r rune) bool { return r <= ' ' }), "#")) {
			checked, ok = url(raw)
		}
		switch {
		case ok:
			v.out, done = appendURL(append(v.out, text[done:u.at]...), checked), u.at
		case takesNoImage(bare) && text != "url()":
			// The rest stays, or white text would lose its dark ground.
			v.out, done, v.lostImage = appendNone(append(v.out, text[done:u.at-len("url(")]...), text[u.at+1:]), u.at+1, true
		default:
			return "", URLRefused
		}
	}
	v.out = append(v.out, text[done:]...)
	return shared(source, v.out), None
}

// appendNone appends the keyword so that it runs neither into what is before it nor into rest.
func appendNone(dst []byte, rest string) []byte {
	if len(dst) > 0 && dst[len(dst)-1] != ' ' && dst[len(dst)-1] != ',' {
		dst = append(dst, ' ')
	}
	dst = append(dst, "none"...)
	if rest != "" && rest[0] != ' ' && rest[0] != ',' {
		dst = append(dst, ' ')
	}
	return dst
}

// shared returns b as a string, without allocating if source starts with it.
func shared(source string, b []byte) string {
	if len(b) <= len(source) && source[:len(b)] == string(b) {
		return source[:len(b)]
	}
	return string(b)
}
