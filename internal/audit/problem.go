package audit

import (
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/report"
)

// A ProblemKind says why a record or source was not dealt with.
type ProblemKind string

// The kinds of problem.
const (
	SourceFailed     ProblemKind = "source"
	Unreadable       ProblemKind = "unreadable"
	OverLimit        ProblemKind = "limit"
	UnknownEncoding  ProblemKind = "encoding"
	Unfixable        ProblemKind = "unfixable"
	ChangedMeanwhile ProblemKind = "changed"
	WriteFailed      ProblemKind = "write"
	ColumnSkipped    ProblemKind = "column"
	LinksSplit       ProblemKind = "link"
	Conflict         ProblemKind = "conflict"
)

// A Problem is a record that could not be read or written, or a source that failed.
type Problem struct {
	Kind    ProblemKind `json:"kind"`
	Path    string      `json:"path,omitempty"`
	Key     string      `json:"key,omitempty"`
	Field   string      `json:"field,omitempty"`
	Message string      `json:"message"`
}

// String returns the problem in one line, which is not escaped.
func (p Problem) String() string {
	name := recordName{Record: report.Record{Path: p.Path, Key: p.Key, Field: p.Field}}.name(true)
	switch {
	case p.Path == "":
		return p.Message
	case slices.Contains([]ProblemKind{Unreadable, OverLimit, LinksSplit, Conflict}, p.Kind):
		return name + ": " + p.Message
	}
	return name + ": skipped: " + p.Message
}

const maxProblems = 1000

// Problems holds the first problems of a run, and counts the rest.
type Problems struct {
	List    []Problem `json:"problems,omitempty"`
	Omitted int       `json:"problemsOmitted,omitempty"`
	// Incomplete says that something could not be read or written.
	Incomplete bool `json:"incomplete"`

	failures int // of sources
}

func (ps *Problems) addProblem(p Problem) {
	ps.Incomplete = ps.Incomplete || p.Kind == SourceFailed || p.Kind == Unreadable || p.Kind == WriteFailed || p.Kind == Conflict
	if p.Kind == SourceFailed {
		ps.failures++
	}
	if len(ps.List) == maxProblems {
		ps.Omitted++
		return
	}
	p.Key = clip(p.Key)
	ps.List = append(ps.List, p)
}
