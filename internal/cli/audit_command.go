package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/audit/view"
	"github.com/htmlsieve/htmlsieve/internal/input"
)

// describe returns what a summary says of the run, and builds its next commands from.
func (c *auditCmd) describe(parsed *kong.Context) view.Run {
	run := view.Run{Policy: c.Policy, Started: time.Now(), Ignored: c.Ignore, AllHosts: c.Hosts}
	for _, source := range orStdin(c.Sources) {
		name, argument := publicSource(source)
		run.Sources, run.Arguments = append(run.Sources, name), append(run.Arguments, argument)
	}
	// These write, or choose only the output.
	done := []string{"format", "report", "hosts", "against", "write-baseline", "color", "fix", "journal", "fix-on", "rewrite", "run-triggers"}
	for _, step := range parsed.Path {
		if f := step.Flag; f != nil && !slices.Contains(done, f.Name) {
			done, run.Arguments = append(done, f.Name), append(run.Arguments, flagArguments(f, parsed.FlagValue(f))...)
		}
	}
	return run
}

// publicSource returns a source's name, and an argument for it, with no password in either.
func publicSource(source string) (name, argument string) {
	switch {
	case source != input.Stdin && strings.HasPrefix(source, "-"):
		return source, "./" + source
	case !store.IsAddress(source) || exists(source):
		return displayName(source), source
	}
	name = store.Find([]string{source}, store.Options{})[0].Argument
	if name == "" || strings.Contains(source, "?") || store.HidePasswords(source) != source {
		source = view.AddressPlaceholder
	}
	return cmp.Or(name, "an address that was not understood"), source
}

func flagArguments(f *kong.Flag, value any) (arguments []string) {
	values, isList := value.([]string)
	switch {
	case value == true:
		return []string{"--" + f.Name}
	case !isList:
		values = []string{fmt.Sprint(value)}
	case f.Tag.Sep != -1:
		values = []string{kong.JoinEscaped(values, f.Tag.Sep)}
	}
	for _, v := range values {
		arguments = append(arguments, "--"+f.Name+"="+store.HidePasswords(v))
	}
	return arguments
}
