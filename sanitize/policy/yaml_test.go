package policy_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

var (
	someElements   = strings.Fields("a B p img ol li table td x-y null svg:svg svg:clipPath svg:a math:math math:mi * svg:* math:*")
	someAttributes = strings.Fields("href src ID class style title rel data-* data-x on-x true fill")
	someValues     = []string{"a", "B", "a b", "/a", "https://example.com/", "data:image/gif;base64,AAAA", "color: red", "1.0", "~", "NULL", ""}
	awkward        = []string{
		"a", " ", "'", `"`, `\`, ":", ": ", "#", " #", ",", "[", "]", "{", "}", "*", "&", "!", "|", ">", "%", "@", "`", "-", "?", "<<", "---",
		"\n", "\r", "\t", "\x01", "\x7f", "\u0085", "\u00a0", "\u2028", "\uFEFF", "\uFFFD", "é", "🎉", "\U000E0001",
	}
)

func pick(r *rand.Rand, from []string) string { return from[r.IntN(len(from))] }

func some(r *rand.Rand, from ...string) (list []string) {
	for range r.IntN(3) {
		list = append(list, pick(r, from))
	}
	return list
}

// randomPolicy makes random edits, and leaves out those that are not valid.
func randomPolicy(r *rand.Rand) *policy.Policy {
	p := must(policy.Preset(pick(r, []string{"strict", "strict", "basic", "ugc"})))
	for range 30 {
		next, element, attribute := p.Clone(), pick(r, someElements), pick(r, someAttributes)
		rules := urlcheck.Rules{
			Schemes: some(r, "https", "DATA"), Relative: r.IntN(2) == 0, DataTypes: some(r, "image/gif"), DataBytes: r.IntN(2),
			AllowHosts: some(r, "example.com", "*.example.com", "[::1]"), DenyHosts: some(r, "a.example"), Userinfo: r.IntN(2) == 0,
		}
		switch r.IntN(16) {
		case 0:
			next.Unwrap(element)
		case 1:
			next.DropElements(element)
		case 2:
			next.RemoveAttributes(element, attribute)
		case 3:
			next.Styles, next.IDPrefix = some(r, "color", "--X"), pick(r, []string{"", "no", "u-"})
		case 4:
			next.URLs.Link, next.URLs.Base = rules, pick(r, []string{"", "https://example.com/a#b"})
		case 5:
			next.URLs.Media = rules
		case 6:
			next.Iframes = policy.Iframes{Hosts: some(r, "example.com"), Sandbox: [][]string{nil, {}, {"allow-forms"}}[r.IntN(3)]}
		case 7:
			next.Allow(policy.Element{Require: some(r, "*", attribute), Classes: some(r, "a", "B*", "*")}, element)
		case 8:
			next.Allow(policy.Element{Force: map[string]string{attribute: pick(r, awkward) + pick(r, someValues)}}, element)
		default:
			rule := policy.Attribute{Values: some(r, someValues...), Pattern: pick(r, []string{"", "", `\w`, `[a/:'"]+`})}
			next.Allow(policy.Element{Attributes: attributes{attribute: rule}}, element)
		}
		if next.Validate() == nil {
			p = next
		}
	}
	return p
}

// probe uses each of someElements, and an iframe, with random attributes.
func probe(r *rand.Rand) string {
	var b strings.Builder
	for range 20 {
		for _, path := range []string{"a", "b", "p img", "ol li", "table td", "x-y null", "svg clipPath a", "math mi", "iframe"} {
			tags := strings.Fields(path)
			for _, tag := range tags {
				b.WriteString("<" + tag)
				for range 3 {
					b.WriteString(" " + pick(r, someAttributes) + `="` + pick(r, someValues) + `"`)
				}
				b.WriteString(">x")
			}
			b.WriteString("</" + tags[0] + ">")
		}
	}
	return b.String()
}

// checkRoundTrip loads the file of p, which must clean src as p does and be written alike.
func checkRoundTrip(t *testing.T, p *policy.Policy, src string) {
	t.Helper()
	file, err := p.YAML()
	if err != nil {
		t.Fatal(err)
	}
	loaded := parse(t, string(file))
	if again := must(loaded.YAML()); !bytes.Equal(again, file) {
		t.Fatalf("%s\nis written again as\n%s", file, again)
	}
	before, after := must(sanitize.New(sanitize.Config{Policy: p})), must(sanitize.New(sanitize.Config{Policy: loaded}))
	want, wantErr := before.HTML(src)
	if got, err := after.HTML(src); got != want || !reflect.DeepEqual(err, wantErr) || before.Limits() != after.Limits() {
		t.Fatalf("%s\n got %s, %v\nwant %s, %v", file, got, err, want, wantErr)
	}
}

func TestPresetsRoundTrip(t *testing.T) {
	src := probe(rand.New(rand.NewPCG(1, 1)))
	for _, name := range policy.Presets() {
		p := must(policy.Preset(name))
		checkRoundTrip(t, p, src)
		if loaded := parse(t, string(must(p.YAML()))); !reflect.DeepEqual(loaded.Clone().Elements, p.Clone().Elements) {
			t.Errorf("%s has a rule with no effect, or lost one", name)
		}
		checkRoundTrip(t, p.BlockRemoteImages(), src)
	}
}

func TestRandomPoliciesRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		checkRoundTrip(t, randomPolicy(r), probe(r))
	}
}

func TestAnyTextRoundTrips(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 3000 {
		text := pick(r, awkward) + strings.Join(some(r, awkward...), pick(r, awkward))
		want := policy.Element{Attributes: attributes{"title": {Values: []string{text, "x"}}}, Force: map[string]string{"lang": text}}
		if got := parse(t, string(must(policy.Strict().Allow(want, "b").YAML()))).Elements["b"]; !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestYAMLRefusesWhatCannotLoad(t *testing.T) {
	huge := policy.Strict().Allow(policy.Element{Classes: []string{strings.Repeat("a", policy.MaxFileBytes)}}, "b")
	for want, p := range map[string]*policy.Policy{"larger than": huge, "cannot be written": policy.FromBluemonday(bluemonday.UGCPolicy())} {
		if _, err := p.YAML(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzParse relies on the fuzzer to report an input that takes seconds.
// BenchmarkCostly shows the time at the largest size.
func FuzzParse(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/v1.yaml")))
	f.Add(must(os.ReadFile("testdata/v1.json")))
	f.Add(must(os.ReadFile("testdata/released/lenient.txt")))
	f.Add([]byte("version: 1\nelements:\n  ? b\n  : &a {attributes: {title: [x, 'y']}}\n  i: *a\nid-prefix: >-\n  a\n"))
	f.Add([]byte("version: 1\nextends: basic\nremove: {attributes: {a: [title]}, elements: [b]}\ndrop:\n- nav\n"))
	src := probe(rand.New(rand.NewPCG(4, 4)))[:2000]
	f.Fuzz(func(t *testing.T, file []byte) {
		p, err := policy.Parse(file)
		if err != nil {
			if fault, ok := errors.AsType[*policy.Error](err); !ok || fault.Line < 1 || fault.Cause == "" {
				t.Fatalf("the error lacks a line or a cause: %#v", err)
			}
		} else if _, err := p.YAML(); err == nil || !strings.Contains(err.Error(), "larger than") {
			checkRoundTrip(t, p, src)
		}
	})
}
