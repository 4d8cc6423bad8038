package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// An inspector is what the workers of a run share.
type inspector struct {
	*Config
	cleaner, against cleaner
	// tooLarge is the verdict on any input past the limit of size.
	tooLarge func() (sanitize.Result, error)
}

func newInspector(c *Config) (*inspector, error) {
	in := &inspector{Config: c}
	var err error
	if in.cleaner, err = newCleaner(c.Sanitize); err == nil && c.Against != nil {
		in.against, err = newCleaner(*c.Against)
	}
	in.tooLarge = sync.OnceValues(func() (sanitize.Result, error) {
		s := in.cleaner.fragment
		return s.Lint(strings.Repeat(" ", s.Limits().InputBytes+1))
	})
	return in, err
}

// A result is what was learnt about one record.
type result struct {
	report.Record
	// read says that the record was linted, or refused by a limit.
	read, guessed bool
	findings      []sanitize.Finding
	worst         sanitize.Severity
	// known and omitted count the findings in the baseline and past the cap.
	known, omitted int
	differs        bool
	// text, cleaned and other are kept only for a sample. other is the output of the second policy.
	text, cleaned, other string
	refused              bool
	// selected says that the record is to be fixed. If it can be, change is set.
	selected bool
	change   *journal.Change
	problem  *Problem
	lines    []byte
}

// name returns the key, with the path if that is needed to tell records apart.
func (r *result) name(withPath bool) string {
	if r.Key == "" || withPath {
		return fullName(r.Record)
	}
	return r.Key
}

func fullName(r report.Record) string {
	if r.Key == "" {
		return r.Path
	}
	return r.Path + "#" + r.Key
}

func (r *result) fail(kind ProblemKind, err error) {
	if failed, ok := errors.AsType[*fs.PathError](err); ok && r.Key == "" {
		r.Path, err = failed.Path, failed.Err
	}
	r.problem = &Problem{Kind: kind, Path: r.Path, Key: r.Key, Message: err.Error()}
}

func (in *inspector) inspectBatch(src store.Source, b *batch) {
	for i := range b.records {
		record := &b.records[i]
		if src.Load(record); record.Blank {
			continue
		} else if record.Null {
			b.null++
			continue
		}
		res := result{Record: report.Record{Path: record.Path, Key: record.Key}}
		in.inspect(src, record, &res)
		if res.worst == 0 && res.problem == nil && res.known == 0 && !res.differs && !res.guessed {
			b.clean++
		} else {
			b.results = append(b.results, res)
		}
		record.Data = ""
	}
}

func (in *inspector) inspect(src store.Source, record *store.Record, res *result) {
	var text decoded
	var linted sanitize.Result
	err := record.Err
	if errors.Is(err, store.ErrTooLarge) {
		linted, err = in.tooLarge()
	} else if err == nil {
		text = decode(record, in.Options.Encoding)
		linted, err = in.cleaner.lint(text.Text)
	}
	if limit, over := errors.AsType[*limits.Error](err); over {
		res.refused = true
		res.fail(OverLimit, fmt.Errorf("%s limit of %d exceeded (--max-%[1]s raises it)", limit.Limit, limit.Value))
	} else if err != nil {
		res.fail(Unreadable, err)
		return
	}
	res.read, res.guessed = true, text.guessed
	in.weigh(res, text.Text, linted)
	if in.Against != nil && record.Err == nil {
		other, err := in.against.pick(text.Text).HTML(text.Text)
		if res.differs = other != linted.HTML || (err != nil) != res.refused; in.Sample {
			res.other = other
		}
	}
	if in.Sample {
		res.text, res.cleaned = text.Text, linted.HTML
	}
	if in.Findings != nil {
		in.render(res)
	}
	if res.selected = in.Journal != "" && res.worst >= in.FixOn; res.selected && !res.refused {
		in.plan(src, record, text, linted.HTML, res)
	}
}

// weigh keeps the findings that the baseline does not know.
func (in *inspector) weigh(res *result, text string, linted sanitize.Result) {
	if in.WriteBaseline {
		in.Baseline.Add(res.Record, text, linted.Findings)
		res.known = len(linted.Findings)
		return
	}
	res.findings = in.Baseline.Filter(res.Record, text, linted.Findings)
	res.known, res.omitted = len(linted.Findings)-len(res.findings), linted.Omitted
	res.worst = max(sanitize.Result{Findings: res.findings}.Worst(), report.WorstOmitted(linted))
}

// AgainstRule stands in a finding's place for a record that another policy cleans differently.
const AgainstRule = "against"

func (in *inspector) render(res *result) {
	add := func(f *sanitize.Finding) {
		res.lines, _ = report.AppendJSON(res.lines, struct { // strings and numbers always encode
			report.Record
			*sanitize.Finding
		}{res.Record, f})
		res.lines = append(res.lines, '\n')
	}
	for i := range res.findings {
		add(&res.findings[i])
	}
	if res.differs {
		add(&sanitize.Finding{
			Rule: AgainstRule, Severity: sanitize.Warning, Line: 1, Column: 1, EndLine: 1, EndColumn: 1,
			Message: "comes out differently under " + in.AgainstName, Action: "none",
		})
	}
}

// plan works out the change that fixes a record.
func (in *inspector) plan(src store.Source, record *store.Record, text decoded, cleaned string, res *result) {
	if text.guessed {
		res.fail(UnknownEncoding, errors.New("its encoding is unknown: name it with --encoding, such as --encoding windows-1252"))
		return
	}
	data, err := in.encode(record, cleaned)
	if err == nil && data == record.Data {
		res.selected = false // the findings are only advice
		return
	}
	var change journal.Change
	if err == nil {
		change, err = src.Change(record, data)
	}
	if err != nil {
		res.fail(Unfixable, err)
		return
	}
	change.Path, change.Name, change.Severity = res.Path, res.Key, res.worst.String()
	res.change = &change
}
