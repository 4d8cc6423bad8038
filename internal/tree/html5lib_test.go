package tree

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

const mirrorsOption = "the DOM, not the parser, copies the chosen option into selectedcontent, which the safety floor removes"

// exceptions are the html5lib cases that the builder is meant to fail.
var exceptions = map[string]string{
	`<select><button><selectedcontent></button><option>X`:                   mirrorsOption,
	`<select><button><selectedcontent></button><option>x<i>i<b>ib</i>b`:     mirrorsOption,
	`<select><button><selectedcontent></button><option>X<option>Y`:          mirrorsOption,
	`<select><button><selectedcontent></button><option>X<option selected>Y`: mirrorsOption,
}

func TestHTML5Lib(t *testing.T) {
	files, err := filepath.Glob(testenv.XNet(t, "html", "testdata", "html5lib-tests", "tree-construction", "*.dat"))
	if err != nil {
		t.Fatal(err)
	}
	b, count := NewBuilder(), 0
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range strings.Split("\n\n"+string(data), "\n\n#data\n")[1:] {
			count++
			src, rest, _ := strings.Cut("\n"+c, "\n#errors\n")
			src = strings.TrimPrefix(src, "\n")
			head, want, _ := strings.Cut(rest, "#document\n")
			got, err := parse(b, src, optionsOf(head))
			reason, excepted := exceptions[src]
			if passed := err == nil && strings.TrimRight(got, "\n") == strings.TrimRight(want, "\n"); passed == excepted {
				t.Errorf("%s: %q %s %v\ngot:\n%swant:\n%s", filepath.Base(file), src, reason, err, got, want)
			}
		}
	}
	if count < 1778 {
		t.Errorf("ran only %d cases", count)
	}
	t.Logf("%d cases, %d exceptions", count, len(exceptions))
}

func optionsOf(head string) Options {
	opts := Options{NoScripting: strings.Contains(head, "#script-off")}
	if _, rest, ok := strings.Cut(head, "#document-fragment\n"); ok {
		opts.Context, _, _ = strings.Cut(ascii.Lower(rest), "\n")
		for ns, prefix := range namespaceNames {
			if name, ok := strings.CutPrefix(opts.Context, prefix+" "); ok {
				opts.Context, opts.ContextNS = name, names.Namespace(ns)
			}
		}
	}
	return opts
}
