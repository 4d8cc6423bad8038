package audit

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/diff"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// These bound the size of a report.
const (
	samplesPerClass = 100
	// samplesPerRule keeps a rare rule in the sample when its class is full.
	samplesPerRule = 5
	sampleFindings = 12
	sampleEdits    = 300
	contextBytes   = 120
	editBytes      = 1000
)

// A Sample is a record as a report shows it. Its strings are untrusted text.
type Sample struct {
	Name     string
	Severity sanitize.Severity
	// Rules holds each rule once, even if its findings are among the More that are not shown.
	Rules    []string
	Findings []SampleFinding
	More     int
	// Refused says that the record is over a limit, and so has no Diff.
	Refused bool
	// Diff leads from the record, or its worst string, to its cleaned form, and Against from that to
	// the other policy's output.
	Diff, Against []Piece
}

// A SampleFinding is a finding, the text that it marks, and the number of later ones with its message.
type SampleFinding struct {
	sanitize.Finding
	// Path leads to the string inside the value that the finding is in, if any.
	Source, Path string
	Repeats      int
}

// A Piece is a part of a diff.
type Piece struct {
	diff.Edit
	// Gap says that the Text only describes what is left out.
	Gap bool
}

// A sampler takes the first records of each kind.
type sampler struct {
	byClass   [sanitize.Error + 1]int
	byRule    map[string]int
	differing int
}

func (s *sampler) wants(r *result) bool {
	wanted := r.worst > 0 && s.byClass[r.worst] < samplesPerClass || r.differing != nil && s.differing < samplesPerClass ||
		slices.ContainsFunc(r.findings, func(f finding) bool { return s.byRule[f.Rule] < samplesPerRule })
	if !wanted {
		return false
	}
	if s.byClass[r.worst]++; r.differing != nil {
		s.differing++
	}
	for _, rule := range rulesOf(r.findings) {
		s.byRule[rule]++
	}
	return true
}

func rulesOf(findings []finding) (rules []string) {
	for i := range findings {
		if !slices.Contains(rules, findings[i].Rule) {
			rules = append(rules, findings[i].Rule)
		}
	}
	return rules
}

func newSample(r *result, name string) Sample {
	s := Sample{Name: clip(name), Severity: r.worst, Rules: rulesOf(r.findings), Refused: r.refusal != nil}
	slices.SortStableFunc(r.findings, func(a, b finding) int { return cmp.Compare(b.Severity, a.Severity) })
	s.More = r.omitted
	for _, f := range r.findings {
		message, detail := clip(f.Message), clip(f.Detail)
		like := slices.IndexFunc(s.Findings, func(g SampleFinding) bool { return g.Message == message && g.Detail == detail })
		switch {
		case like >= 0:
			s.Findings[like].Repeats++
		case len(s.Findings) == sampleFindings:
			s.More++
		default:
			s.Findings = append(s.Findings, SampleFinding{
				Finding: sanitize.Finding{
					Rule: f.Rule, Severity: f.Severity, Line: f.Line, Column: f.Column, Message: message, Detail: detail, Action: clip(f.Action),
				},
				Source: clip(f.in.value[min(f.Start, len(f.in.value)):min(f.End, len(f.in.value))]), Path: f.in.path,
			})
		}
	}
	if !s.Refused && len(r.findings) > 0 {
		t := r.findings[0].in
		// A parser reads CRLF as LF, so it would only be noise.
		s.Diff = abridge(diff.WordsSeq(strings.ReplaceAll(t.value, "\r\n", "\n"), t.cleaned))
	}
	if t := r.differing; t != nil {
		s.Against = abridge(diff.WordsSeq(t.cleaned, t.other))
	}
	return s
}

// abridge keeps the first changes with a little text around each.
func abridge(edits iter.Seq[diff.Edit]) (pieces []Piece) {
	add := func(op diff.Op, text string, gap bool) {
		pieces = append(pieces, Piece{diff.Edit{Op: op, Text: strings.Clone(text)}, gap})
	}
	room, n := 20*editBytes, 0
	for e := range edits {
		if n++; n > sampleEdits || room < 0 {
			add(diff.Equal, "the rest is not shown", true)
			break
		}
		keep := editBytes / 2
		if e.Op == diff.Equal {
			keep = contextBytes
		}
		room -= min(len(e.Text), 2*keep)
		if len(e.Text) <= 3*keep {
			add(e.Op, e.Text, false)
			continue
		}
		head, tail := textpos.RuneStart(e.Text, keep), textpos.RuneStart(e.Text, len(e.Text)-keep)
		add(e.Op, e.Text[:head], false)
		add(e.Op, fmt.Sprintf("%d bytes", tail-head), true)
		add(e.Op, e.Text[tail:], false)
	}
	return pieces
}
