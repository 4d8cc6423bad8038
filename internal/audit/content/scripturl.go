package content

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

var (
	ignoredInURL = strings.NewReplacer("\t", "", "\n", "", "\r", "")
	word         = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[\pL\pN_$]+`)
	})
	// onlyWords has no call and no assignment. A title may end in a remark, as in "Basics (2020)".
	onlyWords = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^(?:[^(`='\"]*|\\s*\\p{Lu}[\\pL\\pN]* \\([\\pL\\pN ]*\\))$")
	})
	keywords = strings.Fields(`accessor as async await break case catch class const continue default delete do else export extends finally
		for from function get if import in instanceof let new of return set static switch throw typeof using var void while with yield`)
)

// IsScriptURL reports whether the text, as a whole, is a URL that runs script.
// Prose that begins "JavaScript: " is not, unless it would run.
func IsScriptURL(text string) bool {
	if first := strings.TrimLeftFunc(text, func(r rune) bool { return r <= ' ' }); first == "" || strings.IndexByte("jvld", ascii.LowerByte(first[0])) < 0 {
		return false
	}
	scheme := urlcheck.Scheme(text)
	if scheme != "data" && !floor.RunsScript(scheme) {
		return false
	}
	written, rest, _ := strings.Cut(text, ":")
	code := ignoredInURL.Replace(rest)
	if scheme == "data" {
		code = ascii.Lower(ascii.Trim(code))
		return strings.HasPrefix(code, "text/html") && strings.Contains(code, ",")
	}
	code = urlcheck.Unescape(code)
	titled := rest == "" || ascii.IsSpace(rest[0]) || written == "JavaScript"
	return (!titled || !onlyWords().MatchString(code)) && (scheme != "javascript" && !titled || !isSyntaxError(code))
}

// isSyntaxError reports code that no engine would run, because two words follow
// each other as in prose. It looks no further than where a string, comment,
// escape or new statement could start.
func isSyntaxError(code string) bool {
	// A word that was cut off could be the start of a keyword.
	if len(code) > 1024 {
		code = code[:strings.LastIndexByte(code[:1024], ' ')+1]
	}
	if end := strings.IndexAny(code, "\"'`/<>\\#\n\r\u2028\u2029"); end >= 0 {
		// An apostrophe within a word is such a place too.
		if code = code[:end+1]; code[end] == '\'' {
			code = code[:end] + " s"
		}
	}
	words := word().FindAllStringIndex(code, -1)
	isKeyword := func(i int) bool { return slices.Contains(keywords, code[words[i][0]:words[i][1]]) }
	sawKeyword := false
	for i := 1; i < len(words); i++ {
		sawKeyword = sawKeyword || isKeyword(i-1)
		between := strings.Trim(code[words[i-1][1]:words[i][0]], " ")
		if !isKeyword(i-1) && !isKeyword(i) && (between == "" || between == "()" && !sawKeyword || strings.ContainsAny(between, "–—’“”：")) {
			return true
		}
	}
	return false
}
