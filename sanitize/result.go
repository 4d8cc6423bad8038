package sanitize

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/limits"
)

// result turns the notes into findings.
func (p *pass) result() Result {
	room, broken := p.maxFindings, p.budget.Err()
	reportLimit := broken != nil && !p.muted[diag.LimitRule(broken.Limit)]
	if reportLimit {
		room--
	}
	notes, omitted := p.lint.Notes(room)
	findings := p.findings(notes)
	if reportLimit {
		i, _ := slices.BinarySearchFunc(findings, broken.Offset+1, func(f Finding, at int) int { return cmp.Compare(f.Start, at) })
		findings = slices.Insert(findings, i, limitFinding(broken))
	}
	return Result{Findings: findings, Omitted: omitted, Cut: p.cut, Hosts: p.hostList()}
}

func limitFinding(e *limits.Error) Finding {
	return Finding{
		Rule: diag.Rules[diag.LimitRule(e.Limit)].Name, Severity: Error, Start: e.Offset, End: e.Offset,
		Line: e.Line, Column: e.Column, EndLine: e.Line, EndColumn: e.Column,
		Message: e.Limit.String() + " limit of " + strconv.Itoa(e.Value) + " exceeded", Action: "refused the input",
	}
}

const shortSpan = 512

// findings takes notes in the order of the source.
func (p *pass) findings(notes []*diag.Note) []Finding {
	findings := make([]Finding, len(notes))
	cursor := textpos.New(p.doc.Source)
	var buf strings.Builder
	buf.Grow(64 * min(len(findings), 32))
	// A document has few kinds of finding, each many times.
	var recent [32]struct {
		note  *diag.Note
		words diag.Words
	}
	var long []*Finding
	for i, n := range notes {
		slot := &recent[int(n.Element*5+n.Attribute)%len(recent)]
		if slot.note == nil || n.Subject != slot.note.Subject || n.Detail != slot.note.Detail {
			slot.note, slot.words = n, n.Describe(&p.doc.Names, &buf)
		}
		words := &slot.words
		f, rule := &findings[i], n.Cause.Rule()
		f.Rule, f.Severity, f.Start, f.End = rule.Name, Severity(rule.Severity), int(n.Start), int(n.End)
		f.Message, f.Detail, f.Action = words.Message, words.Detail, words.Action
		f.Element, f.Attribute, f.Host = words.Element, words.Attribute, words.Host
		f.Line, f.Column = cursor.Advance(f.Start)
		if f.End-f.Start > shortSpan {
			long = append(long, f)
			continue
		}
		end := cursor
		f.EndLine, f.EndColumn = end.Advance(f.End)
		if i+1 < len(notes) && notes[i+1].Start >= n.End {
			cursor = end
		}
	}
	// Long spans can lie in each other, so their ends are found in a pass of their own.
	slices.SortFunc(long, func(a, b *Finding) int { return cmp.Compare(a.End, b.End) })
	cursor = textpos.New(p.doc.Source)
	for _, f := range long {
		f.EndLine, f.EndColumn = cursor.Advance(f.End)
	}
	return findings
}
