package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

const (
	// fewFindings is how many of a rule are shown in full. A run with no more than that folds nothing.
	fewFindings = 10
	// maxSubjects bounds the lines of a rule.
	maxSubjects  = 1000
	subjectWidth = 40
)

// A fold counts the findings of a rule, or of one element or attribute under it.
type fold struct {
	name         string
	severity     sanitize.Severity
	count, files int
	lastFile     int
	// first is the place of the first finding.
	first    string
	subjects map[string]*fold
}

// A heldFinding is rendered in full, and waits until the errors are written.
type heldFinding struct {
	text []byte
	// routine says that it is shown only in a run with few findings.
	routine bool
}

// lossOf returns what the policy removed, or "" for any other finding.
func lossOf(f *sanitize.Finding) string {
	switch f.Rule {
	case "element-forbidden", "element-not-allowed":
		return "<" + f.Element + ">"
	case "attribute-not-allowed", "class-not-allowed", "url-not-allowed", "remote-image":
		return cmp.Or(f.Attribute, "<"+f.Element+">")
	case "css-not-allowed":
		return f.Message // which alone names the property
	}
	return ""
}

// isRoutine reports a finding whose place matters little: a loss to the policy, or a repair.
func isRoutine(f *sanitize.Finding) bool {
	return lossOf(f) != "" || f.Severity == sanitize.Info && f.Rule != "hidden-link" && f.Rule != "url-misleading"
}

func (t *Text) hold(file File) {
	t.files++
	for i := range file.Findings {
		f := &file.Findings[i]
		if t.showsAtOnce(f) {
			continue
		}
		rule := t.root.add(f.Rule, t.files, file.Path, f)
		if loss := lossOf(f); loss != "" {
			rule.add(loss, t.files, file.Path, f)
		}
		if t.root.count++; t.root.count <= fewFindings || !isRoutine(f) && rule.count <= fewFindings {
			t.held = append(t.held, heldFinding{t.appendFinding(nil, file, f), isRoutine(f)})
		}
	}
}

// add counts a finding under a name, and returns that name's fold.
func (parent *fold) add(name string, file int, path string, f *sanitize.Finding) *fold {
	if len(parent.subjects) >= maxSubjects && parent.subjects[name] == nil {
		name = "(others)"
	}
	child := parent.subjects[name]
	if child == nil {
		if parent.subjects == nil {
			parent.subjects = map[string]*fold{}
		}
		name = strings.Clone(name) // It shares the memory of all the file's findings.
		child = &fold{name: Escape(name), severity: f.Severity, first: place(path, f)}
		parent.subjects[name] = child
	}
	if child.count++; child.lastFile != file {
		child.files, child.lastFile = child.files+1, file
	}
	return child
}

func (parent *fold) sorted() []*fold {
	return slices.SortedFunc(maps.Values(parent.subjects), func(a, b *fold) int {
		return cmp.Or(cmp.Compare(b.severity, a.severity), b.count-a.count, cmp.Compare(a.name, b.name))
	})
}

func (t *Text) tail(Summary) (out []byte, _ error) {
	few := t.root.count <= fewFindings
	for _, h := range t.held {
		if few || !h.routine {
			out = append(out, h.text...)
		}
	}
	if few {
		return out, nil
	}
	for _, rule := range t.root.sorted() {
		out = fmt.Appendf(out, "%s: %d in %s", t.title(rule.severity, rule.name), rule.count, Count(rule.files, "file"))
		if len(rule.subjects) == 0 {
			out = appendAll(out, ", first at ", rule.first)
		}
		out = append(out, '\n')
		subjects, cells := rule.sorted(), 0
		for _, s := range subjects {
			cells = max(cells, min(width(s.name), subjectWidth))
		}
		for _, s := range subjects {
			out = fmt.Appendf(out, "  %*d  %s%*s  in %s, first at %s\n",
				len(strconv.Itoa(rule.count)), s.count, s.name, max(0, cells-width(s.name)), "", Count(s.files, "file"), s.first)
		}
	}
	return appendAll(out, "\n", t.Color.Paint(Bold, "note"), ": warnings and info are folded; --all shows each\n"), nil
}
