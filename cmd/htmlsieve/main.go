// Command htmlsieve cleans, lints and audits untrusted HTML. Run it with --help
// for its verbs.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/htmlsieve/htmlsieve/internal/cli"
)

// version is set with -ldflags "-X main.version=1.2.3".
var version string

func main() {
	os.Exit(cli.Run(os.Args[1:], &cli.Env{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Version: version, Interrupt: interrupt,
	}))
}

// interrupt returns a context that the first SIGINT or SIGTERM cancels. A
// second signal ends the process at once.
func interrupt() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}
