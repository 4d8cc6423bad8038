package policy_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// wantError expects the fault on the line that ends in "#!", or else on the last.
func wantError(t *testing.T, file, want string) {
	t.Helper()
	before, _, _ := strings.Cut(file, "#!")
	want = fmt.Sprintf("policy, line %d: %s", strings.Count(before, "\n")+1, want)
	p, err := policy.Parse([]byte(file))
	if _, ok := errors.AsType[*policy.Error](err); !ok || p != nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("%.200s\n got %v\nwant %s", file, err, want)
	}
}

func TestSyntaxErrors(t *testing.T) {
	const v = "version: 1\n"
	for file, want := range map[string]string{
		"":                                        `the file must have "version: 1"`,
		"extends: ugc":                            `the file must have "version: 1"`,
		"ugc":                                     "must be keys with values",
		"future: 1\nversion: 2":                   "version: this release reads version 1, not 2",
		"version: one":                            "version: must be a whole number",
		v + "elements: [b":                        "not valid YAML or JSON",
		"{\n\"version\": 1 \"drop\": []}":         "not valid YAML or JSON",
		v + "id-prefix: caf\xe9":                  "the file is not UTF-8",
		"v\x00e\x00":                              "the file is not UTF-8",
		v + "---\nversion: 1":                     "the file holds a second document",
		v + "iframes:\n  hosts: [*.example.com]":  "a name that starts with * needs quotes",
		v + "elements:\n  *: {attributes: [id]}":  "a name that starts with * needs quotes",
		v + "drop: &a []\nstyles: *b":             "not valid YAML or JSON: unknown anchor 'b'",
		v + "drop: " + strings.Repeat("[", 10000): "not valid YAML or JSON: exceeded max depth",
		v + "drop:\n" + strings.Repeat("- ", 10000) + "a": "not valid YAML or JSON: exceeded max depth",
		"#!" + strings.Repeat(" ", policy.MaxFileBytes):   "the file is larger than 262144 bytes",

		v + "elemnts: [b]":                           "elemnts: unknown key: use version, extends, remove,",
		v + "elements:\n  b:\n    attrs: [id]":       "elements.b.attrs: unknown key: use attributes, classes, force, require",
		v + "urls:\n  link:\n    hosts: [a.example]": "urls.link.hosts: unknown key",
		v + `"\e[2J": 1`:                             `"\x1b[2J": unknown key`,
		v + "drop: []\ndrop: []":                     "drop: is given twice",
		v + "elements:\n  b:\n  B:":                  "elements.B: is given twice",
		v + "drop: nav":                              "drop: must be a list",
		v + "drop: [[nav]]":                          "drop: must be a single value",
		v + "id-prefix: !!str a":                     "id-prefix: must be a single value",
		v + "elements: {b: false}":                   "elements.b: must be keys with values",
		v + "urls: {link: {relative: maybe}}":        "urls.link.relative: must be true or false",
		v + "limits: {input-bytes: 5MB}":             "limits.input-bytes: must be a whole number",
		v + "limits: {input-bytes: 1.000}":           "limits.input-bytes: must be a whole number",
		v + "extends: base.yaml":                     `extends: "base.yaml" is not a preset (strict, basic`,
		v + "id-prefix: a\x1b":                       "not valid YAML or JSON: control characters",
		v + "drop: [a,\n  b\nstyles: []":             "not valid YAML or JSON: did not find expected ',' or ']', while parsing a flow sequence that starts on line 2",
	} {
		wantError(t, file, want)
	}
}

func TestRuleErrors(t *testing.T) {
	const floor = ": the safety floor forbids this: it "
	for file, want := range map[string]string{
		"elements:\n  - b\n  - script #!\n  - i":           "elements.script" + floor + "runs script",
		"elements: ['svg:style']":                          "elements.svg:style" + floor + "acts on the whole page",
		"elements: [object]":                               "elements.object" + floor + "embeds another document",
		"elements: [textarea]":                             "elements.textarea" + floor + "holds text",
		"elements: [iframe]":                               "elements.iframe: the safety floor allows iframes only from named hosts",
		"elements: [b i]":                                  `elements."b i": is not an element name`,
		"elements: [path]":                                 "elements.path: is not an HTML element: write svg:path",
		"drop: [svg]":                                      "drop.svg: is not an HTML element: write svg:svg",
		"drop: ['*']":                                      "drop.*: is not an element name",
		"drop: [b]\nelements: [B]":                         "elements.B: is both allowed and dropped",
		"drop: [iframe] #!\niframes: {hosts: [a.example]}": "drop.iframe: is both allowed and dropped",

		"elements:\n  b:\n    attributes:\n      onClick: {}": "elements.b.attributes.onclick" + floor + "runs script",
		"elements: {b: {attributes: [on*]}}":                  "elements.b.attributes.on*" + floor + "runs script",
		"elements: {b: {attributes: [onmouse*]}}":             "elements.b.attributes.onmouse*" + floor + "runs script",
		"elements: {b: {attributes: [form]}}":                 "elements.b.attributes.form" + floor + "joins a form",
		"elements: {b: {attributes: ['*']}}":                  "elements.b.attributes.*: is too wide",
		"elements: {b: {attributes: [a*b]}}":                  "elements.b.attributes.a*b: is not an attribute name",
		"elements: {b: {attributes: {title: []}}}":            "elements.b.attributes.title: lists no value",
		"elements: {b: {attributes: {title: {values: }}}}":    "elements.b.attributes.title.values: lists no value",
		`elements: {b: {attributes: {title: ["\0"]}}}`:        "elements.b.attributes.title.values: is not text",
		"elements: {b: {attributes: {title: {pattern: ''}}}}": "elements.b.attributes.title.pattern: is empty",
		"elements: {b: {attributes: {id: {pattern: a)|(b}}}}": "elements.b.attributes.id.pattern: error parsing regexp",
		`elements: {b: {attributes: {id: {pattern: \Qa}}}}`:   "elements.b.attributes.id.pattern: error parsing regexp",
		"elements: {b: {classes: [a b]}}":                     `elements.b.classes."a b": must be one class name`,
		"elements: {b: {classes: [a*b]}}":                     "elements.b.classes.a*b: must be one class name",
		"elements: {a: {force: {href: /}}}":                   "elements.a.force.href: an id, a URL or CSS cannot be forced",
		"elements: {'*': {force: {name: a}}}":                 "elements.*.force.name: an id, a URL or CSS cannot be forced",
		"elements: {a: {force: {rel: }}}":                     "elements.a.force.rel: must be words",
		"elements: {a: {force: {rel: 'nofollow\u00a0ugc'}}}":  `elements.a.force.rel: must be words with plain spaces between them, not "nofollow\u00a0ugc"`,
		"elements: {a: {force: {onclick: f}}}":                "elements.a.force.onclick" + floor,
		`elements: {a: {force: {title: "\0"}}}`:               "elements.a.force.title: is not text",
		"elements: {iframe: {force: {sandbox: a}}}":           "elements.iframe.force.sandbox: is set by iframes.sandbox",
		"elements: {iframe: {attributes: [sandbox]}}":         "elements.iframe.attributes.sandbox: is set by iframes.sandbox",
		"elements: {'*': {require: [id]}}":                    "elements.*.require: applies to single elements only",
		"elements: {b: {require: [a=b]}}":                     "elements.b.require.a=b: is not an attribute name",

		"styles: ['color: red']": `styles."color: red": is not a CSS property`,
		"styles: [-moz-binding]": "styles.-moz-binding" + floor + "runs script",

		"urls:\n  link:\n    schemes:\n      - https\n      - JavaScript": "urls.link.schemes.JavaScript" + floor + "runs script",
		"urls: {link: {schemes: ['https:']}}":                             "urls.link.schemes.https:: must be a scheme without its colon",
		"urls: {base: /posts/}":                                           "urls.base: must be an absolute URL",
		"urls: {media: {deny-hosts: [a.example/b]}}":                      "urls.media.deny-hosts.a.example/b: must be a host without",
		"urls: {media: {allow-hosts: []}}":                                "urls.media.allow-hosts: lists no host",
		"urls: {media: {data-types: [image/*]}}":                          "urls.media.data-types.image/*: must be a media type",
		"urls: {media: {data-types: [text/html]}}":                        "urls.media.data-types.text/html: the safety floor allows only images",
		"urls: {link: {data-types: [image/svg+xml]}}":                     "urls.link.data-types.image/svg+xml: the safety floor allows only images",
		"urls: {media: {data-bytes: -1}}":                                 "urls.media.data-bytes.-1: must be a size in bytes",
		"iframes: {hosts: ['*.']}":                                        "iframes.hosts.*.: must be a host without",
		"iframes: {hosts: [a.example], sandbox: [allow-top-navigation]}":  "iframes.sandbox.allow-top-navigation" + floor + "lets the frame",
		"iframes: {hosts: [a.example], sandbox: [scripts]}":               "iframes.sandbox.scripts: is not a sandbox token",
		"id-prefix: 1a":                    "id-prefix: must be a letter",
		"id-prefix:":                       "id-prefix: is empty",
		"limits:\n  nodes: 5\n  depth: -1": "limits.depth: is out of range",

		"extends: ugc\nremove:\n  elements: [imag]":            "remove.elements.imag: is not in the policy that this one extends",
		"extends: ugc\nremove: {elements: ['svg:*']}":          "remove.elements.svg:*: is not in the policy",
		"extends: ugc\nremove: {attributes: {imag: [title]}}":  "remove.attributes.imag.title: is not in the policy",
		"extends: ugc\nremove: {attributes: {b: [src]}}":       "remove.attributes.b.src: is not in the policy",
		"extends: ugc\nremove: {attributes: [id]}":             "remove.attributes: must be keys with values",
		"extends: ugc\nremove: {attributes: {id: }}":           "remove.attributes.id: lists nothing to remove",
		"extends: ugc\nremove: {classes: {pre: [language-c]}}": "remove.classes.pre.language-c: is not in the policy",
		"extends: ugc\nremove: {styles: [color]}":              "remove.styles.color: is not in the policy",
	} {
		wantError(t, "version: 1\n"+file, want)
	}
}

func TestRulesWithNoEffect(t *testing.T) {
	for file, want := range map[string]string{
		"extends: ugc\nstyles: [color]":                                    "styles: no element allows the style attribute",
		"elements: {b: {attributes: [style]}}":                             "elements.b.attributes.style: would always be removed: set styles",
		"elements: {a: {attributes: [href]}}":                              "elements.a.attributes.href: would always be removed: set urls.link.schemes",
		"extends: basic\nelements: {img: {attributes: [src]}}":             "elements.img.attributes.src: would always be removed: set urls.media.schemes",
		"elements: ['svg:*']":                                              "elements.svg:*: allows no element",
		"elements: {b: {attributes: [id], require: [ib]}}":                 "elements.b.require: names no attribute that is allowed",
		"elements: {b: {attributes: [class], classes: [a]}}":               `elements.b.classes: filters nothing, as "b" lists class`,
		"elements: {b: {classes: [a]}, '*': {attributes: [class]}}":        `elements.b.classes: filters nothing, as "*" lists class`,
		"extends: ugc\nelements: {b: {attributes: {id: {pattern: a.*}}}}":  `elements.b.attributes.id: limits nothing, as "*" allows more`,
		"extends: ugc\nelements: {b: {attributes: {dir: [ltr]}}}":          `elements.b.attributes.dir: limits nothing, as "*" allows more`,
		"urls: {link: {schemes: [data]}}":                                  "urls.link.schemes.data: needs data-types",
		"urls: {media: {schemes: [https], data-types: [image/png]}}":       `urls.media.data-types: needs "data" in schemes`,
		"iframes: {sandbox: [allow-forms]}":                                "iframes.sandbox: applies to no iframe",
		"urls: {block-remote-images: true}\niframes: {hosts: [a.example]}": "iframes.hosts: would be contacted",
	} {
		wantError(t, "version: 1\n"+file, want)
	}
}

func TestErrorsOfCode(t *testing.T) {
	type elements = map[string]policy.Element
	hosts := policy.FromBluemonday(bluemonday.UGCPolicy())
	hosts.URLs.Media.DenyHosts = []string{"a.example"}
	for want, p := range map[string]*policy.Policy{
		"elements.b: is listed twice":                   {Elements: elements{"b": {}, "B": {}}},
		"elements.b.attributes.id: is listed twice":     {Elements: elements{"b": {Attributes: map[string]policy.Attribute{"id": {}, "ID": {}}}}},
		"elements.a.force.rel: is listed twice":         {Elements: elements{"a": {Force: map[string]string{"rel": "a", "Rel": "b"}}}},
		"drop.b: is both allowed and dropped":           {Elements: elements{"B": {}}, Drop: []string{"b"}},
		"a policy from bluemonday cannot have elements": policy.FromBluemonday(nil).AllowElements("b"),
		"urls.media.schemes: must be set too":           hosts,
	} {
		if err := p.Validate(); err == nil || !strings.HasPrefix(err.Error(), "policy: "+want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if data, err := p.YAML(); err == nil {
			t.Errorf("%s: wrote %s", want, data)
		}
	}
}
