package tree

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/names"
)

// inBody is https://html.spec.whatwg.org/#parsing-main-inbody.
func (b *Builder) inBody() result {
	switch b.tok.kind {
	case textToken:
		return b.textInBody()
	case startTag:
		return b.startTagInBody()
	case endTag:
		return b.endTagInBody()
	case commentToken:
		return b.insertComment()
	case doctypeToken:
		return b.ignoreDocumentTag()
	}
	if len(b.templates) > 0 {
		return b.inTemplate()
	}
	return b.stop()
}

func (b *Builder) textInBody() result {
	if !b.plaintext && b.textIsAllNUL() {
		return done
	}
	b.reconstruct()
	b.noteText()
	return b.insertText()
}

func (b *Builder) textIsAllNUL() bool {
	return b.Source[b.tok.Start] == 0 && strings.TrimLeft(b.Source[b.tok.Start:b.tok.End], "\x00") == ""
}

func (b *Builder) noteText() {
	if b.framesetOK && !b.isBlank() {
		b.framesetOK = false
	}
}

func (b *Builder) startTagInBody() result {
	name := b.tok.name
	switch {
	case name.In(names.Formatting):
		return b.startFormatting()
	case name.In(names.Container), name == names.P:
		b.closeP()
		b.insertElement()
		return done
	case name.In(names.Heading):
		if b.closeP(); b.current().name.In(names.Heading) {
			b.closeAbove(b.stack.len() - 2)
		}
		b.insertElement()
		return done
	case name.In(names.HeadContent):
		return b.startHeadContent()
	case name.In(names.TablePart):
		b.gap = true
		return b.ignoreStray(b.stack.tableScope())
	case b.isRawText(name):
		return b.startRawTextInBody()
	}

	switch name {
	case names.HTML, names.Body, names.Frameset, names.Head:
		return b.startDocumentTag()
	case names.Frame:
		return b.ignore()
	case names.Pre, names.Listing:
		b.closeP()
		b.insertElement()
		b.skipNewline, b.framesetOK = true, false
	case names.Form:
		return b.startForm()
	case names.Li:
		b.startItem(names.Li, names.Li)
	case names.Dd, names.Dt:
		b.startItem(names.Dd, names.Dt)
	case names.Button:
		if i := b.stack.inScope(names.Button); i != 0 {
			b.closeAbove(i - 1)
		}
		b.startOrdinary()
		b.framesetOK = false
	case names.Applet, names.Marquee, names.Object:
		b.startOrdinary()
		b.pushMarker()
		b.framesetOK = false
	case names.Table:
		if !b.quirks {
			b.closeP()
		}
		b.insertElement()
		b.framesetOK, b.mode = false, inTable
	case names.Image:
		b.report(ReplacedTag)
		b.tok.name = names.Img
		return b.startPhrasingVoid()
	case names.Area, names.Br, names.Embed, names.Img, names.Keygen, names.Wbr:
		return b.startPhrasingVoid()
	case names.Input:
		return b.startInput()
	case names.Param, names.Source, names.Track:
		return b.insertVoid()
	case names.Hr:
		if b.closeP(); b.stack.inScope(names.Select) != 0 {
			b.generateImpliedEndTags(names.None)
		}
		b.framesetOK = false
		return b.insertVoid()
	case names.Select:
		return b.startSelect()
	case names.Option, names.Optgroup:
		b.startOption()
	case names.Rb, names.Rtc:
		b.startRubyPart(names.None)
	case names.Rp, names.Rt:
		b.startRubyPart(names.Rtc)
	case names.Math:
		b.HasMath = true
		b.reconstruct()
		return b.insertForeign(names.InMathML)
	case names.SVG:
		b.reconstruct()
		return b.insertForeign(names.InSVG)
	default:
		b.startOrdinary()
	}
	return done
}

func (b *Builder) startOrdinary() ID {
	b.reconstruct()
	return b.insertElement()
}

func (b *Builder) startFormatting() result {
	switch b.tok.name {
	case names.A:
		b.closeActiveLink()
	case names.Nobr:
		if b.reconstruct(); b.stack.inScope(names.Nobr) != 0 {
			b.adoptionAgency(names.Nobr)
		}
	}
	b.pushFormatting(b.startOrdinary())
	return done
}

func (b *Builder) startPhrasingVoid() result {
	b.reconstruct()
	b.framesetOK = false
	return b.insertVoid()
}

func (b *Builder) startRawTextInBody() result {
	switch b.tok.name {
	case names.Plaintext:
		b.closeP()
		b.insertElement()
		b.rawText, b.plaintext = true, true
		return done
	case names.Textarea:
		b.skipNewline, b.framesetOK = true, false
	case names.Xmp:
		b.closeP()
		b.reconstruct()
		b.framesetOK = false
	case names.Iframe:
		b.framesetOK = false
	}
	return b.insertRawText()
}

// startDocumentTag handles <html>, <head>, <body> and <frameset> in the body.
func (b *Builder) startDocumentTag() result {
	name, s := b.tok.name, &b.stack
	hasBody := s.len() > 1 && s.entries[1].name == names.Body
	switch {
	case name == names.HTML && !s.hasTemplate():
		if b.Fragment {
			b.noteMode()
			b.report(DocumentTag)
		}
		return b.mergeAttrs(s.entries[0].id)
	case name == names.Body && hasBody && !s.hasTemplate():
		b.framesetOK = false
		return b.mergeAttrs(s.entries[1].id)
	case name == names.Frameset && hasBody && b.framesetOK:
		b.Detach(s.entries[1].id)
		b.closeAbove(0)
		b.insertElement()
		b.mode = inFrameset
		return done
	case name == names.Body && b.BodyTag.Name == names.None && !s.hasTemplate():
		b.BodyTag = b.tok.node()
	}
	return b.ignoreDocumentTag()
}

func (b *Builder) startForm() result {
	if b.form != 0 && !b.stack.hasTemplate() {
		return b.ignore()
	}
	b.closeP()
	if id := b.insertElement(); !b.stack.hasTemplate() {
		b.form = id
	}
	return done
}

// startItem opens a list item, and closes the one before it.
func (b *Builder) startItem(sibling, other names.Name) {
	b.framesetOK = false
	i := b.current().item
	if name := b.stack.entries[i].name; name == sibling || name == other {
		b.closeAt(i)
	}
	b.closeP()
	b.insertElement()
}

func (b *Builder) startInput() result {
	if b.contextIs(names.Select) {
		return b.ignore()
	}
	if i := b.stack.inScope(names.Select); i != 0 {
		b.closeAbove(i - 1)
	}
	b.reconstruct()
	b.framesetOK = b.framesetOK && b.tokenAttrIs(names.Type, "hidden")
	return b.insertVoid()
}

func (b *Builder) startSelect() result {
	if b.contextIs(names.Select) {
		return b.ignore()
	}
	if i := b.stack.inScope(names.Select); i != 0 {
		b.closeAt(i)
		return b.ignore()
	}
	b.startOrdinary()
	b.framesetOK = false
	return done
}

func (b *Builder) startOption() {
	switch inSelect := b.stack.inScope(names.Select) != 0; {
	case inSelect && b.tok.name == names.Option:
		b.generateImpliedEndTags(names.Optgroup)
	case inSelect:
		b.generateImpliedEndTags(names.None)
	case b.current().name == names.Option:
		b.pop()
	}
	b.startOrdinary()
}

func (b *Builder) startRubyPart(except names.Name) {
	if b.stack.inScope(names.Ruby) != 0 {
		b.generateImpliedEndTags(except)
	}
	b.insertElement()
}
