package corpus_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/corpus/internal/judgetest"
)

func TestJudge(t *testing.T) {
	for _, sample := range judgetest.Samples() {
		verdict := corpus.Judge(sample.Output, sample.At)
		if got := judgetest.Broken(verdict); got != sample.Breaks {
			t.Errorf("Judge(%.80q, %+v) breaks %q, want %q\n%v", sample.Output, sample.At, got, sample.Breaks, verdict)
		}
	}
}

func TestJudgeRefusesImpossiblePlacements(t *testing.T) {
	for _, at := range []corpus.Placement{
		{Context: "script"}, {Context: "textarea"}, {Context: "svg"}, {Context: "br"}, {Context: "a b"},
		{Context: "html"}, {Context: "p", Document: true},
	} {
		if corpus.Judge("x", at).Holds(corpus.Contained) {
			t.Errorf("Judge accepts %+v", at)
		}
	}
}

func TestJudgeDoesNotParseCostlyOutput(t *testing.T) {
	costly := []string{"misnest", "reopen", "reopen-attrs", "reopen-href", "many-attrs"}
	for _, g := range corpus.Generators() {
		if slices.Contains(costly, g.Name) && corpus.Judge(g.Make(200_000), corpus.Placement{}).Holds(corpus.Bounded) {
			t.Errorf("%s was parsed", g.Name)
		}
	}
	if corpus.Judge(strings.Repeat("x", corpus.MaxJudged+1), corpus.Placement{}).Holds(corpus.Bounded) {
		t.Error("an output over the cap was parsed")
	}
}

func TestJudgeReadsTagsOfOutputTooDeepToParse(t *testing.T) {
	deep := strings.Repeat("<div>", 600) + "<img src=x onerror=mark()>" + strings.Repeat("</div>", 600)
	if got := judgetest.Broken(corpus.Judge(deep, corpus.Placement{})); got != "inert stable" {
		t.Errorf("breaks %q", got)
	}
}

func TestReasonsHoldNoControlCharacters(t *testing.T) {
	verdict := corpus.Judge("<a\x1b[2J on\x1b\u202e=1>\x07<table>\x1b", corpus.Placement{})
	if verdict.OK() || strings.ContainsAny(verdict.String(), "\x1b\x07\u202e") {
		t.Errorf("verdict %q", verdict)
	}
}

func TestGeneratorsMakeTheSizeAskedFor(t *testing.T) {
	for _, g := range corpus.Generators() {
		for _, size := range []int{50_000, 500_000} {
			if n := len(g.Make(size)); n < size*3/4 || n > size*5/4 {
				t.Errorf("%s: %d bytes for size %d", g.Name, n, size)
			}
		}
	}
}

func FuzzJudge(f *testing.F) {
	for _, sample := range judgetest.Samples() {
		f.Add(sample.Output)
	}
	f.Fuzz(func(t *testing.T, output string) {
		corpus.Judge(output, corpus.Placement{Document: true})
		verdict := corpus.Judge(output, corpus.Placement{})
		// A handler after an output that passes cannot be hidden by it.
		if verdict.OK() && corpus.Judge(output+"<img onerror=mark()>", corpus.Placement{}).OK() {
			t.Errorf("%q passes, and hides what follows it", output)
		}
	})
}
