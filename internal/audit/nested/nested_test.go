package nested

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// replaceAll is a visitor that puts text in place of each "<x>".
func replaceAll(text string) Visitor {
	return func(s String) (edits []splice.Edit, _ error) {
		for i := range len(s.Text) {
			if strings.HasPrefix(s.Text[i:], "<x>") {
				edits = append(edits, splice.Edit{Start: i, End: i + len("<x>"), Text: text})
			}
		}
		return edits, nil
	}
}

func TestPaths(t *testing.T) {
	for value, want := range map[string]string{
		`plain`:                      `=plain`,
		`"Hi" she said`:              `="Hi" she said`,
		`[1] and [2]`:                `=[1] and [2]`,
		` "a\u00e9" `:                `=aé`,
		`[[],{"a/b":[1,"x"]},"y"] z`: `/1/a~1b=a/b /1/a~1b/1=x /2=y = z`,
		`{"a":"[\"b\"]"}{"c":1}`:     `/a=a /a/0=b /c=c`,
		`a:2:{i:7;s:1:"x";s:1:"k";a:1:{i:0;s:5:"["y"]";}}`:                   `/7=7 /7=x /k=k /k/0=0 /k/0/0=y`,
		"O:1:\"A\":3:{s:4:\"\x00A\x00p\";S:2:\"\\3cb\";i:1;R:1;i:2;d:-INF;}": "/p=\x00A\x00p /p=<b /1=1 /2=2",
		`C:1:"A":8:{s:1:"x";}`: `=x`,
		`s:9:"short";`:         `=s:9:"short";`,
	} {
		var got []string
		_, err := Walk(value, func(s String) ([]splice.Edit, error) {
			got = append(got, s.Path()+"="+s.Text)
			return nil, nil
		})
		if strings.Join(got, " ") != want || err != nil {
			t.Errorf("%q gives %q, %v", value, got, err)
		}
	}
}

func TestEditsKeepTheEscaping(t *testing.T) {
	for value, want := range map[string]string{
		`["\ud83d\ude00\ud83d\/\u0041<x>` + "\xff" + `<x>"]`: `["\ud83d\ude00\ud83d\/\u0041<\/\u00e9` + "\xff" + `<\/\u00e9"]`,
		`["é\u003Cx\u003e"]`:                                 `["é\u003c/é"]`,
		`s:+3:"<x>";`:                                        `s:4:"</é";`,
	} {
		if edits, err := Walk(value, replaceAll("</é")); splice.Apply(value, edits) != want || err != nil {
			t.Errorf("%s became %s, %v", value, splice.Apply(value, edits), err)
		}
	}
}

// wrap encodes text in random layers. The same seed gives the same layers.
func wrap(seed uint64, text string) string {
	random := rand.New(rand.NewPCG(seed, 0))
	for range 1 + random.IntN(maxLayers) {
		if random.IntN(2) == 0 {
			text = fmt.Sprintf(`a:2:{i:0;b:1;s:2:"é";s:%d:"%s";}`, len(text), text)
			continue
		}
		quoted, _ := json.Marshal(text)
		text = `{"n": 1.50, "a": [null, ` + string(quoted) + `]}`
	}
	return text
}

func TestAnEditGivesWhatWrappingTheEditedTextGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"<x>", "<x>", `"`, `\`, "\n", "é", "😀", `";}`, "<b>", "0123456789"}
	for seed := range uint64(2000) {
		text := "t"
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		with := []string{"", `"\`}[seed%2]
		value, want := wrap(seed, text), wrap(seed, strings.ReplaceAll(text, "<x>", with))
		if edits, err := Walk(value, replaceAll(with)); splice.Apply(value, edits) != want || err != nil {
			t.Fatalf("%s became %s, %v; want %s", value, splice.Apply(value, edits), err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	layered := "<x>"
	for range maxLayers + 1 {
		layered = fmt.Sprintf(`s:%d:"%s";`, len(layered), layered)
	}
	for value, want := range map[string]error{
		layered:                                   ErrTooDeep,
		strings.Repeat("[", 100_000):              ErrTooDeep,
		strings.Repeat("a:1:{i:0;", 100_000):      ErrTooDeep,
		`{"<x>":1}`:                               errName,
		`a:1:{s:3:"<x>";N;}`:                      errName,
		`{"a":"<x>",}`:                            errBroken,
		`user|s:3:"<x>";`:                         errBroken,
		`C:1:"A":24:{x:i:0;s:3:"<x>";m:a:0:{}}`:   errBroken,
		`a:99999999999999999999:{i:0;s:3:"<x>";}`: errBroken,
	} {
		if _, err := Walk(value, replaceAll("")); !errors.Is(err, want) {
			t.Errorf("%.40s: got %v", value, err)
		}
	}
}

// textsOf returns the strings of a value.
func textsOf(value string) (texts []string, err error) {
	_, err = Walk(value, func(s String) ([]splice.Edit, error) {
		texts = append(texts, s.Text)
		return nil, nil
	})
	return texts, err
}

func FuzzWalk(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(wrap(seed, "a<x>"), seed)
		f.Add("a<x>\"\\é<x>", seed)
	}
	f.Add(`O:1:"A":2:{s:1:"p";C:1:"B":10:{s:3:"<x>";}i:1;s:17:"["\u003cx>\/<x>"]";}`, uint64(0))
	f.Fuzz(func(t *testing.T, value string, seed uint64) {
		// Like what it replaces, this makes no syntax, but it has another length.
		const with = "<é/>"
		edits, err := Walk(value, replaceAll(with))
		if err != nil {
			return
		}
		edited := splice.Apply(value, edits)
		if json.Valid([]byte(value)) && !json.Valid([]byte(edited)) || IsSerialized(value) && !IsSerialized(edited) {
			t.Errorf("%q became %q", value, edited)
		}
		if MayBeValue(value) || LooksStructured(value) || !utf8.ValidString(value) {
			return
		}
		// Any other text comes out of JSON and PHP's layers with the edits, and no other change.
		wrapped := wrap(seed, value)
		edits, err = Walk(wrapped, replaceAll(with))
		got, _ := textsOf(splice.Apply(wrapped, edits))
		if want, _ := textsOf(wrap(seed, edited)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q has the strings %q, %v; want %q", wrapped, got, err, want)
		}
	})
}
