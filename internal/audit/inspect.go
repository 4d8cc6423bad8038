package audit

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/audit/content"
	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// defaultFindings is the cap for a record, as it is the library's for a text.
const defaultFindings = 1000

// An inspector is what the workers of a run share.
type inspector struct {
	*Config
	cleaner, against cleaner
	maxFindings      int
	trustedHosts     *urlcheck.Checker
	// tooLarge is the verdict on any input past the limit of size.
	tooLarge func() (sanitize.Result, error)
}

func newInspector(c *Config) (*inspector, error) {
	in := &inspector{Config: c, maxFindings: cmp.Or(c.Sanitize.MaxFindings, defaultFindings)}
	c.Sanitize.Hosts = true
	var err error
	if in.cleaner, err = newCleaner(c.Sanitize); err == nil && c.Against != nil {
		in.against, err = newCleaner(*c.Against)
	}
	if err == nil {
		in.trustedHosts, err = compileHosts(c.Trust)
	}
	in.tooLarge = sync.OnceValues(func() (sanitize.Result, error) {
		s := in.cleaner.fragment
		return s.Lint(strings.Repeat(" ", s.Limits().InputBytes+1))
	})
	return in, err
}

// A batch is what was learnt about some rows.
type batch struct {
	// results are only for the records that need more than counting.
	results []result
	hosts   []hostRecord
	columns map[*store.Column]*columnTally
	// order holds the keys of columns as they were met.
	order    []*store.Column
	changes  []change
	failures []error
	done     float32
}

// A columnTally counts the records of a batch that have no result. Its key is nil for files.
type columnTally struct {
	clean, null, binary int
	// harmless says that a record has markup besides what is unsafe.
	harmless bool
}

func (b *batch) tally(c *store.Column) *columnTally {
	t := b.columns[c]
	if t == nil {
		t = new(columnTally)
		b.columns[c], b.order = t, append(b.order, c)
	}
	return t
}

// A change is a journal's, with the column of each cell.
type change struct {
	journal.Change
	target  *journal.Target
	columns []*store.Column
}

// A result is what was learnt about one record.
type result struct {
	recordName
	examination
	column *store.Column
	// read says that the record was linted, or refused by a limit.
	read bool
	// selected says that the record is to be fixed.
	selected bool
	problem  *Problem
	lines    []byte
}

func (r *result) fail(kind ProblemKind, err error) {
	if failed, ok := errors.AsType[*fs.PathError](err); ok && r.Key == "" {
		r.Path, err = failed.Path, failed.Err
	}
	r.problem = r.recordName.problem(kind, err.Error())
}

func (in *inspector) inspectBatch(src store.Source, rows []store.Row) *batch {
	b := &batch{columns: map[*store.Column]*columnTally{}, done: rows[len(rows)-1].Done}
	var room []store.Record
	for i := range rows {
		row := &rows[i]
		if row.Failure != nil {
			b.failures = append(b.failures, row.Failure)
			continue
		}
		row.Records = room
		src.Load(row)
		if row.Err != nil {
			row.Records = append(row.Records[:0], store.Record{Err: row.Err})
		}
		in.inspectRow(src, row, b)
		room = row.Records
	}
	return b
}

func (in *inspector) inspectRow(src store.Source, row *store.Row, b *batch) {
	var fixes []fixedRecord
	key := report.ShortKey(row.Key)
	for i := range row.Records {
		r := &row.Records[i]
		tally, unnamed := b.tally(r.Column), r.Column != nil && !r.Column.Named
		switch {
		case r.Null:
			tally.null++
			continue
		case unnamed && content.IsBinary(r):
			tally.binary++
			continue
		case unnamed && r.Err == nil && content.IsPlain(r):
			tally.clean++
			continue
		}
		res := result{recordName: nameOf(row.Path, key, r), column: r.Column}
		in.inspect(r, &res, unnamed && !tally.harmless)
		tally.harmless = tally.harmless || res.harmless
		if len(res.hosts) > 0 {
			b.hosts = append(b.hosts, hostRecord{res.recordName, res.column, res.hosts})
		}
		if res.worst == 0 && res.problem == nil && len(res.lines) == 0 && res.known+res.trusted == 0 && res.differing == nil && !res.guessed() {
			tally.clean++
			continue
		}
		if res.selected {
			if f, ok := in.plan(*r, &res); ok {
				f.result = len(b.results)
				fixes = append(fixes, f)
			}
		}
		res.errors = nil // the batch may wait for slower ones
		b.results = append(b.results, res)
	}
	if len(fixes) > 0 {
		b.addChange(src, row, key, fixes)
	}
}

func (e *examination) guessed() bool { return e.linted && e.reading.Guessed && e.reading.How == "" }

func (in *inspector) inspect(r *store.Record, res *result, findHarmless bool) {
	switch {
	case errors.Is(r.Err, store.ErrTooLarge) || len(r.Data) > in.Options.MaxBytes:
		linted, err := in.tooLarge()
		e := examiner{inspector: in, name: res.Record}
		linted.Findings = slices.Clone(linted.Findings) // all workers share them
		e.weigh(new(text), linted)
		res.examination, res.refusal = e.examination, limitError(err)
	case r.Err != nil:
		res.fail(Unreadable, r.Err)
		return
	default:
		res.examination = in.examine(r, res.Record, findHarmless)
	}
	res.read, res.selected = true, in.Journal != "" && res.worst >= in.FixOn
	if res.refusal != nil {
		res.fail(OverLimit, res.refusal)
	}
	if in.WriteBaseline {
		m := in.Baseline.Matcher(res.Record)
		for i := range res.findings {
			m.Add(res.findings[i].in.value, &res.findings[i].Finding)
		}
		res.known, res.findings, res.worst, res.omitted = len(res.findings), nil, 0, 0
	}
	if in.Findings != nil {
		in.render(res)
	}
}

func (in *inspector) render(res *result) {
	add := func(f *sanitize.Finding, t *text) {
		res.lines, _ = report.AppendJSON(res.lines, struct { // strings and numbers always encode
			report.Record
			ValuePath string `json:"valuePath,omitempty"`
			*sanitize.Finding
		}{res.Record, t.path, f})
		res.lines = append(res.lines, '\n')
	}
	for i := range res.findings {
		add(&res.findings[i].Finding, res.findings[i].in)
	}
	for i := 0; in.HostLines && i < len(res.hosts); i++ {
		h := &res.hosts[i]
		add(&sanitize.Finding{
			Rule: HostRule, Severity: sanitize.Info, Line: 1, Column: 1, EndLine: 1, EndColumn: 1,
			Message: "has " + report.Count(h.URLs, "URL") + " on " + h.Name, Detail: h.Use, Action: "none", Host: h.Name,
		}, new(text))
	}
	if res.differing != nil {
		add(&sanitize.Finding{
			Rule: AgainstRule, Severity: sanitize.Warning, Line: 1, Column: 1, EndLine: 1, EndColumn: 1,
			Message: "comes out differently under " + in.AgainstName, Action: "none",
		}, res.differing)
	}
}
