package verdict

import (
	"fmt"
	"math/rand/v2"
	"regexp"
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

func allows(c *Compiled, v *Values, element, attribute, value string) bool {
	in := names.Interner{Normalize: ascii.Lower}
	ns, text := names.Split(element)
	a := c.Element(ns, in.Intern(text), text).Attribute(in.Intern(attribute), attribute)
	return a.Kind == AnyValue || c.Allows(v, &a, value)
}

func TestCompiledRules(t *testing.T) {
	p := new(policy.Policy).
		Allow(policy.Element{Attributes: map[string]policy.Attribute{"dir": {Values: []string{"rtl", "a.b"}}, "data-*": {Pattern: `\d+`}}, Classes: []string{"all"}}, "*").
		Allow(policy.Element{Attributes: map[string]policy.Attribute{"fill": {}}}, "svg:*").
		Allow(policy.Element{Attributes: map[string]policy.Attribute{"dir": {Pattern: "x+"}, "data-a*": {}}, Classes: []string{"level-*", "a+"}}, "p").
		Allow(policy.Element{Attributes: map[string]policy.Attribute{"title": {Pattern: "<&\">"}}}, "iframe").
		AllowElements("b", "svg:g")
	c := Compile(p)
	for question, want := range map[string]bool{
		"b dir RTL": true, "b dir a.b": true, "b dir axb": false, "b dir rtlx": false, "b dir xx": false, "p dir xx": true, "p dir rtl": true,
		"b data-z 1": true, "b data-z z": false, "p data-ab z": true, "b title 1": false, "i dir rtl": false, "svg:g fill a": true, "b fill a": false,
		"p class all": true, "p class level-2": true, "p class a+": true, "p class aa": false, "b class level-2": false, "p class ALL": false,
		`iframe title <&">`: true,
	} {
		q := strings.Fields(question)
		for _, how := range []string{"asked", "cached"} {
			if got := allows(c, new(Values), q[0], q[1], q[2]); got != want {
				t.Errorf("%s: %s, it is %t", question, how, got)
			}
		}
	}
}

// A judge that starts with opinions of its own overrules the policy, so each
// answer here can only have come from bluemonday.
func TestBluemondayDecides(t *testing.T) {
	judge := new(bluemonday.Policy).AllowAttrs("dir", classSlots[0]).Matching(regexp.MustCompile(`^odd$`)).Globally()
	judge.AllowNoAttrs().OnElements(unnamed)
	c := compile(policy.UGC(), judge)
	if !allows(c, new(Values), "p", "dir", "odd") || !allows(c, new(Values), "code", "class", "odd") || allows(c, new(Values), "p", "dir", "even") {
		t.Error("its answer on a value is ignored")
	}
	if c.Element(names.InHTML, names.Marquee, "marquee").Fate != Keep {
		t.Error("its answer on an element is ignored")
	}

	// This one never sees the rules.
	scopes := map[string]*scope{"p": newScope(new(bluemonday.Policy), "p", policy.Element{Attributes: map[string]policy.Attribute{"title": {}}})}
	(&Compiled{judge: new(bluemonday.Policy)}).askAboutNames(scopes)
	if e := newElement(scopes["p"].fate, []*scope{scopes["p"]}); e.Fate == Keep || e.Attribute(names.Title, "title").Kind != 0 {
		t.Error("what it refuses is allowed")
	}
}

func TestAskingAheadGivesTheSameAnswers(t *testing.T) {
	c := Compile(policy.Rich())
	start := c.Element(names.InHTML, names.Ol, "ol").Attribute(names.Start, "start")
	class := c.Element(names.InHTML, names.Code, "code").Attribute(names.Class, "class")
	// There are more than the cache holds. Only the odd ones are allowed.
	all := func(yield func(*Attribute, string) bool) {
		for i := range 20000 {
			if i%23 == 0 {
				yield(&start, fmt.Sprint([]string{"x", ""}[i%2], i))
			} else {
				yield(&class, fmt.Sprint([]string{"x", "language-"}[i%2], i))
			}
		}
	}
	var v Values
	c.AskAhead(&v, all)
	i := 0
	for a, value := range all {
		if c.Allows(&v, a, value) != (i%2 == 1) || v.Misses > 0 {
			t.Fatalf("%s is wrong, or was not asked ahead", value)
		}
		i++
	}
}

func TestBatchAnswersAsSingleQuestionsDo(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	tags := soup.Tags()
	for _, p := range []*bluemonday.Policy{
		bluemonday.UGCPolicy(),
		bluemonday.UGCPolicy().AddSpaceWhenStrippingTag(true).SkipElementsContent("nav", "x-y").AllowAttrs("foo").OnElements("iframe", "title"),
	} {
		o := NewUserPolicy(p)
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
