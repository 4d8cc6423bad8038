package sanitize

import (
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/filter"
	"github.com/htmlsieve/htmlsieve/internal/frame"
	"github.com/htmlsieve/htmlsieve/internal/hosts"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/meaning"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/plaintext"
	"github.com/htmlsieve/htmlsieve/internal/serialize"
	"github.com/htmlsieve/htmlsieve/internal/stylesheet"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// A pass holds the stages of one call. Its memory is pooled.
type pass struct {
	*Sanitizer
	doc     *tree.Builder
	budget  budget.Budget
	filter  filter.Filter
	out     serialize.Writer
	text    plaintext.Writer
	meaning meaning.Keeper
	sheet   stylesheet.Builder
	linter  lint.Linter
	// lint points to linter if findings are wanted, and is otherwise nil.
	lint  *lint.Linter
	frame frame.Frame
	hosts hosts.Finder
	// hookErr is the error of a hook, and cut says that an excerpt left something out.
	hookErr error
	cut     bool
	// missedLink says that the output may hold an address that linkify did not see.
	missedLink bool
	// added is filter.Added, which would otherwise be allocated for each call.
	added func(names.Name) verdict.Answer
}

var passes = sync.Pool{New: func() any {
	p := &pass{doc: tree.NewBuilder()}
	p.added = p.filter.Added
	return p
}}

// maxPooled is the most memory that a pass takes back to the pool.
const maxPooled = 8 << 20

// open takes a pass from the pool.
func (s *Sanitizer) open(src string) *pass {
	p := passes.Get().(*pass)
	p.Sanitizer = s
	p.budget.Reset(s.limits, src)
	p.filter.Start(s.rules, s.options, &p.doc.Document, &p.budget)
	return p
}

// begin parses src. With a plan, which takes the findings, no markup is shown as text.
func (s *Sanitizer) begin(src string, findings bool, plan *lint.Plan) *pass {
	p := s.open(src)
	opts := tree.Options{Context: s.context, SelfClosing: true}
	if findings {
		p.lint = &p.linter
		p.lint.Start(&p.doc.Document, s.maxFindings, &s.muted, plan)
		p.lint.Hosts = p.hostFinder(plan)
		opts.Reporter = p.lint
	}
	if s.escape && plan == nil {
		opts.Literal = &filter.Escaper{Filter: &p.filter, Doc: p.doc, Lint: p.lint, Sheets: s.sheets}
	}
	if p.budget.OK() {
		p.doc.Build(src, opts, &p.budget)
	}
	if findings && p.ok() {
		p.lint.Source(s.limits)
	}
	return p
}

// prepare runs the stages that reshape the tree, and reports whether the walk can begin.
func (p *pass) prepare(forText bool) bool {
	if !p.ok() {
		return false
	}
	p.frame.Start(frame.Config{
		Doc: &p.doc.Document, Filter: &p.filter, Meaning: &p.meaning, Sheets: &p.sheet, Out: &p.out, Lint: p.lint,
		Uncontained: p.watchesLayout, Inline: p.inline,
	})
	p.filter.UseInputBase()
	p.transform()
	p.meaning.Start(&p.doc.Document, &p.filter, p.lint, p.renamed)
	if p.sheets && p.ok() {
		p.frame.ReadSheets(p.dropped, forText || p.excerpt > 0)
	}
	p.meaning.Formulas(forText, p.noteJoined)
	return p.ok()
}

func (p *pass) ok() bool { return p.budget.OK() && p.hookErr == nil }

// end returns the output, or else the error, and gives p back to the pool.
func (p *pass) end(output []byte) (out string, err error) {
	src := p.doc.Source
	switch {
	case !p.budget.OK():
		err = p.budget.Err()
	case p.hookErr != nil:
		err = p.hookErr
	case string(output) == src:
		out = src
	default:
		out = string(output)
	}
	if len(src)+p.doc.Size()+p.filter.Size()+p.out.Size()+p.text.Size()+p.sheet.Size()+p.linter.Size()+p.hosts.Size() <= maxPooled {
		p.release()
		passes.Put(p)
	}
	return out, err
}

// release drops every reference to the source and the Sanitizer.
func (p *pass) release() {
	p.doc.Release()
	p.filter.Release()
	p.meaning.Release()
	if p.sheets {
		p.sheet.Start(stylesheet.Config{})
	}
	p.frame, p.missedLink = frame.Frame{}, false
	if p.lint != nil {
		p.lint.Start(nil, 0, nil, nil)
	}
	p.Sanitizer, p.budget, p.lint, p.hookErr, p.cut = nil, budget.Budget{}, nil, nil, false
}
