package transform

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// Linkify makes links of the URLs and mail addresses in text, outside links and
// code. A URL starts with "http://", "https://" or "www.". The policy judges
// each link as if it had been typed.
func Linkify() Transform {
	return Transform{
		Outside: strings.Fields("a code pre kbd samp tt listing select button svg:svg math:math"),
		Text: func(t *Text) error {
			text := t.String()
			for done := 0; ; {
				start, end, href := nextLink(text[done:])
				if href == "" {
					return nil
				}
				start, done = done+start, done+end
				t.Replace(start, done, Node{Name: "a", Attrs: []Attr{{"href", href}}, Text: text[start:done], Untrusted: true})
			}
		},
	}
}

var marksLink = [256]bool{'@': true, ':': true, '.': true}

// nextLink returns the first link in s. Its href is "" if there is none.
func nextLink(s string) (start, end int, href string) {
	for i, done := 0, 0; i < len(s); i++ {
		for i < len(s)-1 && !marksLink[s[i]] {
			i++
		}
		switch {
		case s[i] == '@':
			start, end, href = addressAt(s, done, i)
		case s[i] == ':' && strings.HasPrefix(s[i:], "://"):
			start, end, href = urlAt(s, schemeStart(s, i), i+len("://"), "")
		case s[i] == '.' && i >= 3 && s[i-1]|0x20 == 'w' && strings.EqualFold(s[i-3:i], "www"):
			start, end, href = urlAt(s, i-3, i-3, "https://")
		default:
			continue
		}
		// A link that touches what is no link would change how that reads the next time.
		if href != "" && (done == 0 || start > done+1 || start > 0 && s[start-1] <= ' ') {
			return start, end, href
		}
		// Nothing is read twice, and no part of what is no link becomes one.
		i = max(i, end-1)
		done = i + 1
	}
	return 0, 0, ""
}

// schemeStart returns where "http" or "https" starts before the colon at i, or -1.
func schemeStart(s string, i int) int {
	for _, scheme := range [...]string{"https", "http"} {
		if start := i - len(scheme); start >= 0 && strings.EqualFold(s[start:i], scheme) {
			return start
		}
	}
	return -1
}

// urlAt reads the URL that starts at s[start] and has its host at s[host].
func urlAt(s string, start, host int, scheme string) (_, end int, href string) {
	hostEnd := host + hostLength(s[host:])
	end = hostEnd + restLength(s[hostEnd:])
	if start < 0 || start > 0 && (isAlphanumeric(rune(s[start-1])) || scheme != "" && strings.IndexByte("./@-_", s[start-1]) >= 0) {
		return 0, end, ""
	}
	// What stands before an "@" would pose as the host.
	if strings.HasPrefix(s[hostEnd:], "@") || !isDomain(s[host:hostEnd]) && (scheme != "" || !strings.Contains(s[host:hostEnd], ".") && s[host:hostEnd] != "localhost") ||
		scheme != "" && strings.Count(s[host:hostEnd], ".") < 2 {
		return 0, end, ""
	}
	if _, err := urlcheck.Parse(scheme + s[start:end]); err != nil {
		return 0, end, ""
	}
	return start, end, scheme + s[start:end]
}

// hostLength returns the length of the host name that s starts with. In text
// with no spaces, the name ends where its last label changes script.
func hostLength(s string) int {
	end, previous, dotted := 0, '.', false
	for i, r := range s {
		inLabel := isAlphanumeric(r) || r == '-' || r == '_' || r >= utf8.RuneSelf && unicode.In(r, unicode.L, unicode.M, unicode.N)
		if !inLabel && (r != '.' || previous == '.') || dotted && isAlphanumeric(previous) && startsUnspacedText(r) {
			break
		}
		previous, dotted = r, dotted || r == '.'
		if inLabel && r != '-' && r != '_' {
			end = i + utf8.RuneLen(r)
		}
	}
	return end
}

// restLength returns the length of the port, path, query and fragment that s starts with.
func restLength(s string) int {
	port := 0
	if len(s) > 1 && s[0] == ':' && s[1]-'0' < 10 {
		port = len(s) - len(strings.TrimLeft(s[1:], "0123456789"))
	}
	if port == len(s) || strings.IndexByte("/?#", s[port]) < 0 {
		return port
	}
	var open [3]int
	end, previous := port, rune(0)
	for i, r := range s[port:] {
		if endsURL(r) || isAlphanumeric(previous) && startsUnspacedText(r) && !strings.ContainsFunc(s[max(0, port+i-16):port+i], startsUnspacedText) {
			break
		}
		if k := strings.IndexRune("([{", r); k >= 0 {
			open[k]++
		} else if k = strings.IndexRune(")]}", r); k >= 0 {
			open[k]--
			if open[k] < 0 {
				break
			}
		}
		// Punctuation at the end belongs to the sentence.
		previous = r
		if !strings.ContainsRune(`.,:;!?'*([{`, r) {
			end = port + i + utf8.RuneLen(r)
		}
	}
	return end
}

func endsURL(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || r == 0x7F || strings.ContainsRune("<>\"`", r)
	}
	return !unicode.In(r, unicode.L, unicode.M, unicode.N) && r != '・' && r != '–'
}

// addressAt reads the mail address around the "@" at s[at]. It starts no earlier than from.
func addressAt(s string, from, at int) (start, end int, href string) {
	start = from + len(strings.TrimRightFunc(s[from:at], func(r rune) bool { return isAlphanumeric(r) || strings.ContainsRune("._%+-'", r) }))
	previous, _ := utf8.DecodeLastRuneInString(s[:start])
	start = at - len(strings.TrimLeft(s[start:at], ".'-"))
	end = at + 1 + hostLength(s[at+1:])
	// These are handles, paths, parts of longer words, and addresses for ssh.
	if start == at || !isDomain(s[at+1:end]) || previous == '@' || previous == '/' || unicode.IsLetter(previous) && !startsUnspacedText(previous) ||
		end+1 < len(s) && (s[end] == '@' || s[end] == ':' && s[end+1] > ' ') {
		return 0, end, ""
	}
	href = "mailto:" + strings.ReplaceAll(s[start:end], "%", "%25")
	if strings.HasSuffix(s[from:start], "mailto:") {
		start -= len("mailto:")
	}
	return start, end, href
}

// isDomain reports whether a host ends in a label that a top-level domain could be.
func isDomain(host string) bool {
	dot := strings.LastIndexByte(host, '.')
	last := host[dot+1:]
	return dot > 0 && len(last) >= 2 && (strings.HasPrefix(last, "xn--") || !strings.ContainsAny(last, "0123456789-_"))
}

func isAlphanumeric(r rune) bool {
	return r < utf8.RuneSelf && (uint8(r|0x20)-'a' < 26 || uint8(r)-'0' < 10)
}

// startsUnspacedText reports whether r could follow a URL with no space: Korean adds particles so.
func startsUnspacedText(r rune) bool {
	return textpos.IsUnspaced(r) || r >= 0x1100 && unicode.Is(unicode.Hangul, r)
}
