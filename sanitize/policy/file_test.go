package policy_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func parse(t *testing.T, file string) *policy.Policy {
	t.Helper()
	p, err := policy.Parse([]byte(file))
	if err != nil {
		t.Fatalf("%v in\n%s", err, file)
	}
	return p
}

// check takes pairs of an input and its output, where "=" stands for the input.
func check(t *testing.T, p *policy.Policy, pairs ...string) {
	t.Helper()
	s, err := sanitize.New(sanitize.Config{Policy: p})
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(pairs); i += 2 {
		src, want := pairs[i], pairs[i+1]
		if want == "=" {
			want = src
		}
		if got, err := s.HTML(src); got != want || err != nil {
			t.Errorf("%s\n got %s, %v\nwant %s", src, got, err, want)
		}
	}
}

func TestVersion1(t *testing.T) {
	for _, name := range []string{"testdata/v1.yaml", "testdata/v1.json"} {
		p := must(policy.Open(name))
		check(t, p,
			`<audio controls>a</audio><math><mi>x</mi><annotation>tex</annotation></math>`, `ax`,
			`<footer lang="en" title="t">a</footer><nav>b</nav>`, `<footer title="t">a</footer>`,
			`<code class="language-go hljs" style="opacity: 0; cursor: help">a</code>`, `<code class="hljs" style="cursor: help">a</code>`,
			`<a href="2" title="t" hreflang="en-GB">a</a>`,
			`<a href="https://example.com/posts/2" hreflang="en-GB" rel="nofollow ugc" target="_blank">a</a>`,
			`<a href="https://me@example.com/" hreflang="english">a</a>`, `<a href="https://me@example.com/" rel="nofollow ugc" target="_blank">a</a>`,
			`<a href="http://example.com/">a</a><a href="https://www.spam.example/">b</a>`, `ab`,
			`<p align="LEFT" data-x="1" class="note big level-2" id="a">a</p>`, `<p align="LEFT" data-x="1" class="note level-2" id="post-a">a</p>`,
			`<p align="center">a</p>`, `<p>a</p>`,
			`<img src="/a.png"><img src="https://other.example/a.png" alt="a">`, `<img src="https://example.com/a.png" loading="lazy">`,
			`<img src="data:image/gif;base64,R0lGODlh">`, `<img src="data:image/gif;base64,R0lGODlh" loading="lazy">`,
			`<img src="data:image/gif;base64,R0lGODlhAQAB"><img src="data:image/png;base64,AAAA">`, ``,
			`<iframe src="https://video.example/1"></iframe><iframe src="https://example.com/"></iframe>`,
			`<iframe src="https://video.example/1" sandbox="allow-scripts"></iframe>`,
		)
		want := limits.Limits{InputBytes: 100000, Depth: 50, Nodes: 5000, Attributes: 20, Reconstruction: 4, OutputBytes: 90000}
		if p.Limits != want {
			t.Errorf("%s: got %+v", name, p.Limits)
		}
	}
}

func TestFeatures(t *testing.T) {
	for file, pairs := range map[string][]string{
		``:                                  {`<b>a</b>`, `a`},
		`elements: [B, i]`:                  {`<b>a</b><i id="x">b</i><u>c</u>`, `<b>a</b><i>b</i>c`},
		"elements:\n  b:\n  i: ~":           {`<b>a</b><i>b</i>`, `=`},
		`elements: {b: {attributes: [id]}}`: {`<b id="a"></b>`, `<b id="user-content-a"></b>`},
		"extends: UGC\nid-prefix: ''":       {`<b id="a"></b>`, `=`},
		`elements: {ol: {attributes: {start: [1.0, no, 007, "null"]}}}`: {
			`<ol start="1.0"></ol><ol start="no"></ol><ol start="007"></ol><ol start="null"></ol>`, `=`, `<ol start="1"></ol>`, `<ol></ol>`,
		},
		`elements: {b: {attributes: {title: {values: [a], pattern: 'b|c'}}}}`: {
			`<b title="A"></b><b title="c"></b>`, `=`, `<b title="bc"></b>`, `<b></b>`,
		},
		"elements:\n  b:\n    attributes:\n      title:\n        pattern: |\n          a+\n": {`<b title="aa"></b>`, `=`},
		"elements:\n  b: &marked {classes: [x]}\n  i: *marked":                               {`<i class="x y"></i>`, `<i class="x"></i>`},
		`elements: {b: {attributes: [o*]}}`:                                                  {`<b open="" onclick="f()"></b>`, `<b open=""></b>`},
		`elements: {"svg:svg": {}, "svg:*": {attributes: [viewBox]}, b: {}}`: {
			`<svg viewBox="0 0 1 1"></svg><b viewbox="0"></b>`, `<svg viewBox="0 0 1 1"></svg><b></b>`,
		},
		"extends: ugc\niframes: {hosts: ['*.example.com']}": {
			`<iframe src="https://a.example.com/" sandbox="allow-top-navigation">x</iframe>`,
			`<iframe src="https://a.example.com/" sandbox="allow-scripts allow-same-origin allow-popups allow-presentation"></iframe>`,
		},
		"iframes: {hosts: [example.com], sandbox: []}": {`<iframe src="https://example.com/"></iframe>`, `<iframe src="https://example.com/" sandbox=""></iframe>`},
		"extends: email\nurls: {block-remote-images: yes}": {
			`<img src="https://example.com/a.png"><img src="cid:a">`, `<img src="cid:a">`,
		},
		"extends: ugc\nremove: {elements: ['*']}\nelements: [b]": {`<p><b title="t">a</b></p>`, `<b>a</b>`},
		"extends: ugc\nremove: {elements: [datalist]}":           {`<datalist>a</datalist>`, `a`},
		"extends: email\nremove: {attributes: {'*': [style]}}":   {`<b style="color: red"></b>`, `<b></b>`},
		"extends: rich\nremove: {attributes: {'svg:*': [href, style]}}": {
			`<svg style="color: red"><use href="#a"></use></svg><b style="color: red"></b>`, `<svg><use></use></svg><b style="color: red"></b>`,
		},
		"extends: ugc\nremove: {attributes: {'*': [id]}}\nelements: {h2: {attributes: [id]}}": {
			`<h2 id="a"></h2><h3 id="b"></h3>`, `<h2 id="user-content-a"></h2><h3></h3>`,
		},
		"extends: ugc\nremove: {attributes: {b: [title]}}\nelements: {b: {attributes: {title: [x]}}, nav: {}}": {
			`<b title="x"></b><i title="y"></i><nav title="y"></nav>`, `=`, `<b title="y"></b>`, `<b></b>`,
		},
		"extends: ugc\nremove: {attributes: {b: [title], i: [title]}}": {
			`<b title="a"></b><i title="a"></i><u title="a"></u>`, `<b></b><i></i><u title="a"></u>`,
		},
		"extends: rich\nremove: {attributes: {b: [title], 'svg:*': [title], 'math:mi': [title]}}": {
			`<b title="a"></b><svg title="a"></svg><math title="a"><mi title="a"></mi></math>`, `<b></b><svg></svg><math title="a"><mi></mi></math>`,
		},
		"elements: {svg:svg: {attributes: [xml:space]}}":       {`<svg xml:space="preserve"></svg>`, `=`},
		"extends: ugc\nelements: {'*': {attributes: [class]}}": {`<code class="any"></code>`, `=`},
	} {
		t.Run(file, func(t *testing.T) { check(t, parse(t, "version: 1\n"+file), pairs...) })
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	yaml, object := string(must(os.ReadFile("testdata/v1.yaml"))), must(os.ReadFile("testdata/v1.json"))
	var compact, tabbed bytes.Buffer
	if err := errors.Join(json.Compact(&compact, object), json.Indent(&tabbed, object, "", "\t")); err != nil {
		t.Fatal(err)
	}
	want := parse(t, yaml)
	for i, file := range []string{
		yaml, "%YAML 1.2\n---\n" + yaml + "...\n", strings.NewReplacer("version", "Version", "schemes", "SCHEMES", "  img", "  IMG").Replace(yaml),
		string(object), compact.String(), tabbed.String(), strings.ReplaceAll(tabbed.String(), `": `, "\"\t:\t"),
		regexp.MustCompile(`\n\t*[\]}]`).ReplaceAllString(tabbed.String(), ",$0"), // trailing commas
		strings.NewReplacer("/", `\/`, "post-", `\u0070ost-`).Replace(compact.String()),
	} {
		for how, saved := range map[string]string{
			"as it is": file, "BOM": "\uFEFF" + file, "tabs at line ends": strings.ReplaceAll(file, "\n", "\t\n\t\n"), "empty lines": "\n\n" + strings.ReplaceAll(file, "\n", "  \n\n"),
			"CRLF": strings.ReplaceAll(file, "\n", "\r\n"), "CR": strings.ReplaceAll(file, "\n", "\r"),
			"UTF-16LE": must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)),
			"UTF-16BE": must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(file)),
		} {
			if got, err := policy.Parse([]byte(saved)); !reflect.DeepEqual(got, want) {
				t.Errorf("file %d, %s: another policy, or %v", i, how, err)
			}
		}
	}
	check(t, parse(t, `{"version":1,"elements":{"b":{"force":{"title":"\ud83c\udf89 \"\\d\""}}}}`), `<b></b>`, `<b title="🎉 &quot;\d&quot;"></b>`)
}

func TestOpen(t *testing.T) {
	if p := must(policy.Open("Email")); !reflect.DeepEqual(p, policy.Email()) {
		t.Error("a preset's name gave another policy")
	}
	dir := t.TempDir()
	bad := filepath.Join(dir, "bad.yaml")
	if err := os.WriteFile(bad, []byte("version: 1\nelements: [script]"), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		bad:     bad + ":2: elements.script: the safety floor forbids this: it runs script",
		"emial": "emial: no such policy file, and the presets are strict, basic, ugc, rich, email",
		dir:     dir,
	} {
		if p, err := policy.Open(path); p != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := policy.Preset("emial"); err == nil || !strings.Contains(err.Error(), `unknown preset "emial"`) {
		t.Errorf("got %v", err)
	}
}
