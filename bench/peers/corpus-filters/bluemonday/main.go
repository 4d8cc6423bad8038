// Command bluemonday filters standard input through bluemonday's UGCPolicy,
// for "htmlsieve corpus run --command".
package main

import (
	"fmt"
	"os"

	"github.com/microcosm-cc/bluemonday"
)

func main() {
	if err := bluemonday.UGCPolicy().SanitizeReaderToWriter(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}
