package audit

import (
	"errors"
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/audit/content"
	"github.com/htmlsieve/htmlsieve/internal/audit/nested"
	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/internal/splice"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// maxRounds bounds how often a fix may uncover more script: in another reading
// of the record, or because a cut has made a text a script URL or JSON.
const maxRounds = 4

var (
	errStaysUnsafe = errors.New("it does not come out safe")
	errPosesAsData = errors.New("it is JSON or PHP-serialized, and runs script only if it is shown as HTML as a whole: if it is, correct it by hand")
)

// A fixedRecord is an edited copy of a record.
type fixedRecord struct {
	store.Record
	// left is the severity of the worst finding that it still has.
	left sanitize.Severity
	// result is an index in the batch.
	result int
}

// plan fixes a copy of a record, or notes in res why not.
func (in *inspector) plan(r store.Record, res *result) (f fixedRecord, ok bool) {
	if res.refusal != nil || r.Column != nil && r.Column.ReadOnly != nil {
		return f, false
	}
	f.Record = r
	var err error
	f.left, err = in.fix(&f.Record, res.Record, res.examination)
	switch {
	case errors.Is(err, store.ErrUnknownEncoding):
		res.fail(UnknownEncoding, err)
	case err != nil:
		res.fail(Unfixable, limitError(err))
	case f.Data == r.Data:
		res.selected = false // the findings are only advice
	default:
		return f, true
	}
	return f, false
}

// fix edits a record, of which e is the examination, until an audit finds no error in it.
func (in *inspector) fix(r *store.Record, name report.Record, e examination) (left sanitize.Severity, err error) {
	for range maxRounds {
		old := r.Data
		edits, err := in.edits(r, &e)
		if err == nil {
			err = r.Edit(edits)
		}
		if err == nil {
			err = r.Edit(content.Guard(r, old))
		}
		if err != nil {
			return 0, err
		}
		if e = in.examine(r, name, false); e.worst < sanitize.Error {
			return e.worst, nil
		} else if e.refusal != nil {
			return 0, e.refusal
		}
	}
	return 0, errStaysUnsafe
}

// edits returns the edits of a record's Data that one reading asks for.
func (in *inspector) edits(r *store.Record, e *examination) ([]splice.Edit, error) {
	if e.reading.Whole {
		return nil, errPosesAsData
	}
	// In any other reading, the text between the cuts is not what its author wrote.
	rewrite := in.Rewrite && e.reading.How == ""
	if t := e.toFix[0]; rewrite && !e.nested && t != nil && !nested.LooksStructured(t.value) && !in.emptiesURL(r.Column, t) {
		s := in.cleaner.pickToRewrite(t.value, r.Column == nil)
		cleaned, err := s.HTML(t.value)
		if err != nil {
			return nil, err
		}
		data, err := content.Encode(r, in.Options.Encoding, cleaned, s.HTML)
		return splice.Whole(r.Data, data), err
	}
	index := -1
	return e.reading.Walk(func(nested.String) ([]splice.Edit, error) {
		index++
		if t := e.toFix[index]; t != nil {
			return in.editText(r.Column, t, rewrite)
		}
		return nil, nil
	})
}

func (in *inspector) editText(c *store.Column, t *text, rewrite bool) ([]splice.Edit, error) {
	switch {
	case in.emptiesURL(c, t):
		return splice.Whole(t.value, ""), nil
	case rewrite:
		cleaned, err := in.cleaner.pickToRewrite(t.value, false).HTML(t.value)
		return splice.Whole(t.value, cleaned), err
	}
	return in.cleaner.cut(t.value, in.FixOn, func(f sanitize.Finding) bool { return in.trusts(f) || t.excused[findingPlace{f.Rule, f.Start}] })
}

func (in *inspector) emptiesURL(c *store.Column, t *text) bool {
	return c != nil && content.IsScriptURL(t.value) && !t.excused[findingPlace{scriptURLRule, 0}] && !slices.Contains(in.Sanitize.Mute, scriptURLRule)
}

// addChange adds the change that makes the fixes of a row, or notes in their results why there is none.
func (b *batch) addChange(src store.Source, row *store.Row, key string, fixes []fixedRecord) {
	c := change{target: row.Target}
	records := make([]store.Record, len(fixes))
	for i, f := range fixes {
		records[i], c.columns = f.Record, append(c.columns, f.Column)
	}
	var err error
	c.Change, err = src.Change(row, records)
	for i, f := range fixes {
		if res := &b.results[f.result]; err != nil {
			res.fail(Unfixable, err)
		} else {
			c.Cells[i].Severity, c.Cells[i].Left = res.worst, f.left
		}
	}
	if err == nil {
		c.Path, c.Name = row.Path, key
		b.changes = append(b.changes, c)
	}
}
