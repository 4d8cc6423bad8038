package content

import (
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/audit/store"
)

func TestScriptURLs(t *testing.T) {
	for _, url := range []string{
		"javascript:go()", " \x01JaVaScRiPt:go()", "java\tscript\n:go()", "javascript: go(1)", "JavaScript: alert (document.domain)", "javascript:name",
		"javascript://a b%0ago()", "JavaScript: void go`1`", "javascript: location=name", "JavaScript: go%281%29", "JavaScript: if(a) go()",
		"javascript:go('a b')", "JavaScript: a%0ago()", "javascript: /* a b */ go()", "JavaScript: new Go()", "vbscript:msgbox a", "data:text/html;base64,AA==",
		"JavaScript: a in go()", "JavaScript: void'a',go()",
	} {
		if !IsScriptURL(url) || IsPlain(&store.Record{Data: url}) {
			t.Errorf("%q passes", url)
		}
	}
	for _, text := range []string{
		"JavaScript: The Good Parts", "JavaScript: The Definitive Guide (7th edition)", "JavaScript: closures", "JavaScript:", "JavaScript:高级程序设计",
		"JavaScript: what's new (2024)", "JavaScript: Basics (2020)", "javascript: why does a = b fail?", "JavaScript: map() explained",
		"JavaScript: Closures, scope and this (part 1)", "Data: text/html is a type", "data:image/png;base64,AA==", "https://example.com/javascript:go()", "",
		"JavaScript: A language.\nCall go() to start.",
	} {
		if IsScriptURL(text) {
			t.Errorf("%q is taken for a script URL", text)
		}
	}
}
