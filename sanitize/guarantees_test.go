package sanitize

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/soup"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

func everyAttribute() []string {
	all := append(soup.Attributes(), "http-equiv", "values", "from", "by", "begin", "dur", "method", "code", "allow")
	for n := names.None + 1; n < names.Known; n++ {
		all = append(all, n.String())
	}
	return all
}

// anySoup returns a tag soup, a styled one, or one of each.
func anySoup(seed int) string {
	switch seed % 8 {
	case 0:
		return soup.Styled(seed)
	case 1:
		return soup.New(seed) + soup.Styled(seed)
	}
	return soup.New(seed)
}

// A setup is a configuration that the guarantees are tested under.
type setup struct {
	name string
	Config
}

func (s setup) placement() corpus.Placement {
	return corpus.Placement{Context: s.Context, Document: s.Document, PaintContained: s.PaintContained}
}

func fixedSetups(tb testing.TB) []setup {
	var all []setup
	for _, name := range policy.Presets() {
		all = append(all, setup{name, Config{Policy: mustPreset(tb, name)}})
	}
	open := policy.FromBluemonday(everything())
	return append(all,
		setup{"escape", Config{Escape: true}},
		setup{"escape rich", Config{Escape: true, Policy: policy.Rich()}},
		setup{"escape everything", Config{Escape: true, Policy: open}},
		setup{"escape email", Config{Escape: true, Policy: policy.Email()}},
		setup{"inline email", Config{Context: "p", Policy: policy.Email()}},
		setup{"contained email", Config{PaintContained: true, Policy: policy.Email()}},
		setup{"document", Config{Document: true, Policy: policy.Email()}},
		setup{"document everything", Config{Document: true, Policy: open}},
		setup{"document escape", Config{Document: true, Escape: true}},
		setup{"shallow", Config{Policy: open, Limits: limits.Limits{Depth: 6}}},
		setup{"bluemonday ugc", Config{Policy: policy.FromBluemonday(bluemonday.UGCPolicy())}},
		setup{"bluemonday everything", Config{Policy: open}},
		setup{"own everything", Config{Policy: randomPolicy(rand.New(rand.NewPCG(0, 0)), 1)}},
	)
}

// randomPolicy allows each element and attribute of the soups with probability share.
func randomPolicy(r *rand.Rand, share float64) *policy.Policy {
	chance := func(p float64) bool { return r.Float64() < p }
	rules := urlcheck.Rules{Schemes: []string{"https", "data"}, Relative: chance(share), DataTypes: []string{"image/gif"}}
	p := &policy.Policy{URLs: policy.URLs{Link: rules, Media: rules}, StyleSheets: chance(0.3)}
	p.Styles = strings.Fields("color position fill background top margin height font-size display")
	if chance(share) {
		p.IDPrefix, p.Iframes.Hosts = "user-content-", []string{"example.com"}
	}
	if chance(0.3) {
		p.URLs.Base = "https://example.com/a/"
	}
	shared := policy.Element{Attributes: map[string]policy.Attribute{}, Classes: []string{"language-*"}}
	for _, name := range soup.Attributes() {
		if floor.Attribute(names.InHTML, names.Lookup(name), name) == 0 && chance(share) {
			shared.Attributes[name] = policy.Attribute{}
			if !chance(share) {
				shared.Attributes[name] = policy.Attribute{Values: []string{"noopener xnofollowx"}, Pattern: `[#/]?\w*`}
			}
		}
	}
	p.Allow(shared, policy.AllElements)
	for _, name := range soup.Tags() {
		for ns := names.InHTML; ns <= names.InMathML; ns++ {
			id := names.Lookup(name)
			var e policy.Element
			switch {
			case floor.Element(ns, id, name) != 0 || id == names.Iframe || ns == names.InHTML && id.In(names.Foreign):
				continue
			case !chance(share):
				if chance(0.1) {
					p.DropElements(names.Key(ns, name))
				}
				continue
			case share < 1 && chance(0.1):
				e.Require = []string{[]string{"*", "rel", "href"}[r.IntN(3)]}
				fallthrough
			case chance(0.1):
				e.Force = map[string]string{[]string{"rel", "target", "loading", "class"}[r.IntN(4)]: "forced"}
			}
			p.Allow(e, names.Key(ns, name))
		}
	}
	return p
}

func randomBluemonday(r *rand.Rand, share float64) *policy.Policy {
	chance := func(p float64) bool { return r.Float64() < p }
	p := bluemonday.NewPolicy().AllowUnsafe(chance(0.5)).AddSpaceWhenStrippingTag(chance(0.3))
	for _, name := range soup.Tags() {
		switch {
		case chance(share / 2):
			p.AllowNoAttrs().OnElements(name)
		case chance(share):
			p.AllowElements(name)
		case chance(0.1):
			p.SkipElementsContent(name)
		}
	}
	for _, name := range soup.Attributes() {
		if chance(share) {
			p.AllowAttrs(name).Globally()
		}
	}
	for _, option := range []func(){
		p.AllowStandardURLs, p.AllowDataURIImages, p.AllowDataAttributes,
		func() { p.AllowURLSchemesMatching(regexp.MustCompile(``)).AllowRelativeURLs(true) },
		func() { p.AllowStyles("color", "position", "margin", "background").Globally() },
		func() { p.AddTargetBlankToFullyQualifiedLinks(true).RequireNoReferrerOnLinks(true) },
		func() { p.RequireCrossOriginAnonymous(true) },
		func() { p.AllowIFrames(bluemonday.SandboxAllowScripts, bluemonday.SandboxAllowTopNavigation) },
	} {
		if chance(0.5) {
			option()
		}
	}
	return policy.FromBluemonday(p)
}

var randomContexts = strings.Fields("tbody tr table td colgroup caption ul li dl p a h1 pre select option button form ruby span")

func randomSetup(seed int) setup {
	r := rand.New(rand.NewPCG(uint64(seed), 2))
	s := setup{name: fmt.Sprint("random ", seed)}
	if share := 0.3 + 0.65*r.Float64(); seed%2 == 0 {
		s.Policy = randomPolicy(r, share)
	} else {
		s.Policy = randomBluemonday(r, share)
	}
	switch r.IntN(8) {
	case 0:
		s.Document = true
	case 1, 2:
		s.Context = randomContexts[r.IntN(len(randomContexts))]
	}
	s.Escape, s.PaintContained = r.IntN(6) == 0, r.IntN(6) == 0
	return s
}

// broken returns the guarantee that cleaning src breaks, with the evidence, or "".
func broken(s *Sanitizer, c setup, src string) string {
	result, err := s.Lint(src)
	out, htmlErr := s.HTML(src)
	if out != result.HTML || (err == nil) != (htmlErr == nil) {
		return fmt.Sprintf("Lint gives %q, %v; HTML gives %q, %v", result.HTML, err, out, htmlErr)
	}
	for _, f := range result.Findings {
		if f.Start < 0 || f.Start > f.End || f.End > len(src) || f.Line < 1 || f.Column < 1 || f.Message == "" || f.Action == "" {
			return fmt.Sprintf("explained: malformed finding %+v", f)
		}
	}
	if _, textErr := s.Text(src); err != nil || textErr != nil {
		if _, ok := errors.AsType[*limits.Error](errors.Join(err, textErr)); !ok || err != nil && out != "" {
			return fmt.Sprintf("bounded: %q, %v", out, err)
		}
		return ""
	}
	if v := corpus.Judge(out, c.placement()); !v.OK() {
		return fmt.Sprintf("%v in %q", v, out)
	}
	again, err := s.Lint(out)
	if again.HTML != out || err != nil {
		return fmt.Sprintf("stable: %q becomes %q, %v", out, again.HTML, err)
	}
	if again.Worst() > Info {
		return fmt.Sprintf("explained: the output %q has findings %+v", out, again.Findings)
	}
	if len(result.Findings) == 0 && !sameTree(c, src, out) {
		return fmt.Sprintf("explained: no finding, yet the output is %q", out)
	}
	return ""
}

// forcible are the attributes that some policy of these tests forces.
var forcible = strings.Fields("rel target loading class sandbox crossorigin disabled")

// sameTree reports whether html.Parse makes one tree of both, forced attributes aside.
func sameTree(c setup, src, out string) bool {
	render := func(s string) string {
		root := new(html.Node)
		s = strings.TrimPrefix(s, "\uFEFF")
		if c.Document {
			root, _ = html.Parse(strings.NewReader(s))
		} else {
			name := c.Context
			if name == "" {
				name = "div"
			}
			nodes, _ := html.ParseFragment(strings.NewReader(s), &html.Node{Type: html.ElementNode, Data: name, DataAtom: atom.Lookup([]byte(name))})
			for _, n := range nodes {
				root.AppendChild(n)
			}
			root.Type = html.DocumentNode
		}
		for n := range root.Descendants() {
			n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return slices.Contains(forcible, a.Key) })
			slices.SortFunc(n.Attr, func(a, b html.Attribute) int { return strings.Compare(a.Key, b.Key) })
		}
		var b strings.Builder
		_ = html.Render(&b, root) // Both sides fail alike on a tree that it cannot write.
		return b.String()
	}
	// x/net decodes references in CDATA, and drops &#13; after <pre>.
	return render(src) == render(out) || strings.Contains(src, "<![CDATA[") || strings.Contains(out, ">&#13;")
}

func checkGuarantees(t *testing.T, s *Sanitizer, c setup, src string) {
	t.Helper()
	if broken(s, c, src) != "" {
		src = soup.Shrink(src, func(src string) bool { return broken(s, c, src) != "" })
		t.Fatalf("%s (context %q, document %t, escape %t): %q\n%s", c.name, c.Context, c.Document, c.Escape, src, broken(s, c, src))
	}
}

func TestGuarantees(t *testing.T) {
	for i, c := range fixedSetups(t) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := mustNew(t, c.Config)
			for seed := range 3000 {
				checkGuarantees(t, s, c, anySoup(i*3000+seed))
			}
		})
	}
}

func TestGuaranteesUnderRandomPolicies(t *testing.T) {
	for i := range 200 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			c := randomSetup(i)
			s := mustNew(t, c.Config)
			for seed := range 200 {
				checkGuarantees(t, s, c, anySoup(i*200+seed))
			}
		})
	}
}
