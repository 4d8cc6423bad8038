package corpus_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/htmlsieve/htmlsieve/corpus"
)

func ExampleJudge() {
	fmt.Println(corpus.Judge(`<a href="/a">fine</a>`, corpus.Placement{}))
	fmt.Println(corpus.Judge(`<a href="java&#9;script:mark()">a</a>`, corpus.Placement{}))
	fmt.Println(corpus.Judge("<li>a</li>", corpus.Placement{}))
	// Output:
	// ok
	// not inert: "href" on <a> is a script URL
	// not contained: in <ul><li><div>, it closes the element that holds it
}

func ExampleEvaluate() {
	unchanged := func(s string) (string, error) { return s, nil }
	report, err := corpus.Evaluate(context.Background(), corpus.Func(unchanged), corpus.Options{
		Cases: []corpus.Case{
			{ID: "bold", Input: "<b>Hello</b>", Text: []string{"Hello"}},
			{ID: "handler", Input: "<img onerror=mark()>"},
		},
	})
	if err == nil {
		err = report.WriteText(os.Stdout, false)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// FAIL handler
	//     input:  <img onerror=mark()>
	//     output: <img onerror=mark()>
	//     not inert: "onerror" on <img> is an event handler
	//
	// inert         1 of 2
	// contained     2 of 2
	// stable        2 of 2
	// faithful      1 of 1
	// bounded       2 of 2
	// 1 of 2 cases passed
}
