package nested

import (
	"encoding/hex"
	"errors"
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// A phpReader reads what PHP's serialize writes. Its first error sticks.
type phpReader struct {
	*walker
	src   string
	at    int
	edits []splice.Edit
	err   error
}

// php is the [format] of PHP's serialize.
func (w *walker) php(s string) (int, []splice.Edit, error) {
	r := phpReader{walker: w, src: s}
	r.value(1)
	return r.at, r.edits, r.err
}

func (r *phpReader) value(depth int) {
	switch kind := r.take(2); kind {
	case "N;":
	case "b:", "i:", "d:", "r:", "R:":
		r.scalar()
	case "s:":
		r.sized(`:"`, `";`)
	case "S:":
		if text := r.escaped(); r.err == nil && r.visit != nil {
			inner, err := r.text(text)
			if r.fail(err); len(inner) > 0 {
				r.fail(errors.New("it is in the escaped form of a PHP string, which serialize never writes"))
			}
		}
	case "E:":
		r.counted(`:"`, `";`)
	case "C:": // an object that wrote itself, often as JSON or with serialize
		r.counted(`:"`, `":`)
		r.sized(":{", "}")
	case "O:":
		r.counted(`:"`, `":`)
		r.members(depth)
	case "a:":
		r.members(depth)
	default:
		r.fail(errSyntax)
	}
}

func (r *phpReader) members(depth int) {
	if depth > maxDepth {
		r.fail(ErrTooDeep)
	}
	n := r.number()
	r.expect(":{")
	for ; n > 0 && r.err == nil; n-- {
		var name string
		switch r.take(2) {
		case "i:":
			name = r.scalar()
		case "s:":
			name = r.counted(`:"`, `";`)
		case "S:":
			name = r.escaped()
		default:
			r.fail(errSyntax)
		}
		// The name of a private or protected property follows a class between NULs.
		r.path = append(r.path, step{name: name[strings.LastIndexByte(name, 0)+1:], index: -1})
		if r.visit != nil {
			r.fail(r.name(name))
		}
		r.value(depth + 1)
		r.path = r.path[:len(r.path)-1]
	}
	r.expect("}")
}

// sized walks a text that follows its length, and mends the length.
func (r *phpReader) sized(opening, closing string) {
	lengthAt := r.at
	text := r.counted(opening, closing)
	if r.err != nil || r.visit == nil {
		return
	}
	inner, err := r.text(text)
	if r.fail(err); len(inner) > 0 {
		start, length := r.at-len(closing)-len(text), len(text)
		for _, e := range inner {
			length += len(e.Text) - (e.End - e.Start)
		}
		r.edits = append(r.edits, splice.Edit{Start: lengthAt, End: start - len(opening), Text: strconv.Itoa(length)})
		r.edits = appendShifted(r.edits, inner, start)
	}
}

func (r *phpReader) counted(opening, closing string) string {
	n := r.number()
	r.expect(opening)
	text := r.take(n)
	r.expect(closing)
	return text
}

// escaped reads a string in which a backslash and two hex digits stand for a byte.
func (r *phpReader) escaped() string {
	n := r.number()
	r.expect(`:"`)
	var text []byte
	for len(text) < n && r.err == nil {
		var err error
		if c := r.take(1); c != `\` {
			text = append(text, c...)
		} else if text, err = hex.AppendDecode(text, []byte(r.take(2))); err != nil {
			r.fail(errSyntax)
		}
	}
	r.expect(`";`)
	return string(text)
}

func (r *phpReader) scalar() string {
	text := r.run("0123456789+-.eEINFA")
	r.expect(";")
	return text
}

func (r *phpReader) number() int {
	n, err := strconv.Atoi(r.run("+0123456789"))
	if err != nil {
		r.fail(errSyntax)
	}
	return n
}

func (r *phpReader) run(of string) string {
	rest := r.src[r.at:]
	return r.take(len(rest) - len(strings.TrimLeft(rest, of)))
}

func (r *phpReader) expect(text string) {
	if r.take(len(text)) != text {
		r.fail(errSyntax)
	}
}

func (r *phpReader) take(n int) string {
	if n > len(r.src)-r.at {
		r.fail(errSyntax)
	}
	if r.err != nil {
		return ""
	}
	r.at += n
	return r.src[r.at-n : r.at]
}

func (r *phpReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}
