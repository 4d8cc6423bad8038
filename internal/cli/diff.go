package cli

import (
	"bufio"
	"cmp"
	"io"
	"iter"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/diff"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/report"
)

type diffCmd struct {
	File    string `arg:"" optional:"" help:"The file to compare. None, or -, means standard input."`
	Words   bool   `xor:"view" short:"w" help:"Mark the changed words. The default for one line on a terminal."`
	Unified bool   `xor:"view" short:"u" help:"Write a unified diff, for patch. The default otherwise."`
	SanitizerFlags
	DocumentFlags
	InputFlags
	ColorFlag
}

func (*diffCmd) Help() string {
	return `Exits 1 if cleaning changes the input.

Examples:

    htmlsieve diff --words comment.html
    htmlsieve diff --document page.html | patch page.html`
}

func (c *diffCmd) Run(env *Env) error {
	s, err := c.with(c.sanitizer())
	if err != nil {
		return err
	}
	path := cmp.Or(c.File, input.Stdin)
	src, err := c.loadHTML(env, path, s.Limits())
	if err != nil {
		return inFile(path, err)
	}
	cleaned, err := s.HTML(src)
	if err != nil {
		return inFile(path, err)
	}
	if cleaned == src {
		return nil
	}

	color := c.color(env.Stdout)
	forPerson := bool(color) || isTerminal(env.Stdout)
	oneLine := !strings.Contains(strings.TrimSpace(src), "\n")
	switch {
	case c.Words || !c.Unified && forPerson && oneLine:
		err = writeWords(env.Stdout, diff.WordsSeq(src, cleaned), color)
	case forPerson:
		err = writeShownPatch(env.Stdout, displayName(path), src, cleaned, color)
	default:
		err = diff.Unified(env.Stdout, displayName(path), src, cleaned)
	}
	return cmp.Or[error](err, errFound)
}

// writeWords writes the whole text, with the marks of wdiff around what changed.
func writeWords(w io.Writer, edits iter.Seq[diff.Edit], color report.Color) error {
	out := bufio.NewWriter(w)
	var text string
	for e := range edits {
		switch text = report.EscapeLines(e.Text); e.Op {
		case diff.Delete:
			text = color.Paint(report.Red, "[-"+text+"-]")
		case diff.Insert:
			text = color.Paint(report.Green, "{+"+text+"+}")
		}
		_, _ = out.WriteString(text)
	}
	if !strings.HasSuffix(text, "\n") {
		_ = out.WriteByte('\n')
	}
	return out.Flush()
}

// writeShownPatch writes a unified diff to be read, not applied: its control
// characters are escaped, carriage returns too, since a line may differ in no more.
func writeShownPatch(w io.Writer, name, before, after string, color report.Color) error {
	var patch strings.Builder
	if err := diff.Unified(&patch, name, before, after); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for line := range strings.Lines(patch.String()) {
		switch line = report.EscapeLines(strings.TrimSuffix(line, "\n")); line[0] {
		case '-':
			line = color.Paint(report.Red, line)
		case '+':
			line = color.Paint(report.Green, line)
		case '@':
			line = color.Paint(report.Cyan, line)
		}
		_, _ = out.WriteString(line)
		_ = out.WriteByte('\n')
	}
	return out.Flush()
}
