package policy_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func TestTyposAreNamed(t *testing.T) {
	const v, noBreak, slashes = "version: 1\n", "this line has a no-break space (U+00A0)", "// does not start a comment here"
	for _, c := range []struct {
		file string
		line int
		want string
	}{
		{"version:\u00a01\nextends: ugc", 1, noBreak},
		{v + "extends:\u00a0ugc\ndrop: [nav]", 2, noBreak},
		{v + "extends:\u00a0ugc", 2, noBreak},
		{v + "extends\u00a0: ugc", 2, noBreak},
		{v + "elements:\u00a0\n  b: {}", 2, noBreak},
		{v + "elements:\n\u00a0\u00a0b: {}", 3, noBreak},
		{v + "drop: [nav,\u00a0aside]", 2, noBreak},
		{v + "drop:\n  -\u00a0nav", 3, noBreak},
		{"{\n\"version\":\u00a01}", 2, noBreak},
		{v + "elements:\n\u3000b: {}", 3, "this line has an unusual space (U+3000)"},

		{"// mine\n" + v, 1, slashes},
		{v + "// mine\nextends: ugc", 2, slashes},
		{v + "//drop: [nav]", 2, slashes},
		{"version: 1 // mine", 1, slashes},
		{v + "extends: ugc // mine", 2, slashes},
		{v + "drop: [nav] // it's noise", 2, slashes},
		{v + "drop:\n  // mine\n  - nav", 3, slashes},
		{v + "drop:\n  - nav // mine", 3, slashes},
		{"{\n  // mine\n  \"version\": 1\n}", 2, slashes},
		{"{\n  \"version\": 1, // mine\n  \"drop\": []\n}", 2, slashes},
		{"// mine\n{\"version\": 1}", 1, slashes},
		{"// mine\n{\n  \"version\": 1,\n  \"drop\": []\n}", 1, slashes},
		{"/*\n * Mine\n */\n" + v, 1, "/* does not start a comment here"},
		{"{\"version\": 1,\n/* mine */ \"drop\": []}", 2, "/* does not start a comment here"},
		{v + "; mine\ndrop: []", 2, "; does not start a comment here"},
		{v + "<!-- mine -->\ndrop: []", 2, "<!-- does not start a comment here"},
		{"```yaml\n" + v + "```", 1, "``` is Markdown"},

		{v + "extends: “ugc”", 2, "this line has a curly quote (U+201C)"},
		{v + "elements:\n  ‘*’: {attributes: [id]}", 3, "this line has a curly quote (U+2018)"},
		{"{\n„version“: 1}", 2, "this line has a curly quote (U+201E)"},
		{v + "elements:\n\tb: {}", 3, "this line is indented with a tab"},
		{v + "elements:\n  b: {}\n  \ti: {}", 4, "this line is indented with a tab"},
		{"version：1\nextends：ugc", 1, "this line has a full-width colon (U+FF1A)"},
		{v + "elements: {b： {}}", 2, "this line has a full-width colon"},
		{v + "drop: [nav，aside]", 2, "this line has a full-width comma"},
		{v + "drop: ［nav］", 2, "this line has a full-width character (U+FF3B): type ["},
		{v + "drop:\n  – nav", 3, "this line has a typographic dash or bullet (U+2013)"},
		{v + "id‑prefix: a", 2, "this line has a typographic dash or bullet (U+2011)"},
		{"\n\n\u200bversion: 1", 3, "this line has a zero-width character (U+200B)"},
		{v + "\uFEFFdrop: []", 2, "this line has a zero-width character (U+FEFF)"},
		{v + "drop: [nav\u200e]", 2, "this line has a zero-width character (U+200E)"},

		{v + "extends:ugc\ndrop: []", 2, "the colon after a key needs a space after it"},
		{"version = 1", 1, `a key is followed by ": "`},
		{"{\"version\": 1,\n,}", 2, "a comma has no item before it"},
		{"{\"version\": 1\n},", 2, "a comma stands outside any brackets"},
		{v + "drop: [nav],\nstyles: []", 2, "a comma stands outside any brackets"},
		{"version: 1,\nextends: ugc", 1, "a comma stands outside any brackets"},
	} {
		_, err := policy.Parse([]byte(c.file))
		if want := fmt.Sprintf("policy, line %d: %s", c.line, c.want); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%+q\n got %v\nwant %s", c.file, err, want)
		}
	}
}

func TestTypoHidesNoOtherFault(t *testing.T) {
	_, err := policy.Parse([]byte("version: 1\nelements: {b: {force: {title: “a”}}}\ndorp: []"))
	if err == nil || !strings.Contains(err.Error(), "line 3 fails: dorp: unknown key") {
		t.Errorf("got %v", err)
	}
}

func TestTyposThatLoadAreWarnings(t *testing.T) {
	for rule, want := range map[string]string{
		"classes: [“note”]":                            "curly quote",
		"classes: [a，b]":                               "full-width comma",
		"classes: [note\u200b]":                        "zero-width",
		"force:\n      rel: nofollow // why":           "// does not start",
		"classes: ['“note”', \"a\u200b\"]":             "",
		"classes: [a] # “b” // c\u00a0":                "",
		"force: {title: 你好，世界}":                        "",
		"force: {title: l’été – ici}":                  "",
		"force: {title: https://example.com/}":         "",
		"force:\n      title: |\n        // “a”\n\n#x": "",
	} {
		inFolder(t, "a.yaml", "extends: b.yaml", "b.yaml", "elements:\n  b:\n    "+rule)
		got := must(policy.Load("a.yaml")).Warnings
		if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || got[0].File != "b.yaml" || !strings.Contains(got[0].Cause, want)) {
			t.Errorf("%+q: got %v, want %q", rule, got, want)
		}
	}
}

// Whatever is respelled for the parser, text keeps the meaning that YAML gives it.
func TestTextIsReadAsYAMLReadsIt(t *testing.T) {
	pieces := []string{"a", " ", "{a:b}", "[", "]", "{", ",b:c", "#", `"`, "'", ":", "\\", "\t", "\n        ", "\n\n          ", "- ", "%YAML ", "|"}
	r := rand.New(rand.NewPCG(5, 5))
	loaded := 0
	for range 20000 {
		var text string
		for range 1 + r.IntN(6) {
			text += pick(r, pieces)
		}
		scalar := fmt.Sprintf(pick(r, []string{"x%s", "\n        x%s", "'%s'", `"%s"`, "|-\n        %s", ">-\n        %s"}), text)
		file := "version: 1\nelements:\n  b:\n    force:\n      title: " + scalar + "\n      lang: en\n"
		var want struct {
			Elements map[string]struct{ Force map[string]string }
		}
		if yaml.Load([]byte(file), &want) != nil {
			continue
		}
		loaded++
		if got := parse(t, file).Elements["b"].Force; !maps.Equal(got, want.Elements["b"].Force) {
			t.Fatalf("%q\n got %q\nwant %q", scalar, got, want.Elements["b"].Force)
		}
	}
	if loaded < 5000 {
		t.Errorf("only %d files were YAML", loaded)
	}
}
