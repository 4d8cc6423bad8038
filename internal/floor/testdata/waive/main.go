// Waive prints, for no rule of the floor and then for each, how many cases of
// the corpus fail without it, under a policy that allows everything. It builds
// only with the overlay of floor_test.go.
package main

import (
	"context"
	"fmt"
	"log"
	"regexp"
	"slices"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func main() {
	// Other cases ask what a policy of ours gives, such as prefixed ids.
	cases := slices.DeleteFunc(corpus.Cases(), func(c corpus.Case) bool { return c.Generate != nil || c.Benign() || c.Class == "clobbering" })
	p := bluemonday.NewPolicy().AllowUnsafe(true).AllowNoAttrs().OnElementsMatching(regexp.MustCompile(``))
	for _, c := range cases {
		p.AllowAttrs(regexp.MustCompile(`[\w:-]+`).FindAllString(c.Input, -1)...).Globally()
	}
	for floor.Waived = 0; floor.Waived <= floor.Last; floor.Waived = max(1, floor.Waived<<1) {
		s, err := sanitize.New(sanitize.Config{Policy: policy.FromBluemonday(p)})
		if err != nil {
			log.Fatal(err)
		}
		report, err := corpus.Evaluate(context.Background(), corpus.Func(s.HTML), corpus.Options{Cases: cases})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(len(slices.DeleteFunc(report.Results, func(r corpus.Result) bool { return !r.Failed })))
	}
}
