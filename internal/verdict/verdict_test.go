package verdict

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/soup"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

var (
	attributes = strings.Fields("title dir lang width type start align colspan class data-x foo checked viewbox href")
	values     = []string{"", "1", "-3", "50%", "RTL", "rtl x", "en-GB", "a", "checkbox", "left", `"<b>&amp;|X`, "\r\n", "/a?b&c"}
)

func pick(r *rand.Rand, from []string) string { return from[r.IntN(len(from))] }

// direct asks bluemonday about one tag, and reads the answer with a tokenizer.
func direct(p *bluemonday.Policy, element string, attrs []Attr) Answer {
	z := html.NewTokenizer(strings.NewReader(p.Sanitize(string(appendTag(nil, element, attrs)) + "X")))
	z.Next()
	t := z.Token()
	switch {
	case t.Type == html.StartTagToken:
		a := Answer{Fate: Keep}
		for _, attr := range t.Attr {
			a.Attrs = append(a.Attrs, Attr{attr.Key, attr.Val})
		}
		return a
	case strings.Contains(t.Data, "X"):
		return Answer{Fate: Unwrap}
	}
	return Answer{Fate: Drop}
}

func TestCompiledAnswersAsBluemondayDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, preset := range policy.Presets() {
		p, err := policy.Preset(preset)
		if err != nil {
			t.Fatal(err)
		}
		c, tags := Compile(p), soup.Tags()
		for range 20000 {
			ns, element, attr := names.Namespace(r.IntN(3)), pick(r, tags), Attr{pick(r, attributes), pick(r, values)}
			if element == "script" || element == "style" {
				continue // The floor never asks, and bluemonday hides their text.
			}
			in := names.Interner{Normalize: ascii.Lower}
			e, want := c.Element(ns, in.Intern(element), element), direct(c.judge, names.Key(ns, element), []Attr{attr})
			if slices.Contains(p.Drop, names.Key(ns, element)) {
				want.Fate = Drop // It is asked about under another name.
			}
			if e.Fate != want.Fate {
				t.Fatalf("%s: %s is %d, want %d", preset, names.Key(ns, element), e.Fate, want.Fate)
			}
			rule := e.Attribute(in.Intern(attr.Name), attr.Name)
			if rule != nil && rule.name != attr.Name {
				continue // A class list or a prefix is asked about under its own name.
			}
			if got := rule != nil && rule.Allows(attr.Value); got != (len(want.Attrs) == 1) {
				t.Fatalf("%s: %s %v is %t", preset, names.Key(ns, element), attr, got)
			}
		}
	}
}

func TestBatchAnswersAsSingleQuestionsDo(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	tags := soup.Tags()
	for _, p := range []*bluemonday.Policy{
		bluemonday.UGCPolicy(),
		bluemonday.UGCPolicy().AddSpaceWhenStrippingTag(true).SkipElementsContent("nav", "x-y").AllowAttrs("foo").OnElements("iframe", "title"),
	} {
		o := NewOpaque(p)
		var batch Batch
		for range 100 {
			want := map[Ticket]Answer{}
			for range 200 {
				element, attrs := pick(r, tags), []Attr{{pick(r, attributes), pick(r, values)}}[:r.IntN(2)]
				if element == "script" || element == "style" || element == "plaintext" {
					continue
				}
				in := names.Interner{Normalize: ascii.Lower}
				want[o.Ask(&batch, in.Intern(element), element, attrs, r.IntN(4) == 0)] = direct(p, element, attrs)
			}
			for ticket, answer := range want {
				if got := o.Answer(&batch, ticket); fmt.Sprint(got) != fmt.Sprint(answer) {
					t.Fatalf("got %v, want %v", got, answer)
				}
			}
			batch.Reset()
		}
	}
}
