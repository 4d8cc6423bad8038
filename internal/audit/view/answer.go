package view

import (
	"slices"
	"strings"
	"time"

	"github.com/htmlsieve/htmlsieve/internal/audit"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// AddressPlaceholder stands in a command for a database address that may hold a secret.
const AddressPlaceholder = "DATABASE-URL"

// A Run says how an audit was asked for. It holds no password.
type Run struct {
	Sources []string
	Policy  string
	Started time.Time
	// Ignored are names of rules.
	Ignored []string
	// Arguments repeat the audit, without the flags that write or that choose the output.
	Arguments []string
	// AllHosts has [Text] leave out no host.
	AllHosts bool
}

// An Audit is a run and its result.
type Audit struct {
	*audit.Summary
	Run
}

// Command returns the line for a POSIX shell that audits the same records again.
func (r Run) Command() string {
	line := "htmlsieve audit"
	for _, argument := range r.Arguments {
		line += " " + shellWord(argument)
	}
	return line
}

// shellWord quotes a word so that a shell takes it as it is.
func shellWord(word string) string {
	if word != "" && word[0] != '=' && strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-=:,@") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Answer says how many records are unsafe now, and what that number leaves out.
func (a Audit) Answer() string {
	var answer string
	records := count(a.Records, "record")
	if a.Unreadable > 0 {
		answer = number(a.Unreadable) + " of " + count(a.Records+a.Unreadable, "record") + " could not be read. "
		records = "the " + records + " read"
	} else if a.Incomplete {
		answer = "The run is incomplete. "
		records = "the " + records + " read"
	}
	verb := " are"
	if a.StillUnsafe() == 1 || a.Records == 1 {
		verb = " is"
	}
	if f := a.Fix; f != nil {
		answer += "Fixed " + count(f.Fixed, "record")
		if f.Skipped > 0 {
			answer += " and skipped " + number(f.Skipped)
		}
		answer, verb = answer+". ", verb+" still"
	}
	if a.Records == 0 {
		return strings.TrimSpace(answer)
	}
	answer += number(a.StillUnsafe()) + " of " + records + verb + " unsafe"
	var excused []string
	if len(a.Ignored) > 0 {
		excused = append(excused, "what --ignore covers ("+strings.Join(a.Ignored, ", ")+")")
	}
	if a.Known > 0 {
		excused = append(excused, count(a.Known, "finding")+" in the baseline")
	}
	if a.Trusted > 0 {
		excused = append(excused, count(a.Trusted, "finding")+" on trusted hosts")
	}
	if len(excused) > 0 {
		answer += ", not counting " + strings.Join(excused, " and ")
	}
	return answer + "."
}

// A Step is something to do next. Its Command is untrusted text, and may be empty.
type Step struct{ Text, Command string }

const newJournal = "fix.journal"

func isScriptRule(rule *audit.Count) bool {
	return rule.Severity == sanitize.Error && !strings.HasPrefix(rule.Name, "limit-")
}

// Steps returns what to do next, in order.
func (a Audit) Steps() (steps []Step) {
	if a.Incomplete || a.Fix != nil && a.Fix.Skipped > 0 {
		steps = append(steps, Step{Text: "Mend the problems that were reported, and run the same command again."})
	}
	address := ""
	if slices.Contains(a.Arguments, AddressPlaceholder) {
		address = ", with the database's address for " + AddressPlaceholder
	}
	switch fixable := a.Fix == nil && a.Unsafe > 0; {
	case a.Fix != nil && a.Fix.Fixed > 0:
		steps = append(steps, Step{"To restore the originals:", "htmlsieve undo " + shellWord(a.Fix.Journal)})
	case fixable && slices.Contains(a.Arguments, input.Stdin):
		steps = append(steps, Step{Text: "Standard input cannot be fixed: save it to a file, and audit that with --fix --journal " + newJournal + "."})
	case fixable && !slices.ContainsFunc(a.Rules, isScriptRule):
		steps = append(steps, Step{Text: "A record over a limit cannot be checked or fixed: raise the limit that its problem names, and audit again."})
	case fixable:
		text := "To cut out all that could run script, your own too, and leave every other byte"
		if len(a.Hosts) > 0 && a.Hosts[0].Use == "script" {
			text += " (--trust HOST keeps a host's scripts)"
		}
		steps = append(steps, Step{text + address + ":", a.Command() + " --fix --journal " + newJournal},
			Step{"To restore the originals after that:", "htmlsieve undo " + newJournal})
	case a.Fix == nil && a.Lossy > 0:
		steps = append(steps, Step{"To list all that cleaning would lose" + address + ":", a.Command() + " --format jsonl"})
	}
	return steps
}
