package tree

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// A doctype is what https://html.spec.whatwg.org/#doctype-state reads. The
// tokenizer gives only its text.
type doctype struct {
	name, public, system string
	hasSystem, malformed bool
}

func parseDoctype(raw string) doctype {
	s, closed := strings.CutSuffix(decode.String(decode.Comment, raw[len("<!doctype"):]), ">")
	s = s[skipSpace(s, 0):]
	end := until(s, 0, space)
	d := doctype{name: ascii.Lower(s[:end]), malformed: !closed}
	s = s[skipSpace(s, end):]

	quoted := func() string {
		if s = s[skipSpace(s, 0):]; s == "" || s[0] != '"' && s[0] != '\'' {
			d.malformed = true
			return ""
		}
		id, rest, ok := strings.Cut(s[1:], s[:1])
		s, d.malformed = rest, d.malformed || !ok
		return id
	}
	keyword := ascii.Lower(s[:min(len(s), len("public"))])
	switch s = s[len(keyword):]; keyword {
	case "":
	case "public":
		if d.public = quoted(); skipSpace(s, 0) < len(s) {
			d.system, d.hasSystem = quoted(), true
		}
	case "system":
		d.system, d.hasSystem = quoted(), true
	default:
		d.malformed = true
	}
	return d
}

// isQuirky reports whether the doctype puts a document in quirks mode, where
// a table does not close a paragraph.
func (d doctype) isQuirky() bool {
	public := ascii.Lower(d.public)
	switch {
	case d.malformed, d.name != "html",
		public == "-//w3o//dtd w3 html strict 3.0//en//", public == "-/w3c/dtd html 4.0 transitional/en", public == "html",
		ascii.Lower(d.system) == "http://www.ibm.com/data/dtd/v11/ibmxhtml1-transitional.dtd":
		return true
	case strings.HasPrefix(public, "-//w3c//dtd html 4.01 frameset//"),
		strings.HasPrefix(public, "-//w3c//dtd html 4.01 transitional//"):
		return !d.hasSystem
	}
	for prefix := range strings.SplitSeq(quirkyPrefixes, "\n") {
		if strings.HasPrefix(public, prefix) {
			return true
		}
	}
	return false
}

const quirkyPrefixes = `+//silmaril//dtd html pro v0r11 19970101//
-//as//dtd html 3.0 aswedit + extensions//
-//advasoft ltd//dtd html 3.0 aswedit + extensions//
-//ietf//dtd html 2.0 level 1//
-//ietf//dtd html 2.0 level 2//
-//ietf//dtd html 2.0 strict level 1//
-//ietf//dtd html 2.0 strict level 2//
-//ietf//dtd html 2.0 strict//
-//ietf//dtd html 2.0//
-//ietf//dtd html 2.1e//
-//ietf//dtd html 3.0//
-//ietf//dtd html 3.2 final//
-//ietf//dtd html 3.2//
-//ietf//dtd html 3//
-//ietf//dtd html level 0//
-//ietf//dtd html level 1//
-//ietf//dtd html level 2//
-//ietf//dtd html level 3//
-//ietf//dtd html strict level 0//
-//ietf//dtd html strict level 1//
-//ietf//dtd html strict level 2//
-//ietf//dtd html strict level 3//
-//ietf//dtd html strict//
-//ietf//dtd html//
-//metrius//dtd metrius presentational//
-//microsoft//dtd internet explorer 2.0 html strict//
-//microsoft//dtd internet explorer 2.0 html//
-//microsoft//dtd internet explorer 2.0 tables//
-//microsoft//dtd internet explorer 3.0 html strict//
-//microsoft//dtd internet explorer 3.0 html//
-//microsoft//dtd internet explorer 3.0 tables//
-//netscape comm. corp.//dtd html//
-//netscape comm. corp.//dtd strict html//
-//o'reilly and associates//dtd html 2.0//
-//o'reilly and associates//dtd html extended 1.0//
-//o'reilly and associates//dtd html extended relaxed 1.0//
-//sq//dtd html 2.0 hotmetal + extensions//
-//softquad software//dtd hotmetal pro 6.0::19990601::extensions to html 4.0//
-//softquad//dtd hotmetal pro 4.0::19971010::extensions to html 4.0//
-//spyglass//dtd html 2.0 extended//
-//sun microsystems corp.//dtd hotjava html//
-//sun microsystems corp.//dtd hotjava strict html//
-//w3c//dtd html 3 1995-03-24//
-//w3c//dtd html 3.2 draft//
-//w3c//dtd html 3.2 final//
-//w3c//dtd html 3.2//
-//w3c//dtd html 3.2s draft//
-//w3c//dtd html 4.0 frameset//
-//w3c//dtd html 4.0 transitional//
-//w3c//dtd html experimental 19960712//
-//w3c//dtd html experimental 970421//
-//w3c//dtd w3 html//
-//w3o//dtd w3 html 3.0//
-//webtechs//dtd mozilla html 2.0//
-//webtechs//dtd mozilla html//`

// noteMode sets Quirks by the first doctype or document tag.
func (b *Builder) noteMode() {
	if b.sawDoctype {
		return
	}
	b.sawDoctype, b.Quirks = true, true
	if b.tok.kind == doctypeToken {
		d := parseDoctype(b.Raw(b.tok.Span))
		public := ascii.Lower(d.public)
		b.Quirks = d.isQuirky() || strings.Contains(public, " transitional//") || strings.Contains(public, " frameset//")
	}
}
