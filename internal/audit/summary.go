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
	maxExamples    = 3
	maxDifferences = 100
	maxNames       = 20_000
	maxNameBytes   = 300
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
	Hosts      []*Count `json:"hosts"`
	// Uncounted is the number of times that a name found its table full.
	Uncounted int `json:"uncounted"`
	Problems

	// Guessed counts the records whose encoding was guessed, and FirstGuessed names one.
	Guessed      int    `json:"-"`
	FirstGuessed string `json:"-"`
	// Samples is filled if [Config.Sample] is set.
	Samples []Sample `json:"-"`

	// remaining counts the records by the worst finding that a fix has left.
	remaining                          [sanitize.Error + 1]int
	rules, elements, attributes, hosts tally
	columns                            map[string]*ColumnCount
	sampler                            *sampler
}

// Against is the comparison with another policy.
type Against struct {
	Policy    string   `json:"policy"`
	Different int      `json:"different"`
	Examples  []string `json:"examples"`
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
	// Severity is the worst among the findings.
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

func newSummary(c Config) *Summary {
	s := &Summary{Version: formatVersion, rules: tally{}, elements: tally{}, attributes: tally{}, hosts: tally{}, columns: map[string]*ColumnCount{}}
	if c.Against != nil {
		s.Against = &Against{Policy: c.AgainstName, Examples: []string{}}
	}
	if c.Journal != "" {
		s.Fix = &Fix{Journal: c.Journal}
	}
	if c.Sample {
		s.sampler = &sampler{byRule: map[string]int{}}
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
		if s.Against.Different++; len(s.Against.Examples) < maxDifferences {
			s.Against.Examples = append(s.Against.Examples, clip(name))
		}
	}
	for i := range r.findings {
		f := &r.findings[i]
		s.count(s.rules, f.Rule, f.Severity, name)
		s.count(s.elements, f.Element, f.Severity, name)
		s.count(s.attributes, f.Attribute, f.Severity, name)
		s.count(s.hosts, f.Host, f.Severity, name)
	}
	if s.sampler != nil && s.sampler.wants(r) {
		s.Samples = append(s.Samples, newSample(r, name))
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
	c.Findings++
	if c.last != s.Records {
		c.last = s.Records
		c.Records++
	}
	if severity > c.Severity {
		c.Severity, c.WorstRecords, c.Examples, c.lastWorst = severity, 0, nil, 0
	}
	if severity == c.Severity && c.lastWorst != s.Records {
		c.lastWorst = s.Records
		if c.WorstRecords++; len(c.Examples) < maxExamples {
			c.Examples = append(c.Examples, clip(record))
		}
	}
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
	s.Rules, s.Elements, s.Attributes, s.Hosts = s.rules.sorted(), s.elements.sorted(), s.attributes.sorted(), s.hosts.sorted()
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
