package audit

import (
	"cmp"
	"slices"
	"strings"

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

// A Summary is the result of a run. Each record that was read is in one of
// four classes, by its worst finding.
type Summary struct {
	Version    int `json:"version"`
	Records    int `json:"records"`
	Unsafe     int `json:"unsafe"`
	Lossy      int `json:"lossy"`
	Normalized int `json:"normalized"`
	Clean      int `json:"clean"`
	// Null counts the clean records that have no value.
	Null int `json:"null"`
	// OverLimit counts the records that a limit refused.
	OverLimit int `json:"overLimit"`
	// Unreadable counts records that are not among Records.
	Unreadable int `json:"unreadable"`
	Findings   int `json:"findings"`
	// Known and FindingsOmitted count the findings in the baseline, and past a record's cap.
	Known           int `json:"known"`
	FindingsOmitted int `json:"findingsOmitted"`

	Against *Against `json:"against,omitempty"`
	Fix     *Fix     `json:"fix,omitempty"`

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

	// remaining counts the records that were not fixed, by their worst finding.
	remaining                          [sanitize.Error + 1]int
	rules, elements, attributes, hosts tally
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
	s := &Summary{Version: formatVersion, rules: tally{}, elements: tally{}, attributes: tally{}, hosts: tally{}}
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

func (s *Summary) addClean(clean, null int) {
	s.Records += clean + null
	s.Clean += clean + null
	s.Null += null
}

func (s *Summary) add(r *result, name string) {
	if !r.read {
		s.Unreadable++
		return
	}
	s.Records++
	*[...]*int{&s.Clean, &s.Normalized, &s.Lossy, &s.Unsafe}[r.worst]++
	s.remaining[r.worst]++
	s.Findings += len(r.findings)
	s.Known += r.known
	s.FindingsOmitted += r.omitted
	if r.refused {
		s.OverLimit++
	}
	if r.guessed {
		s.Guessed++
		s.FirstGuessed = cmp.Or(s.FirstGuessed, fullName(r.Record))
	}
	if r.selected {
		s.Fix.Skipped++ // until it is fixed
	}
	if r.differs {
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

func (s *Summary) addFixed(worst sanitize.Severity) {
	s.Fix.Fixed++
	s.Fix.Skipped--
	s.remaining[worst]--
}

func (s *Summary) finish() {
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

// Fails reports whether a record that was not fixed has a finding as severe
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
