package audit

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/diff"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// These bound the size of a report.
const (
	samplesPerClass = 100
	// samplesPerRule keeps a rare rule in the sample when its class is full, and
	// samplesForHosts is the room for the first record of each active host.
	samplesPerRule  = 5
	samplesForHosts = 100
	findingsPerRule = 4
	sampleHosts     = 1000
	sampleEdits     = 300
	contextBytes    = 120
	editBytes       = 1000
)

// A Sample is a record as a report shows it. Its strings are untrusted text.
type Sample struct {
	Name     string
	Severity sanitize.Severity
	Rules    []*SampleRule
	// Omitted counts the findings past the cap.
	Omitted int
	// Hosts are ordered by use.
	Hosts []string
	// Cuts are the first of the AllCuts edits of a fix, unless Unfixed says why it makes none.
	Cuts    []Cut
	AllCuts int
	Unfixed error
	// Diff leads from a record that has no cuts to show, or its worst string, to its
	// cleaned form, and Against from that to the other policy's output.
	Diff, Against []Piece

	column *store.Column
}

// A SampleRule holds a record's first distinct findings of one rule, and counts the others.
type SampleRule struct {
	Name     string
	Severity sanitize.Severity
	Findings []SampleFinding
	More     int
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
	*inspector
	byClass         [sanitize.Error + 1]int
	byRule          map[string]int
	activeHosts     map[string]bool
	differing, cuts int
}

func (s *sampler) wants(r *result) bool {
	return r.worst > 0 && s.byClass[r.worst] < samplesPerClass || r.differing != nil && s.differing < samplesPerClass ||
		slices.ContainsFunc(r.findings, func(f finding) bool { return s.byRule[f.Rule] < samplesPerRule }) ||
		slices.ContainsFunc(r.hosts, s.wantsHost)
}

func (s *sampler) wantsHost(h sanitize.Host) bool {
	return len(s.activeHosts) < samplesForHosts && isActive(h.Use) && !s.activeHosts[h.Name]
}

func (s *sampler) take(r *result, name string) Sample {
	sample := Sample{Name: clip(name), Severity: r.worst, Omitted: r.omitted, column: r.column}
	slices.SortStableFunc(r.findings, func(a, b finding) int { return cmp.Compare(b.Severity, a.Severity) })
	for i := range r.findings {
		sample.addFinding(&r.findings[i])
	}
	for _, rule := range sample.Rules {
		s.byRule[rule.Name]++
	}
	listed := map[string]bool{}
	for _, h := range slices.SortedStableFunc(slices.Values(r.hosts), func(a, b sanitize.Host) int { return cmp.Compare(rank(a.Use), rank(b.Use)) }) {
		if s.wantsHost(h) {
			s.activeHosts[h.Name] = true
		}
		if !listed[h.Name] && len(listed) < sampleHosts {
			sample.Hosts, listed[h.Name] = append(sample.Hosts, h.Name), true
		}
	}
	s.byClass[r.worst]++

	if r.refusal != nil || r.worst >= s.FixOn && !s.Rewrite {
		sample.Unfixed = s.addCuts(&sample, r)
	} else if len(r.findings) > 0 {
		t := r.findings[0].in
		// A parser reads CRLF as LF, so it would only be noise.
		sample.Diff = abridge(diff.WordsSeq(strings.ReplaceAll(t.value, "\r\n", "\n"), t.cleaned))
	}
	if t := r.differing; t != nil {
		s.differing++
		sample.Against = abridge(diff.WordsSeq(t.cleaned, t.other))
	}
	return sample
}

func (s *Sample) addFinding(f *finding) {
	i := slices.IndexFunc(s.Rules, func(r *SampleRule) bool { return r.Name == f.Rule })
	if i < 0 {
		i, s.Rules = len(s.Rules), append(s.Rules, &SampleRule{Name: f.Rule, Severity: f.Severity})
	}
	rule, message, detail := s.Rules[i], clip(f.Message), clip(f.Detail)
	like := slices.IndexFunc(rule.Findings, func(g SampleFinding) bool { return g.Message == message && g.Detail == detail })
	switch {
	case like >= 0:
		rule.Findings[like].Repeats++
	case len(rule.Findings) == findingsPerRule:
		rule.More++
	default:
		source := f.in.value[min(f.Start, len(f.in.value)):min(f.End, len(f.in.value))]
		rule.Findings = append(rule.Findings, SampleFinding{
			Finding: sanitize.Finding{Line: f.Line, Column: f.Column, Message: message, Detail: detail, Action: clip(f.Action)},
			Source:  strings.Clone(textpos.Clip(source, contextBytes)), Path: f.in.path,
		})
	}
}

// abridge keeps the first changes with a little text around each.
func abridge(edits iter.Seq[diff.Edit]) (pieces []Piece) {
	room, n := 20*editBytes, 0
	for e := range edits {
		if n++; n > sampleEdits || room < 0 {
			return append(pieces, Piece{diff.Edit{Text: "the rest is not shown"}, true})
		}
		keep := editBytes / 2
		if e.Op == diff.Equal {
			keep = contextBytes
		}
		room -= min(len(e.Text), 2*keep)
		pieces = appendPiece(pieces, e.Op, e.Text, keep)
	}
	return pieces
}

// appendPiece appends a copy of text or, if that is long, of keep bytes from each end.
func appendPiece(pieces []Piece, op diff.Op, text string, keep int) []Piece {
	piece := func(text string, gap bool) Piece { return Piece{diff.Edit{Op: op, Text: strings.Clone(text)}, gap} }
	if text == "" {
		return pieces
	} else if len(text) <= 3*keep {
		return append(pieces, piece(text, false))
	}
	head, tail := textpos.RuneStart(text, keep), textpos.RuneStart(text, len(text)-keep)
	return append(pieces, piece(text[:head], false), piece(fmt.Sprintf("%d more bytes", tail-head), true), piece(text[tail:], false))
}
