package browser_test

import (
	"context"
	"fmt"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/corpus/browser"
)

// This example needs Chromium on PATH.
func ExampleBrowser_Judge() {
	ctx := context.Background()
	b, err := browser.Start(ctx, browser.Config{Kind: browser.Chromium})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer b.Close()
	verdicts, err := b.Judge(ctx, []string{"<b>fine</b>", "<img src=x onerror=mark()>"}, corpus.Placement{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(verdicts[0].Ran, verdicts[1].Ran)
}
