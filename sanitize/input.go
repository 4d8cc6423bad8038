package sanitize

import (
	"io"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/escape"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// maxEscaped is the most of a refused input that HTMLOrEscaped shows.
const maxEscaped = 64 << 10

// Default returns the Sanitizer of the zero [Config], which [HTML] and [Text] use.
func Default() *Sanitizer { return standard() }

// HTMLBytes is [Sanitizer.HTML] for bytes. It neither changes nor keeps src,
// and looks no further than one byte past the input limit.
func (s *Sanitizer) HTMLBytes(src []byte) ([]byte, error) {
	out, err := s.HTML(string(src[:min(len(src), s.limits.InputBytes+1)]))
	if err != nil {
		return nil, err
	}
	return []byte(out), nil
}

// HTMLReader is [Sanitizer.HTML] for what r holds. It stops reading one byte
// past the input limit, with the usual limit error. If r fails, it returns that
// error and no output: a part of a document is never passed off as the whole.
func (s *Sanitizer) HTMLReader(r io.Reader) (string, error) {
	src, err := io.ReadAll(io.LimitReader(r, int64(s.limits.InputBytes)+1))
	if err != nil {
		return "", err
	}
	return s.HTML(string(src))
}

// HTMLOrEscaped is [Sanitizer.HTML] for a render path that cannot fail. In
// place of a limit error it returns the source as escaped text, so a reader
// sees its tags. The text is cut, and ends in "…", after 64 KiB of source or
// where the limits require.
//
// That result has every guarantee of cleaned output, in the same context. It
// is for display: storing it in place of src would lose data.
func (s *Sanitizer) HTMLOrEscaped(src string) string {
	if out, err := s.HTML(src); err == nil {
		return out
	}
	plain := *s
	plain.transforms = nil
	// Cleaning the text gives it the cell or the page that its context needs,
	// and holds all of that to the limits.
	for size := min(len(src), maxEscaped, s.limits.InputBytes, s.limits.OutputBytes); size > 0; size = size * 3 / 4 {
		if out, err := plain.HTML(escapedStart(src, size)); err == nil {
			return out
		}
	}
	return ""
}

// escapedStart returns the HTML that shows up to size bytes of src as text.
func escapedStart(src string, size int) string {
	// As in a comment, line ends are normalized and references stay as typed.
	text := decode.String(decode.Comment, tree.ToUTF8(textpos.Clip(src, size)))
	return string(escape.Text(nil, text))
}
