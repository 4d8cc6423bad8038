package sanitize

import (
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// A pass is the state of one call. Its memory is pooled.
type pass struct {
	*Sanitizer
	doc    *tree.Builder
	budget budget.Budget
	out    output

	// el and at are the element and the attribute in hand.
	el *tree.Node
	at *tree.Attr
	// tag is the kept attributes of el as they will be written, and tagAttrs their number.
	tag      []byte
	tagAttrs int
	// scratch holds one decoded text or one rebuilt value.
	scratch []byte

	// lint says that findings are recorded at present.
	lint  bool
	notes notebook
	// hidden is the dropped element whose content Lint is searching for script.
	hidden tree.ID
	// trial says that the verdict in hand will not be written, so nothing is rewritten for it.
	trial bool

	// added holds the verdicts on the elements that mending adds.
	added map[names.Name]addedElement
	// targets holds the document's ids, once a link to "#id" needs them.
	targets map[string]bool

	clones   cloneMemo
	css      css.Scanner
	cssURL   css.URLFunc
	styling  styleState
	asking   askState
	escaping escapeState
	page     pageState
	text     textWriter
}

var passes = sync.Pool{New: func() any {
	p := &pass{doc: tree.NewBuilder()}
	p.cssURL, p.text.pass = p.styleURL, p
	return p
}}

// maxPooled is the most memory that a pass takes back to the pool.
const maxPooled = 8 << 20

// begin parses src.
func (s *Sanitizer) begin(src string, lint bool) *pass {
	p := passes.Get().(*pass)
	p.Sanitizer, p.lint = s, lint
	p.out.buf = p.out.buf[:0]
	if p.budget.Reset(s.limits, src); !p.budget.OK() {
		return p
	}
	opts := tree.Options{Context: s.context}
	if lint {
		opts.Reporter = p
	}
	if s.escape {
		opts.Literal = p
	}
	p.doc.Build(src, opts, &p.budget)
	return p
}

// clean filters the tree into p.out.
func (p *pass) clean() {
	if !p.budget.OK() {
		return
	}
	if p.opaque != nil {
		p.askAboutAll()
	}
	p.out.reset(&p.budget, p.doc, p.context)
	p.keepBackground()
	p.doc.Walk(tree.Root, p)
	p.out.closeAbove(0)
	p.out.check(int32(len(p.doc.Source)))
	if p.lint {
		if p.hidden = p.doc.Discarded; p.hidden != 0 {
			p.doc.Walk(p.hidden, p)
		}
		p.noteEncoding()
		p.noteMutations()
	}
}

// end returns the output and gives p back to the pool.
func (p *pass) end() (out string, err error) {
	src := p.doc.Source
	switch {
	case !p.budget.OK():
		err = p.budget.Err()
	case string(p.out.buf) == src:
		out = src
	default:
		out = string(p.out.buf)
	}
	size := len(src) + p.doc.Size() + cap(p.out.buf) + cap(p.tag) + cap(p.scratch) + cap(p.clones.tags) + p.asking.size() + p.notes.size()
	if size <= maxPooled {
		p.release()
		passes.Put(p)
	}
	return out, err
}

// release drops every reference to the source and the Sanitizer.
func (p *pass) release() {
	p.doc.Release()
	p.budget = budget.Budget{}
	p.Sanitizer, p.el, p.at, p.hidden, p.page, p.escaping = nil, nil, nil, 0, pageState{}, escapeState{}
	p.added, p.targets, p.styling = nil, nil, styleState{}
	p.clones.reset()
	p.asking.reset()
	p.notes.reset()
}

func (p *pass) name(n names.Name) string { return p.doc.Names.String(n) }

// enforces reports whether the floor has this rule; 0 is no rule.
func (p *pass) enforces(rule floor.Rule) bool { return rule&^p.waived != 0 }

// silence stops findings, and returns the state to put back in p.lint.
func (p *pass) silence() bool {
	was := p.lint
	p.lint = false
	return was
}
