package corpus

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html"
)

// A symptom is one thing that is wrong with what became of an input.
type symptom struct {
	guarantee Guarantee // empty for a difference between two sanitizers
	text      string
	// kind is the same for symptoms that are taken to have one cause.
	kind string
}

// particulars matches what a reason quotes from an output, the host page that it names, and figures.
var particulars = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(text )?"(?:[^"\\]|\\.)*"|(<[^>]*>)+|\d+`)
})

func symptomOf(f Failure) symptom {
	reason := f.Reason
	if failure, err := strconv.Unquote(reason); err == nil {
		reason, _, _ = strings.Cut(failure, ":") // a panic, a delay or an exit
	}
	kind := string(f.Guarantee) + particulars().ReplaceAllString(reason, "")
	if strings.Contains(kind, "where it spells") {
		kind = "the parser builds another tree" // in more ways than there are causes
	}
	return symptom{f.Guarantee, f.String(), kind}
}

// differences says how the result of the sanitizer under test differs from that
// of the other: by the names that only one output has, or else in its first token.
func differences(ours, theirs Result) []symptom {
	var found []symptom
	add := func(format string, args ...any) {
		text := "differs: " + fmt.Sprintf(format, args...)
		found = append(found, symptom{text: text, kind: text})
	}
	switch {
	case ours.Judged && !theirs.Judged:
		add("only the other refuses it, or fails")
	case ours.Refused && theirs.Judged:
		add("only the other accepts it")
	}
	if !ours.Judged || !theirs.Judged || ours.Output == theirs.Output {
		return found
	}
	a, b := tokens(ours.Output), tokens(theirs.Output)
	inA, inB := markupNames(a), markupNames(b)
	// An element that is missing explains why its attributes are.
	for i := range inA {
		for _, name := range onlyIn(inA[i], inB[i]) {
			add("only this one writes %s", name)
		}
		for _, name := range onlyIn(inB[i], inA[i]) {
			add("only the other writes %s", name)
		}
		if found != nil {
			return found
		}
	}
	add("%s", firstDifference(a, b))
	return found
}

func tokens(output string) []html.Token {
	var all []html.Token
	for z := html.NewTokenizer(strings.NewReader(output)); z.Next() != html.ErrorToken; {
		all = append(all, z.Token())
	}
	return all
}

// markupNames returns the set of elements and the set of attributes, as a report names them.
func markupNames(tokens []html.Token) [2]map[string]bool {
	names := [2]map[string]bool{{}, {}}
	for _, t := range tokens {
		if t.Type == html.StartTagToken || t.Type == html.SelfClosingTagToken {
			names[0][fmt.Sprintf("<%.40s>", t.Data)] = true
			for _, a := range t.Attr {
				if strings.HasPrefix(a.Key, "data-") {
					a.Key = "data-*" // Mutation makes these without end.
				}
				names[1][fmt.Sprintf("%.40q", a.Key)] = true
			}
		}
	}
	return names
}

func onlyIn(a, b map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(name string) bool { return b[name] })
}

func firstDifference(a, b []html.Token) string {
	for i, x := range a[:min(len(a), len(b))] {
		y := b[i]
		if x.Type != y.Type || x.Data != y.Data {
			return "in its text or structure"
		}
		for _, attr := range slices.Concat(x.Attr, y.Attr) {
			if !slices.Contains(x.Attr, attr) || !slices.Contains(y.Attr, attr) {
				return fmt.Sprintf("in the value of %.40q", attr.Key)
			}
		}
	}
	if len(a) != len(b) {
		return "in its text or structure"
	}
	return "only in spelling"
}
