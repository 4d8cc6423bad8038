package content

import (
	"iter"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/audit/nested"
	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// IsPlain reports whether no reading of the record can hold a tag or a script
// URL, at the cost of a few searches for a byte.
func IsPlain(r *store.Record) bool {
	s := r.Data
	if strings.IndexByte(s, '<') >= 0 || strings.IndexByte(s, '\\') >= 0 && (strings.Contains(s, `\u00`) || strings.Contains(s, "S:")) {
		return false
	}
	for {
		i := strings.IndexByte(s, ':')
		if i < 0 {
			return true
		}
		// What can stand before the colon of a script URL: the end of its scheme,
		// a tab or line end, raw or escaped, or half of a UTF-16 code unit.
		if i > 0 && (s[i-1] < ' ' || strings.IndexByte("tTnr", s[i-1]) >= 0) || i > 1 && strings.EqualFold(s[i-2:i], "ta") {
			return false
		}
		s = s[i+1:]
	}
}

// IsBinary reports whether the record is an image, an archive or the like.
func IsBinary(r *store.Record) bool {
	if !r.Blob || r.Err != nil {
		return r.Blob
	}
	return !utf8.ValidString(r.Data) && !input.HidesSyntax(r.Encoding) && !nested.IsSerialized(r.Data) &&
		!strings.HasPrefix(http.DetectContentType([]byte(r.Data[:min(len(r.Data), 512)])), "text/")
}

// elements are those of HTML, less the names that XML formats and type parameters often have.
var elements = func() map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(`a abbr applet article aside audio b base big blink blockquote body br button canvas caption
		center cite code dd del details dialog div dl dt em embed fieldset figcaption figure font footer form frame frameset h1 h2 h3 h4
		h5 h6 head hr html i iframe img input ins kbd li mark marquee math meta nav noscript object ol p picture plaintext pre q ruby
		s samp script section select small span strike strong style sub sup svg table tbody td textarea th thead tr tt u ul video xmp`) {
		set[name] = true
	}
	return set
}()

// tags yields the offset and the name of what looks like a tag of HTML. An end tag's name starts with a slash.
func tags(text string) iter.Seq2[int, string] {
	const longest = len("/figcaption ")
	return func(yield func(int, string) bool) {
		for at := 0; ; at++ {
			i := strings.IndexByte(text[at:], '<')
			if i < 0 {
				return
			}
			at += i
			name := text[at+1 : min(len(text), at+1+longest)]
			if end := strings.IndexAny(name[min(1, len(name)):], ascii.Whitespace+"/>"); end >= 0 {
				name = name[:end+1]
			}
			if name = ascii.Lower(name); elements[strings.TrimPrefix(name, "/")] && !yield(at, name) {
				return
			}
		}
	}
}

// HasTag tells HTML from text such as "Ann <ann@example.com>" or "List<String>".
func HasTag(text string) bool {
	for range tags(text) {
		return true
	}
	return strings.Contains(text, "<!--") || strings.Contains(text, "<link ")
}

// HasHarmlessMarkup reports whether a text has a whole element that a fix would
// leave. One with an unsafe attribute may be a sample of code, and so counts
// only inside structured data. The findings are in the order of the text.
func HasHarmlessMarkup(s nested.String, findings []sanitize.Finding) bool {
	var unsafe map[string]int
	for i := range findings {
		if f := &findings[i]; f.Severity == sanitize.Error && f.Attribute != "" && !s.Inner {
			if unsafe == nil {
				unsafe = map[string]int{}
			}
			unsafe[f.Element]++
		}
	}
	unsafeUntil := 0
	for at, name := range tags(s.Text) {
		for ; len(findings) > 0 && findings[0].Start <= at; findings = findings[1:] {
			if findings[0].Severity == sanitize.Error {
				unsafeUntil = max(unsafeUntil, findings[0].End)
			}
		}
		name, isEnd := strings.CutPrefix(name, "/")
		switch {
		case at < unsafeUntil || name == "script" || !isEnd && name != "br" && name != "hr" && name != "img":
		case unsafe[name] > 0:
			unsafe[name]--
		default:
			return true
		}
	}
	return false
}
