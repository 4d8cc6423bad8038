package decode

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

func readJSON(t *testing.T, path string, out any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, out)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestTableShape(t *testing.T) {
	legacy := 0
	for name := range plainTable() {
		if strings.HasSuffix(name, ";") {
			continue
		}
		legacy++
		for n := range len(name) {
			if _, ok := plainTable()[name[:n]]; ok {
				t.Errorf("%s is a prefix of %s, which legacyPrefix does not allow for", name[:n], name)
			}
		}
	}
	if len(plainTable()) != 2231 || legacy != 106 {
		t.Errorf("%d names, %d without a semicolon", len(plainTable()), legacy)
	}
}

func TestStandardTable(t *testing.T) {
	var table map[string]struct{ Characters string }
	readJSON(t, testenv.Shared(t, "spec", "entities.json"), &table)
	if len(table) != len(plainTable()) {
		t.Errorf("the standard has %d names, we have %d", len(table), len(plainTable()))
	}
	for name, want := range table {
		for _, ctx := range []Context{Attribute, BodyText, ForeignText} {
			if got := String(ctx, name); got != want.Characters {
				t.Errorf("%s in %v: got %q, want %q", name, ctx, got, want.Characters)
			}
		}
	}
}

var parseErrors = map[Problem]string{
	MissingSemicolon: "missing-semicolon-after-character-reference",
	UnknownName:      "unknown-named-character-reference",
	NoDigits:         "absence-of-digits-in-numeric-character-reference",
	Null:             "null-character-reference",
	OutOfRange:       "character-reference-outside-unicode-range",
	Surrogate:        "surrogate-character-reference",
	Noncharacter:     "noncharacter-character-reference",
	Control | C1:     "control-character-reference",
}

func parseErrorsOf(ctx Context, raw string) (codes []string) {
	for ref := range References(ctx, raw) {
		for problem, code := range parseErrors {
			if ref.Problems.Has(problem) {
				codes = append(codes, code)
			}
		}
	}
	slices.Sort(codes)
	return codes
}

// TestHTML5Lib checks both the text and the parse errors of every entity test.
func TestHTML5Lib(t *testing.T) {
	count := 0
	for _, name := range []string{"entities.test", "namedEntities.test", "numericEntities.test"} {
		var file struct {
			Tests []struct {
				Input  string
				Output [][]any
				Errors []struct{ Code string }
			}
		}
		readJSON(t, testenv.XNet(t, "html", "testdata", "html5lib-tests", "tokenizer", name), &file)
		for _, tt := range file.Tests {
			count++
			ctx, raw, want := BodyText, tt.Input, ""
			if value, ok := strings.CutPrefix(raw, "<h a="); ok {
				ctx, raw = Attribute, strings.Trim(value, `"'>`)
				want = tt.Output[0][2].(map[string]any)["a"].(string)
			} else {
				for _, token := range tt.Output {
					want += token[1].(string)
				}
			}
			if got := String(ctx, raw); got != want {
				t.Errorf("%q: got %q, want %q", tt.Input, got, want)
			}
			var codes []string
			for _, e := range tt.Errors {
				if strings.Contains(e.Code, "character-reference") {
					codes = append(codes, e.Code)
				}
			}
			slices.Sort(codes)
			if got := parseErrorsOf(ctx, raw); !slices.Equal(got, codes) {
				t.Errorf("%q: got %q, want %q", tt.Input, got, codes)
			}
		}
	}
	t.Logf("%d tests", count)
	if count < len(plainTable()) {
		t.Error("some tests were not read")
	}
}

// The result is in the order of contexts. Each text follows a dot, since
// Chromium treats the space that starts a text apart.
const decodeInChromium = `inputs => inputs.map(s => {
	const source = '<p title="' + s + '">.' + s + '</p><svg>.' + s + '</svg><script>.' + s +
		'</script><style>.' + s + '</style><!--.' + s + '-->';
	const nodes = [...new DOMParser().parseFromString(source, "text/html").body.childNodes];
	return [nodes[0].getAttribute("title"), ...nodes.map(node => node.textContent.slice(1))];
})`

func TestChromiumAgrees(t *testing.T) {
	browser := testenv.Browser(t)
	r := rand.New(rand.NewPCG(5, 6))
	inputs := make([]string, 10000)
	for i := range inputs {
		inputs[i] = mix(r)
	}
	var results [][]string
	browser.Eval(decodeInChromium, inputs, &results)
	faults := 0
	for i, raw := range inputs {
		for j, ctx := range contexts {
			if got := String(ctx, raw); got != results[i][j] {
				t.Errorf("%q in %v: got %q, Chromium %q", raw, ctx, got, results[i][j])
				if faults++; faults == 20 {
					t.FailNow()
				}
			}
		}
	}
}
