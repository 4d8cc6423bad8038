package infer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/internal/policylint"
	"github.com/htmlsieve/htmlsieve/internal/soup"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// checkShow does what policy show does. It may warn only of a suggested name that is not known.
func checkShow(t *testing.T, file string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "policy.yaml")
	if err := os.WriteFile(path, []byte(file), 0o644); err != nil {
		t.Fatal(err)
	}
	f, err := policy.Load(path)
	if err == nil {
		_, err = f.Policy.YAML()
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, file)
	}
	for _, w := range policylint.Warnings(f) {
		line := strings.Split(file, "\n")[w.Line-1]
		if !strings.HasSuffix(line, reasons[unknown]) && !strings.HasSuffix(line, reasons[insideRisky]) || len(f.Warnings) > 0 {
			t.Errorf("%v: %s", w, line)
		}
	}
}

func checkCorpus(t *testing.T, file string) {
	t.Helper()
	report, err := corpus.Evaluate(t.Context(), corpus.Func(load(t, file).HTML), corpus.Options{Size: 5000})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range report.Results {
		if r.Failed {
			t.Errorf("%s: %v", r.Case.ID, r.Failures)
		}
	}
}

// lost counts the elements, attributes and classes that a policy does not allow.
func lost(t *testing.T, file string, records []string) (n int) {
	t.Helper()
	s := load(t, file)
	for _, src := range records {
		result, err := s.Lint(src)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range result.Findings {
			if f.Rule == "element-not-allowed" || f.Rule == "attribute-not-allowed" || f.Rule == "class-not-allowed" {
				n++
			}
		}
	}
	return n
}

// checkHarmless fails if a policy keeps risky markup that its preset would not.
func checkHarmless(t *testing.T, file string, records []string) {
	t.Helper()
	s := load(t, file)
	for _, src := range records {
		out, _ := s.HTML(src)
		for z := html.NewTokenizer(strings.NewReader(out)); z.Next() != html.ErrorToken; {
			token := z.Token()
			if token.Type == html.StartTagToken && (slices.Contains([]string{"iframe", "form", "button", "select", "x-y"}, token.Data) ||
				slices.ContainsFunc(token.Attr, func(a html.Attribute) bool {
					return a.Key == "data-bind" || a.Key == "is" || a.Val == "hidden" && a.Key == "type" && token.Data == "input"
				})) {
				t.Errorf("%s is kept by\n%s", token, file)
			}
		}
	}
}

func TestSoups(t *testing.T) {
	for seed := range 400 {
		var records []string
		for i := range 1 + seed%4*seed%23 {
			records = append(records, []func(int) string{soup.New, soup.New, soup.Styled}[(seed+i)%3](100*seed+i))
		}
		minRecords := 1 + seed%5/3*(1+seed%2)
		file := infer(t, minRecords, records...)
		checkShow(t, file)
		checkShow(t, withSuggestions(file))
		checkHarmless(t, file, records)
		if seed%50 == 1 {
			checkCorpus(t, file)
			checkCorpus(t, withSuggestions(file))
		}
		slices.Reverse(records)
		if infer(t, minRecords, records...) != file {
			t.Error("the order of the records matters")
		}
		if t.Failed() {
			t.Fatalf("seed %d: %q", seed, records)
		}
	}
}

func TestAttacksMakeASafePolicy(t *testing.T) {
	var records []string
	for _, c := range corpus.Cases() {
		if c.Class != "exhaustion" {
			records = append(records, c.Input)
		}
	}
	file := infer(t, 1, records...)
	checkHarmless(t, file, records)
	for _, file := range []string{file, withSuggestions(file)} {
		checkShow(t, file)
		checkCorpus(t, file)
	}
}

func realRecords(t *testing.T, kind string) (records []string) {
	for _, doc := range testenv.Real(t, kind) {
		records = append(records, doc.HTML)
	}
	return records
}

func TestRealContent(t *testing.T) {
	for _, kind := range []string{"articles", "comments", "email", "pages", "paste", "rich"} {
		t.Run(kind, func(t *testing.T) {
			records := realRecords(t, kind)
			file := infer(t, 1, records...)
			for _, file := range []string{file, withSuggestions(file)} {
				checkShow(t, file)
				checkCorpus(t, file)
			}
		})
	}
}

func TestArticlesLoseLittle(t *testing.T) {
	records := realRecords(t, "articles")
	file := infer(t, 1, records...)
	ugc, inferred, suggested := lost(t, "version: 1\nextends: ugc", records), lost(t, file, records), lost(t, withSuggestions(file), records)
	t.Logf("ugc loses %d, the inferred policy %d, and with its suggestions %d", ugc, inferred, suggested)
	if inferred*20 >= ugc || suggested > inferred {
		t.Fail()
	}
}
