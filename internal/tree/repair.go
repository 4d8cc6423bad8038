package tree

// A Repair is a way in which the parser mends or ignores the source.
type Repair uint8

// The repairs. Optional tags, letter case and quoting are none.
const (
	// StrayTag is an ignored tag that would close an element of a host page.
	StrayTag Repair = iota
	// IgnoredTag is any other ignored tag.
	IgnoredTag
	// DocumentTag is a doctype, or an html, head or body tag, in a fragment.
	DocumentTag
	// ReplacedTag is a tag that is read as another: </br>, a lone </p>, <image>.
	ReplacedTag
	// LeftOpen is an element that is still open at the end of the input.
	LeftOpen
	// ClosedByOther is an element that another element's tag closed.
	ClosedByOther
	// Misnested is a formatting end tag that comes out of order.
	Misnested
	// Fostered is content of a table, outside any cell, that moves before the table.
	Fostered
	// NotVoid is a "/>" on an element that stays open all the same.
	NotVoid
	// SelfClosed is a "/>" that closes a raw-text element: see [Options.SelfClosing].
	SelfClosed
	// CutOffTag is a tag that the input ends in.
	CutOffTag
	// CutOffComment is a comment that the input ends in.
	CutOffComment
	// DuplicateAttribute is an attribute that the tag already has.
	DuplicateAttribute
	// ShownAsText is a tag that became text without the [LiteralJudge] being asked.
	ShownAsText
)

// A Reporter is told of each repair. The node describes the markup at fault:
// it need not be in the tree, and is valid only during the call.
type Reporter interface {
	Repaired(kind Repair, at *Node)
}

// report reports a repair at the current token.
func (b *Builder) report(kind Repair) {
	if b.opts.Reporter != nil {
		b.reportAt(kind, b.tok.node())
	}
}

func (b *Builder) reportAt(kind Repair, at Node) {
	if b.opts.Reporter != nil {
		b.fault = at
		b.opts.Reporter.Repaired(kind, &b.fault)
	}
}

// ignore drops the current token.
func (b *Builder) ignore() result {
	b.report(IgnoredTag)
	return done
}

// ignoreStray drops a tag that found nothing to close. Unless an open
// element at index barrier stopped the search, it would go on in a host page.
func (b *Builder) ignoreStray(barrier int32) result {
	if b.Fragment && barrier == 0 {
		b.report(StrayTag)
		return done
	}
	return b.ignore()
}

// ignoreDocumentTag drops a tag that means something only around a whole page.
func (b *Builder) ignoreDocumentTag() result {
	if b.Fragment {
		b.noteMode()
		b.report(DocumentTag)
		return done
	}
	return b.ignore()
}
