package policy_test

import (
	"reflect"
	"testing"

	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

type attributes = map[string]policy.Attribute

func TestAllowAddsAndReplaces(t *testing.T) {
	p := policy.UGC().DropElements("nav").
		Allow(policy.Element{Attributes: attributes{"START": {Values: []string{"1"}}}, Classes: []string{"steps"}}, "OL", "nav")
	check(t, p,
		`<ol start="1" reversed="" class="steps"></ol><nav class="steps">a</nav>`, `=`,
		`<ol start="2"></ol>`, `<ol></ol>`)
}

func TestEditsFindKeysInAnyCase(t *testing.T) {
	p := &policy.Policy{Elements: map[string]policy.Element{"B": {Attributes: attributes{"Title": {}, "LANG": {}}}, "I": {}}}
	p.Allow(policy.Element{Attributes: attributes{"title": {Pattern: "a"}}}, "b").RemoveAttributes("b", "Lang").Unwrap("i")
	check(t, p, `<b title="a" lang="en"></b><b title="b"><i></i></b>`, `<b title="a"></b><b></b>`)
}

func TestUnwrapAndDrop(t *testing.T) {
	check(t, policy.UGC().Unwrap("B").DropElements("I", "u").Unwrap("u"), `<b>a</b><i>b</i><u>c</u>`, `ac`)
	check(t, policy.Rich().Unwrap(policy.AllSVG), `<b>a</b><svg><desc>b</desc><text>c</text></svg>`, `<b>a</b> c`)

	p := policy.UGC()
	p.Iframes.Hosts = []string{"example.com"}
	const frame = `<iframe src="https://example.com/"></iframe>`
	for _, without := range []*policy.Policy{p.Clone().Unwrap("iframe"), p.Clone().DropElements("iframe"), p.Clone().Unwrap("*")} {
		check(t, without, frame, ``)
	}
}

func TestRemoveAttributes(t *testing.T) {
	check(t, policy.UGC().RemoveAttributes("*", "width", "class").RemoveAttributes("a", "rel"),
		`<img src="a" width="1"><code class="language-c"></code><a href="a"></a>`, `<img src="a"><code></code><a href="a"></a>`)

	p := new(policy.Policy).AllowElements("b", "u").
		Allow(policy.Element{Attributes: attributes{"title": {Pattern: "(?i)a"}}, Classes: []string{"x"}, Force: map[string]string{"lang": "en"}}, "*").
		Allow(policy.Element{Attributes: attributes{"title": {Pattern: "b"}}, Force: map[string]string{"lang": "fr"}}, "i").
		RemoveAttributes("b", "title", "class", "lang")
	check(t, p,
		`<b title="a" class="x"></b>`, `<b></b>`,
		`<u title="a" class="x" lang="en"></u><i title="A" lang="fr"></i><i title="b" lang="fr"></i>`, `=`,
		`<i title="B"></i>`, `<i lang="fr"></i>`)
}

func TestCloneSharesNothing(t *testing.T) {
	p := must(policy.Open("testdata/v1.yaml"))
	scribble(reflect.ValueOf(p.Clone()).Elem())
	if !reflect.DeepEqual(p, must(policy.Open("testdata/v1.yaml"))) {
		t.Error("changing the copy changed the original")
	}
}

func TestPresetsAreCopies(t *testing.T) {
	for _, name := range policy.Presets() {
		want := string(must(must(policy.Preset(name)).YAML()))
		scribble(reflect.ValueOf(must(policy.Preset(name))).Elem())
		if got := string(must(must(policy.Preset(name)).YAML())); got != want {
			t.Errorf("changing a copy of %s changed the next", name)
		}
	}
}

// scribble empties every list and map that v can reach.
func scribble(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			scribble(v.Field(i))
		}
	case reflect.Map:
		for _, item := range v.Seq2() {
			scribble(item)
		}
		v.Clear()
	case reflect.Slice:
		v.Clear()
	}
}

func TestBlockRemoteImagesNamesNoHost(t *testing.T) {
	p := policy.FromBluemonday(nil)
	p.Iframes.Hosts = []string{"video.example"}
	if p.BlockRemoteImages(); len(p.Iframes.Hosts) > 0 || !p.Clone().URLs.BlockRemoteImages {
		t.Errorf("the hosts are %q", p.Iframes.Hosts)
	}
	// The first version wrote this host in place of none.
	if _, err := policy.Parse([]byte("version: 1\nextends: email\niframes: {hosts: [none.invalid]}")); err != nil {
		t.Error(err)
	}
}
