package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

const formatVersion = 1

// These keep a summary's size independent of the number of records.
const (
	maxExamples  = 3
	maxNames     = 20_000
	maxNameBytes = 300
)

// A Tally counts records. Each that was read is in one of four classes, by its worst finding.
type Tally struct {
	Records    int `json:"records"`
	Unsafe     int `json:"unsafe"`
	Lossy      int `json:"lossy"`
	Normalized int `json:"normalized"`
	Clean      int `json:"clean"`
}

func (t *Tally) add(worst sanitize.Severity, n int) {
	t.Records += n
	*[...]*int{&t.Clean, &t.Normalized, &t.Lossy, &t.Unsafe}[worst] += n
}

// A ColumnCount is the tally of a table's column, or of a field in all exports.
type ColumnCount struct {
	Name string `json:"name"`
	Tally
}

// A Summary is the result of a run.
type Summary struct {
	Version int `json:"version"`
	Tally
	// Null counts the clean records that have no value.
	Null int `json:"null"`
	// OverLimit counts the records that a limit refused.
	OverLimit int `json:"overLimit"`
	// Unreadable and Binary count values that are not among Records.
	Unreadable int `json:"unreadable"`
	Binary     int `json:"binary"`
	Findings   int `json:"findings"`
	// These count the findings in the baseline, on a trusted host, and past a record's cap.
	Known           int `json:"known"`
	Trusted         int `json:"trusted"`
	FindingsOmitted int `json:"findingsOmitted"`

	Against *Against `json:"against,omitempty"`
	Fix     *Fix     `json:"fix,omitempty"`

	// Columns are ordered by their unsafe records, then by the other classes.
	Columns []*ColumnCount `json:"columns"`
	// The counts are ordered by severity, then by the records that have it.
	Rules      []*Count `json:"rules"`
	Elements   []*Count `json:"elements"`
	Attributes []*Count `json:"attributes"`
	// Hosts are ordered by use, then by the records that have it.
	Hosts []*HostCount `json:"hosts"`
	// Uncounted is the number of times that a name found its table full.
	Uncounted int `json:"uncounted"`
	Problems

	// Guessed counts the records whose encoding was guessed, and FirstGuessed names one.
	Guessed      int    `json:"-"`
	FirstGuessed string `json:"-"`
	// Samples is filled if [Config.Sample] is set.
	Samples []Sample `json:"-"`

	// remaining counts the records by the worst finding that a fix has left.
	remaining                   [sanitize.Error + 1]int
	rules, elements, attributes tally
	hosts                       map[string]*HostCount
	columns                     map[string]*ColumnCount
	sampler                     *sampler
}

// Fix is what fixing did.
type Fix struct {
	Journal string `json:"journal"`
	Fixed   int    `json:"fixed"`
	// Skipped counts the records that were to be fixed, and were not.
	Skipped int `json:"skipped"`
}

// A Count is how often findings concern one rule, element, attribute or host.
type Count struct {
	Name string `json:"name"`
	// Severity is the worst among the findings, or Info for a host that has none.
	Severity sanitize.Severity `json:"severity"`
	Records  int               `json:"records"`
	Findings int               `json:"findings"`
	// WorstRecords counts the records with a finding of that Severity, and Examples name the first.
	WorstRecords int      `json:"worstRecords"`
	Examples     []string `json:"examples"`

	// These are the numbers of the last records that were counted.
	last, lastWorst int
}

type tally map[string]*Count

func newSummary(c *inspector) *Summary {
	s := &Summary{Version: formatVersion, rules: tally{}, elements: tally{}, attributes: tally{}, hosts: map[string]*HostCount{}, columns: map[string]*ColumnCount{}}
	if c.Against != nil {
		s.Against = &Against{Policy: c.AgainstName, Examples: []string{}, all: differences{}}
	}
	if c.Journal != "" {
		s.Fix = &Fix{Journal: c.Journal}
	}
	if c.Sample {
		s.sampler = &sampler{inspector: c, byRule: map[string]int{}, activeHosts: map[string]bool{}}
	}
	return s
}

// column returns the counts of a column, which for files and past the limit go nowhere.
func (s *Summary) column(c *store.Column) *ColumnCount {
	if c == nil {
		return new(ColumnCount)
	}
	name := c.String()
	count := s.columns[name]
	if count == nil {
		count = &ColumnCount{Name: name}
		if len(s.columns) < maxNames {
			s.columns[name] = count
		}
	}
	return count
}

func (s *Summary) addClean(c *store.Column, t *columnTally) {
	s.Null += t.null
	s.Binary += t.binary
	if n := t.clean + t.null; n > 0 {
		s.Tally.add(0, n)
		s.column(c).add(0, n)
	}
}

// seen returns the number of records that were read, or could not be.
func (s *Summary) seen() int { return s.Records + s.Unreadable }

func (s *Summary) add(r *result, name string) {
	if !r.read {
		s.Unreadable++
		return
	}
	s.Tally.add(r.worst, 1)
	s.column(r.column).add(r.worst, 1)
	s.remaining[r.worst]++
	s.Findings += len(r.findings)
	s.Known += r.known
	s.Trusted += r.trusted
	s.FindingsOmitted += r.omitted
	if r.refusal != nil {
		s.OverLimit++
	}
	if r.guessed() {
		s.Guessed++
		s.FirstGuessed = cmp.Or(s.FirstGuessed, r.name(true))
	}
	if r.selected {
		s.Fix.Skipped++ // until it is fixed
	}
	if r.differing != nil {
		s.addDifferences(r.differences, name)
	}
	for i := range r.findings {
		f := &r.findings[i]
		s.count(s.rules, f.Rule, f.Severity, name)
		s.count(s.elements, f.Element, f.Severity, name)
		s.count(s.attributes, f.Attribute, f.Severity, name)
		if h := s.hosts[f.Host]; h != nil {
			h.addFinding(f.Severity, s.Records)
		}
	}
	if s.sampler != nil && s.sampler.wants(r) {
		s.Samples = append(s.Samples, s.sampler.take(r, name))
	}
}

func (s *Summary) count(t tally, name string, severity sanitize.Severity, record string) {
	if name == "" {
		return
	} else if len(name) > maxNameBytes {
		name = clip(name)
	}
	c := t[name]
	if c == nil {
		if len(t) == maxNames {
			s.Uncounted++
			return
		}
		c = &Count{Name: strings.Clone(name)}
		t[c.Name] = c
	}
	if c.last != s.Records {
		c.last = s.Records
		c.Records++
	}
	if c.addFinding(severity, s.Records) && c.WorstRecords <= maxExamples {
		c.Examples = append(c.Examples[:c.WorstRecords-1], clip(record))
	}
}

// addFinding reports whether the finding adds its record, which has this number, to the worst.
func (c *Count) addFinding(severity sanitize.Severity, record int) bool {
	c.Findings++
	if severity > c.Severity {
		c.Severity, c.WorstRecords, c.lastWorst = severity, 0, 0
	}
	if severity < c.Severity || c.lastWorst == record {
		return false
	}
	c.WorstRecords, c.lastWorst = c.WorstRecords+1, record
	return true
}

func (s *Summary) addFixed(worst, left sanitize.Severity) {
	s.Fix.Fixed++
	s.Fix.Skipped--
	s.remaining[worst]--
	s.remaining[left]++
}

func (s *Summary) finish() {
	s.Columns = slices.AppendSeq([]*ColumnCount{}, maps.Values(s.columns))
	slices.SortFunc(s.Columns, func(a, b *ColumnCount) int {
		return cmp.Or(b.Unsafe-a.Unsafe, b.Lossy-a.Lossy, b.Normalized-a.Normalized, cmp.Compare(a.Name, b.Name))
	})
	s.Rules, s.Elements, s.Attributes, s.Hosts = s.rules.sorted(), s.elements.sorted(), s.attributes.sorted(), sortedHosts(s.hosts)
	if a := s.Against; a != nil {
		a.Elements, a.Attributes = a.all.sorted(false), a.all.sorted(true)
	}
	slices.SortStableFunc(s.Samples, func(a, b Sample) int { return cmp.Compare(b.Severity, a.Severity) })
}

func (t tally) sorted() []*Count {
	counts := make([]*Count, 0, len(t))
	for _, c := range t {
		counts = append(counts, c)
	}
	slices.SortFunc(counts, func(a, b *Count) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.WorstRecords, a.WorstRecords), cmp.Compare(a.Name, b.Name))
	})
	return counts
}

// StillUnsafe returns the number of records that are unsafe after any fix.
func (s *Summary) StillUnsafe() int { return s.remaining[sanitize.Error] }

// Fails reports whether a record, after any fix, has a finding as severe
// as failOn, or would come out differently under the other policy.
func (s *Summary) Fails(failOn sanitize.Severity) bool {
	return slices.Max(s.remaining[failOn:]) > 0 || s.Against != nil && s.Against.Different > 0
}

// A Class is one of the four groups of records.
type Class struct {
	// Name is the class's key in JSON, and Label its name for people.
	Name, Label, Meaning string
	// Severity is that of the worst finding, or 0.
	Severity sanitize.Severity
	Records  int
}

// Classes returns the classes, the worst first.
func (s *Summary) Classes() []Class {
	return []Class{
		{"unsafe", "unsafe", "could run script, or break a limit", sanitize.Error, s.Unsafe},
		{"lossy", "would lose content", "the policy removes something, or markup breaks out of its box", sanitize.Warning, s.Lossy},
		{"normalized", "would be normalized", "repaired or re-encoded, with nothing lost", sanitize.Info, s.Normalized},
		{"clean", "clean", "no finding", 0, s.Clean},
	}
}

// clip returns a copy of the start of s, so that the record it came from can be freed.
func clip(s string) string { return strings.Clone(textpos.Clip(s, maxNameBytes)) }
