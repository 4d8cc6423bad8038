package policy_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// inFolder makes a folder the current one, and writes pairs of a name and a text there, each after a version line.
func inFolder(t *testing.T, pairs ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(pairs); i += 2 {
		if err := errors.Join(os.MkdirAll(filepath.Dir(pairs[i]), 0o700), os.WriteFile(pairs[i], []byte("version: 1\n"+pairs[i+1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func link(t *testing.T, how func(target, name string) error, target, name string) {
	t.Helper()
	if err := how(target, name); err != nil {
		t.Skip(err)
	}
}

func wantOpenError(t *testing.T, path, want string) {
	t.Helper()
	p, err := policy.Open(path)
	if _, ok := errors.AsType[*policy.Error](err); !ok || p != nil || !strings.HasPrefix(filepath.ToSlash(err.Error()), want) {
		t.Errorf("\n got %v\nwant %s", err, want)
	}
}

func TestExtendsFiles(t *testing.T) {
	inFolder(t,
		"shared/email", "extends: basic\nid-prefix: x-\nlimits: {depth: 9, nodes: 99}\nurls: {link: {deny-hosts: [a.example]}}\ndrop: [nav, aside]",
		"shared/base.yaml", "extends: ./email\nelements: {p: {classes: [a, b], attributes: [id]}, kbd: {}}\niframes: {hosts: [v.example]}",
		"site/policy.yaml", `extends: ../shared/base.yaml
remove: {classes: {p: [b]}, elements: [kbd, iframe]}
elements: {p: {classes: [c]}, aside: {}}
limits: {depth: 8}
urls: {link: {deny-hosts: [b.example]}}`)
	p := must(policy.Open("site/policy.yaml"))
	check(t, p,
		`<p class="a b c" id="i"><b>x</b><kbd>y</kbd></p><nav>n</nav><aside>s</aside>`, `<p class="a c" id="x-i"><b>x</b>y</p><aside>s</aside>`,
		`<a href="//a.example">a</a><a href="//b.example">b</a><iframe src="https://v.example/"></iframe>`, `ab`)
	if p.Limits.Depth != 8 || p.Limits.Nodes != 99 {
		t.Errorf("got %+v", p.Limits)
	}
	checkRoundTrip(t, p, `<p class="a b c">`)

	absolute := must(filepath.Abs("site/policy.yaml"))
	inFolder(t, "a.yaml", "extends: '"+absolute+"'")
	if !reflect.DeepEqual(must(policy.Open("a.yaml")), p) {
		t.Error("an absolute path gave another policy")
	}
	link(t, os.Symlink, absolute, "link.yaml")
	link(t, os.Symlink, filepath.Dir(absolute), "folder")
	for _, path := range []string{"link.yaml", "folder/policy.yaml"} {
		if !reflect.DeepEqual(must(policy.Open(path)), p) {
			t.Errorf("%s gave another policy", path)
		}
	}
}

func TestBlockedImagesStayBlocked(t *testing.T) {
	inFolder(t,
		"base.yaml", "extends: email\nurls: {block-remote-images: true}",
		"more.yaml", "extends: base.yaml\nurls: {media: {schemes: [https, cid, data]}}",
		"open.yaml", "extends: base.yaml\nurls: {block-remote-images: false}",
		"frame.yaml", "extends: base.yaml\niframes: {hosts: [v.example]}")
	const src = `<img src="https://example.com/a.png"><img src="cid:a">`
	check(t, must(policy.Open("more.yaml")), src, `<img src="cid:a">`)
	check(t, must(policy.Open("open.yaml")), src, `=`)
	wantOpenError(t, "frame.yaml", "frame.yaml:3: iframes.hosts: would be contacted")
}

func TestErrorsNameTheFileAtFault(t *testing.T) {
	const extends = "extends: sub/b.yaml\n"
	for _, c := range []struct{ a, b, want string }{
		{extends, "\n\nelemnts: []", "sub/b.yaml:4: elemnts: unknown key"},
		{extends, "drop: [", "sub/b.yaml:2: not valid YAML"},
		{extends, "// note\ndrop: []", "sub/b.yaml:2: // does not start a comment"},
		{extends + "remove: {elements: [script]}", "\nelements: [script]", "sub/b.yaml:3: elements.script: the safety floor"},
		{extends, "styles: [color]", "sub/b.yaml:2: styles: no element allows"},
		{extends, "extends: c.yaml", `sub/b.yaml:2: extends: "c.yaml" is not a preset (strict, basic, ugc, rich, email), and there is no file "sub/`},
		{extends + "\nelements: {b: {attributes: [onclick]}}", "elements: [b]", "a.yaml:4: elements.b.attributes.onclick: the safety floor"},
		{extends + "remove: {elements: [i]}", "elements: [b]", "a.yaml:3: remove.elements.i: is not in the policy"},
		{extends + "iframes: {hosts: []}", "iframes: {hosts: [v.example]}\nelements: [iframe]", "sub/b.yaml:3: elements.iframe: the safety floor allows iframes only"},
		{extends + "remove: {attributes: {b: [data-x]}}", "elements: {b: {attributes: [data-*]}}", `a.yaml:3: remove.attributes.b.data-x: is allowed by the rule "data-*"`},
		{extends + "remove: {classes: {b: [x]}}", "elements: {b: {classes: [x]}, '*': {classes: [x]}}", `a.yaml:3: remove.classes.b.x: is allowed by "*"`},
		{extends, "extends: ../a.yaml", "sub/b.yaml:2: extends: makes a cycle: a.yaml -> sub/b.yaml -> a.yaml"},
		{extends, "extends: b.yaml", "sub/b.yaml:2: extends: makes a cycle: sub/b.yaml -> sub/b.yaml"},
		{extends + "#" + strings.Repeat("a", policy.MaxFileBytes/2), "#" + strings.Repeat("a", policy.MaxFileBytes/2), "a.yaml:2: extends: with "},
		{"extends: sub", "", `a.yaml:2: extends: "sub" is not a regular file`},
		{"extends:", "", "a.yaml:2: extends: is empty"},
		{"extends: [ugc, sub/b.yaml]", "", "a.yaml:2: extends: must be a single value"},
		{"extends: https://example.com/b.yaml", "", "a.yaml:2: extends: is a URL"},
	} {
		inFolder(t, "a.yaml", c.a, "sub/b.yaml", c.b)
		wantOpenError(t, "a.yaml", c.want)
	}
}

func TestCyclesThroughLinks(t *testing.T) {
	inFolder(t, "a.yaml", "extends: soft.yaml", "b.yaml", "extends: hard.yaml", "c.yaml", "extends: here/c.yaml", "d.yaml", "extends: loop")
	link(t, os.Symlink, "a.yaml", "soft.yaml")
	link(t, os.Link, "b.yaml", "hard.yaml")
	link(t, os.Symlink, ".", "here")
	link(t, os.Symlink, "loop", "loop")
	wantOpenError(t, "a.yaml", "a.yaml:2: extends: makes a cycle: a.yaml -> soft.yaml")
	wantOpenError(t, "b.yaml", "b.yaml:2: extends: makes a cycle: b.yaml -> hard.yaml")
	wantOpenError(t, "c.yaml", "c.yaml:2: extends: makes a cycle: c.yaml -> here/c.yaml")
	wantOpenError(t, "d.yaml", "d.yaml:2: extends: ")
}

func TestChainIsBounded(t *testing.T) {
	files := []string{"1", "elements: [b]"}
	for i := 2; i <= 17; i++ {
		files = append(files, strconv.Itoa(i), "extends: "+strconv.Itoa(i-1))
	}
	inFolder(t, files...)
	check(t, must(policy.Open("16")), `<b>a</b>`, `=`)
	wantOpenError(t, "17", "2:2: extends: makes a chain of more than 16 files")
}

func TestParseReadsNoFile(t *testing.T) {
	inFolder(t, "base.yaml", "")
	for _, path := range []string{"base.yaml", must(filepath.Abs("base.yaml"))} {
		_, err := policy.Parse([]byte("version: 1\nextends: '" + path + "'"))
		if err == nil || !strings.Contains(err.Error(), "only a policy that is opened by its path can extend a file") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestPosition(t *testing.T) {
	inFolder(t, "a.yaml", "extends: b.yaml\nelements:\n  P: {}", "b.yaml", "extends: basic\nelements:\n  p:\n    classes:\n      - a\n      - b")
	f := must(policy.Load("a.yaml"))
	for path, want := range map[string]string{"elements p": "a.yaml:4", "elements p classes b": "b.yaml:7", "elements b": ":0"} {
		if file, line := f.Position(strings.Fields(path)...); fmt.Sprintf("%s:%d", file, line) != want {
			t.Errorf("%s: got %s:%d, want %s", path, file, line, want)
		}
	}
}
