package cli

import (
	"fmt"
	"go/doc/comment"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

type rulesCmd struct {
	Rule   string `arg:"" optional:"" help:"The rule to explain. None lists them all."`
	Format string `short:"f" enum:"text,json,markdown" default:"text" placeholder:"FORMAT" help:"text, json or markdown. Default: text."`
}

func (*rulesCmd) Help() string {
	return `Examples:

    htmlsieve rules
    htmlsieve rules url-scheme`
}

func (c *rulesCmd) Run(env *Env) error {
	rules := sanitize.Rules()
	if c.Rule != "" {
		i := slices.IndexFunc(rules, func(r sanitize.Rule) bool { return strings.EqualFold(r.Name, c.Rule) })
		if i < 0 {
			return fmt.Errorf("unknown rule %q: htmlsieve rules lists them", c.Rule)
		}
		rules = rules[i : i+1]
	}
	var out strings.Builder
	switch {
	case c.Format == "json":
		data, err := report.AppendJSON(nil, rules)
		if err != nil {
			return err
		}
		fmt.Fprintf(&out, "{\"version\":1,\"rules\":%s}\n", data)
	case c.Format == "markdown":
		writeRulesPage(&out, rules)
	case c.Rule != "":
		r := rules[0]
		fmt.Fprintf(&out, "%s[%s]: %s\n\n%s\n\nExample:\n\n    %s\n", r.Severity, r.Name, r.Summary, wrap(r.Explanation), exampleCommand(r))
	default:
		table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
		for _, r := range rules {
			fmt.Fprintf(table, "%s\t%s\t%s\n", r.Name, r.Severity, r.Summary)
		}
		table.Flush()
	}
	return env.print(out.String())
}

// writeRulesPage writes docs/rules.md.
func writeRulesPage(out *strings.Builder, rules []sanitize.Rule) {
	out.WriteString("# Lint rules\n\n" +
		"This page is the output of `htmlsieve rules --format markdown`, and `htmlsieve rules RULE` adds an example.\n" +
		"Rule names are stable. [Linting](lint.md) explains the severities, and how to ignore a rule.\n")
	for _, r := range rules {
		fmt.Fprintf(out, "\n## %s\n\n%s\n", r.Name, wrap(markdownText(fmt.Sprintf("(%s) %s %s", r.Severity, r.Summary, r.Explanation))))
	}
}

// markdownText keeps the markup that s names from being rendered. What stands
// between backticks is already safe.
func markdownText(s string) string {
	pieces := strings.Split(s, "`")
	escaper := strings.NewReplacer(`\`, `\\`, "<", `\<`, "&", `\&`, "*", `\*`, "_", `\_`, "[", `\[`, "|", `\|`)
	for i := 0; i < len(pieces); i += 2 {
		pieces[i] = escaper.Replace(pieces[i])
	}
	return strings.Join(pieces, "`")
}

// wrap breaks a paragraph into lines of up to 80 characters.
func wrap(text string) string {
	printer := comment.Printer{TextWidth: 80}
	paragraph := &comment.Paragraph{Text: []comment.Text{comment.Plain(text)}}
	return strings.TrimSpace(string(printer.Text(&comment.Doc{Content: []comment.Block{paragraph}})))
}

// exampleCommand returns a POSIX shell command that shows the rule's finding.
func exampleCommand(r sanitize.Rule) string {
	command := "printf"
	var text strings.Builder
	if r.Example == report.Escape(r.Example) && !strings.Contains(r.Example, `\`) {
		command += " %s"
		text.WriteString(r.Example)
	} else {
		for _, c := range []byte(r.Example) {
			if c < ' ' || c >= 0x7F || c == '%' || c == '\\' {
				fmt.Fprintf(&text, `\%03o`, c)
			} else {
				text.WriteByte(c)
			}
		}
	}
	command += " '" + strings.ReplaceAll(text.String(), "'", `'\''`) + "' | htmlsieve lint"
	if r.Policy != "" {
		command += " --policy " + r.Policy
	}
	return strings.TrimSpace(command + " " + r.Flags)
}
