package transform_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/sanitize/transform"
)

func on(name string, hook func(transform.Element)) transform.Transform {
	return transform.Transform{Elements: []string{name}, Element: func(e transform.Element) error { hook(e); return nil }}
}

func node(name, text string, attrs ...string) transform.Node {
	n := transform.Node{Name: name, Text: text}
	for pair := range slices.Chunk(attrs, 2) {
		n.Attrs = append(n.Attrs, transform.Attr{Name: pair[0], Value: pair[1]})
	}
	return n
}

func TestVerbs(t *testing.T) {
	const src = `<p>a<b title="t" data-x="/x" onclick="go()">b</b>c</p>`
	for want, hook := range map[string]func(transform.Element){
		`<b title="t" class="&lt;&amp;amp;">b</b>`: func(e transform.Element) { e.SetAttr("CLASS", "<&amp;") },
		`<b>b</b>`:                     func(e transform.Element) { e.RemoveAttr("title"); e.SetAttr("onload", "go()") },
		`<b title="t u">b</b>`:         func(e transform.Element) { e.AddWords("title", "u v"); e.RemoveWords("title", "v") },
		`<b title="t">b</b>`:           func(e transform.Element) { e.RenameAttr("data-x", "class") },
		`<q title="t" cite="/x">b</q>`: func(e transform.Element) { e.Rename("q"); e.RenameAttr("data-x", "cite") },
		`b`:                            transform.Element.Unwrap,
		``:                             transform.Element.Drop,
		`&lt;i&gt;<x-y>d</x-y>`:        func(e transform.Element) { e.Replace(node("", "<i>"), node("x-y", "d")) },
		`(<b title="t">b</b>)`:         func(e transform.Element) { e.Before(node("", "(")); e.After(node("", ")")) },
		`<a>d</a>e`: func(e transform.Element) {
			untrusted := node("x-y", "e")
			untrusted.Untrusted = true
			e.Replace(node("a", "d", "href", "javascript:go()"), node("script", "go()"), untrusted)
		},
	} {
		for name, p := range map[string]*policy.Policy{"ugc": policy.UGC(), "bluemonday": policy.FromBluemonday(bluemonday.UGCPolicy())} {
			s := newSanitizer(t, sanitize.Config{Policy: p, Transforms: []transform.Transform{on("b", hook)}})
			if got, err := s.HTML(src); got != "<p>a"+want+"c</p>" || err != nil {
				t.Errorf("%s: got %s, %v\nwant %s", name, got, err, want)
			}
		}
	}
}

func TestWhatHooksSee(t *testing.T) {
	var seen []string
	path := func(ancestors func(func(transform.Element) bool)) (names []string) {
		for e := range ancestors {
			names = append(names, e.Name())
		}
		return names
	}
	s, err := newSanitizer(t, sanitize.Config{Document: true, Transforms: []transform.Transform{
		on("b", func(e transform.Element) { e.After(node("b", "made")) }),
		{Outside: []string{"code"}, Element: func(e transform.Element) error {
			seen = append(seen, fmt.Sprint(e.Name(), maps.Collect(e.Attrs()), path(e.Ancestors()), e.Text(), e.Value()))
			return nil
		}, Text: func(t *transform.Text) error {
			seen = append(seen, fmt.Sprint(t.String(), path(t.Ancestors()), t.Value()))
			return nil
		}},
	}}).With(sanitize.Options{Value: "!"})
	if err == nil {
		_, err = s.HTML(`<title>a</title><P ID="&lt;">b&amp;</x><!---->c<b></b><code>d</code><svg><script>e</script>`)
	}
	want := "pmap[id:<] []b&cmadede!|b&c[p]!|bmap[] [p]!|bmap[] [p]made!|made[b p]!|codemap[] [p]d!|svg:svgmap[] [p]e!|svg:scriptmap[] [svg:svg p]e!"
	if got := strings.Join(seen, "|"); got != want || err != nil {
		t.Errorf(" got %s, %v\nwant %s", got, err, want)
	}
}

func TestLintPointsAtTheSource(t *testing.T) {
	const src = `<p>&lt;3 www.example.com/a&amp;b <b title=a>c</b> a@example.com<i>d</i>`
	s := newSanitizer(t, sanitize.Config{Transforms: []transform.Transform{
		transform.Linkify(), on("b", func(e transform.Element) { e.RemoveAttr("title") }), on("i", transform.Element.Drop),
	}})
	r, _ := s.Lint(src)
	var got []string
	for _, f := range r.Findings {
		got = append(got, f.Rule+" "+src[f.Start:f.End])
	}
	if want := "transformed www.example.com/a&amp;b|transformed title=a|transformed a@example.com|transformed <i>d</i>"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestHookFailsTheCall(t *testing.T) {
	refused := errors.New("no such user")
	s := newSanitizer(t, sanitize.Config{Transforms: []transform.Transform{{Text: func(*transform.Text) error { return refused }}}})
	for _, call := range []func(string) (string, error){s.HTML, s.Text} {
		if out, err := call("plain"); out != "" || !errors.Is(err, refused) {
			t.Errorf("got %q, %v", out, err)
		}
	}
	if got := s.HTMLOrEscaped("<b>a"); got != "&lt;b&gt;a" {
		t.Errorf("escaped: %q", got)
	}
}

func TestWhatHooksMakeIsCharged(t *testing.T) {
	endless := []transform.Node{{Name: "b"}}
	endless[0].Children = endless
	for want, nodes := range map[limits.Kind][]transform.Node{
		limits.Depth:       endless,
		limits.Nodes:       slices.Repeat([]transform.Node{{Name: "br"}}, 6000),
		limits.OutputBytes: {{Name: "script", Text: strings.Repeat("a", 300_000)}},
	} {
		s := newSanitizer(t, sanitize.Config{
			Limits:     limits.Limits{Nodes: 10_000, OutputBytes: 100_000},
			Transforms: []transform.Transform{on("i", func(e transform.Element) { e.After(nodes...) })},
		})
		_, err := s.HTML("<i></i><i></i>")
		if e, ok := errors.AsType[*limits.Error](err); !ok || e.Limit != want {
			t.Errorf("%v: %v", want, err)
		}
	}
}

func TestElementIsOfNoUseAfterItsCall(t *testing.T) {
	var kept transform.Element
	_, _ = newSanitizer(t, sanitize.Config{Transforms: []transform.Transform{on("b", func(e transform.Element) { kept = e })}}).HTML("<b>")
	defer func() { _ = recover() }()
	t.Errorf("it still reads %q", kept.Text())
}

func TestOwnURLsAreNeitherResolvedNorBlocked(t *testing.T) {
	var seen []string
	p := policy.Email().BlockRemoteImages()
	p.URLs.Base = "https://example.net/"
	s := newSanitizer(t, sanitize.Config{
		Policy:     p,
		Transforms: []transform.Transform{on("q", func(e transform.Element) { e.Replace(node("img", "", "src", "https://example.com/own")) })},
		URLHook: func(ref sanitize.URLRef) (string, bool) {
			seen = append(seen, ref.URL.String())
			return strings.Replace(ref.URL.String(), "cid:", "/attachment/", 1), ref.URL.Path() != "no"
		},
	})
	got, err := s.HTML(`<img src="cid:3"><img src="cid:no" title=a><img src="b" alt=""><q></q><p style="bogus: url(cid:4)">` +
		`<a href="https://example.com/a"><marquee><a href="https://example.com/b"></a></marquee></a><source src="cid:5" media=a>`)
	want := `<img src="/attachment/3"><img src="https://example.com/own"><p><a href="https://example.com/a" rel="nofollow"></a><a href="https://example.com/b" rel="nofollow"></a></p>`
	if got != want || err != nil || strings.Join(seen, " ") != "cid:3 cid:no https://example.com/own https://example.com/a https://example.com/b" {
		t.Errorf("got %s, %v; the hook saw %q", got, err, seen)
	}
}
