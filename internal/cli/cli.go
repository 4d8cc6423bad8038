// Package cli is the htmlsieve command, one file for each verb.
//
// A verb is a struct of flags with a Help method, which gives an example, and a
// Run method. Run takes an *Env and, if it wants to stop in good order on a
// signal, a context.Context. The error that it returns sets the exit code.
package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/htmlsieve/htmlsieve/limits"
)

// root is the grammar of the command line, apart from its verbs.
type root struct {
	Version kong.VersionFlag `help:"Print the version."`
}

// verbs returns the grammar of the named verb, or else of all. Building them
// all takes longer than cleaning a small file.
func verbs(name string) (options []kong.Option) {
	for _, v := range []struct {
		name string
		cmd  any
		help string
	}{
		{"clean", new(cleanCmd), "Write the safe form of HTML files or JSON Lines."},
		{"lint", new(lintCmd), "Say what cleaning would change, where and why."},
		{"diff", new(diffCmd), "Show the input against its cleaned form."},
		{"audit", new(auditCmd), "Find, report and fix bad HTML in a database, an export or a folder."},
		{"undo", new(undoCmd), "Restore what audit --fix changed."},
		{"corpus", new(corpusCmd), "Test a policy, or any sanitizer, against attacks."},
		{"serve", new(serveCmd), "Clean and lint over HTTP, with a playground."},
		{"rules", new(rulesCmd), "List the lint rules, or explain one."},
		{"policy", new(policyCmd), "Inspect a policy, or write one from stored HTML."},
		{"decode", new(decodeCmd), "Decode character references as a browser does."},
		{"url", new(urlCmd), "Read a URL as a browser does, and re-encode it to RFC 3986."},
	} {
		option := kong.DynamicCommand(v.name, v.help, "", v.cmd)
		if v.name == name {
			return []kong.Option{option}
		}
		options = append(options, option)
	}
	return options
}

const description = `Clean, lint and audit untrusted HTML.

Examples:

    echo '<b onclick="go()">Hello' | htmlsieve clean
    htmlsieve lint posts/

Exit codes: 0 done; 1 findings, a difference, a failed case, or input refused by a limit; 2 the job could not be done in full.`

// An exitCode, as an error, ends the command with no further message.
type exitCode int

// The ways in which a verb that has already said why can fail.
const (
	// errFound stands for findings, a difference, a failed case or refused input.
	errFound exitCode = 1
	// errIncomplete stands for a job that could not be done in full.
	errIncomplete exitCode = 2
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// orNil returns c as the result of a verb.
func (c exitCode) orNil() error {
	if c == 0 {
		return nil
	}
	return c
}

// codeOf returns the exit code that a verb's error leads to.
func codeOf(err error) exitCode {
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return code
	}
	if _, ok := errors.AsType[*limits.Error](err); ok {
		return errFound
	}
	return errIncomplete
}

// Run runs the command with args, which lack the program's name, and returns
// its exit code.
func Run(args []string, env *Env) int {
	if env.Version == "" {
		env.Version = buildVersion()
	}
	err := run(args, env)
	if _, said := errors.AsType[exitCode](err); err != nil && !said {
		env.fail(err)
	}
	return int(codeOf(err))
}

func newParser(verb string, env *Env, exit func(int)) (*kong.Kong, error) {
	return kong.New(new(root), append(verbs(verb),
		kong.Name("htmlsieve"),
		kong.Description(description),
		kong.Writers(env.Stdout, env.Stderr),
		kong.Exit(exit),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.Vars{"version": "htmlsieve " + env.Version},
		limitDefaults(),
		kong.Bind(env),
		// Signals are caught only for verbs that ask for a context. The rest just end.
		kong.BindSingletonProvider(func() context.Context {
			if env.Interrupt == nil {
				return context.Background()
			}
			return env.Interrupt()
		}),
	)...)
}

func run(args []string, env *Env) error {
	answered := false // by --help or --version
	verb := ""
	if len(args) > 0 {
		verb = args[0]
	}
	parser, err := newParser(verb, env, func(int) { answered = true })
	if err != nil {
		return err
	}
	if len(args) == 0 {
		parser.Stdout = env.Stderr
		_, _ = parser.Parse([]string{"--help"}) // fails for want of a verb, after printing
		return errIncomplete
	}
	if args[0] == "help" {
		args = append(args[1:len(args):len(args)], "--help")
	}
	ctx, err := parser.Parse(args)
	switch {
	case answered:
		return nil
	case err != nil:
		return usageError(err)
	}
	err = ctx.Run()
	// kong joins the verb's error with that of its hooks, of which there are none.
	if joined, ok := err.(interface{ Unwrap() []error }); ok && len(joined.Unwrap()) == 1 {
		return joined.Unwrap()[0]
	}
	return err
}

func usageError(err error) error {
	command := "htmlsieve"
	if parse, ok := errors.AsType[*kong.ParseError](err); ok && parse.Context != nil && parse.Context.Selected() != nil {
		command = parse.Context.Selected().FullPath()
	}
	return fmt.Errorf("%w (see %s --help)", err, command)
}

// buildVersion returns the module version that the go command recorded.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
