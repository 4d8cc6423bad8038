package tree

import "github.com/htmlsieve/htmlsieve/internal/names"

// endTagInBody holds the end tags of https://html.spec.whatwg.org/#parsing-main-inbody.
func (b *Builder) endTagInBody() result {
	name, s := b.tok.name, &b.stack
	switch {
	case name.In(names.Formatting):
		return b.adoptionAgency(name)
	case name.In(names.Container):
		return b.endWithin(s.scope(), s.index(name))
	case name.In(names.Heading):
		return b.endWithin(s.scope(), s.last(names.H1, names.H2, names.H3, names.H4, names.H5, names.H6))
	}

	switch name {
	case names.P:
		if !b.closeP() {
			b.report(ReplacedTag)
			b.insertImplied(names.P)
			b.pop()
		}
		return done
	case names.Li:
		return b.endWithin(s.listScope(), s.index(name))
	case names.Button, names.Listing, names.Pre, names.Select, names.Dd, names.Dt:
		return b.endWithin(s.scope(), s.index(name))
	case names.Applet, names.Marquee, names.Object:
		if s.inScope(name) == 0 {
			return b.ignore()
		}
		b.closeAt(s.index(name))
		b.clearToMarker()
		return done
	case names.Template:
		return b.endTemplate()
	case names.Body, names.HTML:
		if s.inScope(names.Body) == 0 {
			return b.ignoreDocumentTag()
		}
		b.mode = afterBody
		return name == names.Body
	case names.Form:
		return b.endForm()
	case names.Br:
		b.report(ReplacedTag)
		return b.startPhrasingVoid()
	}
	return b.anyOtherEndTag()
}

// endWithin closes the element at index i, if there is one inside the scope.
func (b *Builder) endWithin(scope, i int32) result {
	if within(scope, i) == 0 {
		return b.ignoreStray(scope)
	}
	b.closeAt(i)
	return done
}

func (b *Builder) endForm() result {
	if b.stack.hasTemplate() {
		return b.endWithin(b.stack.scope(), b.stack.index(names.Form))
	}
	form := b.form
	b.form = 0
	if form == 0 || form == Root {
		return b.ignoreStray(b.stack.scope())
	}
	if b.Nodes[form].open <= b.stack.scope() {
		return b.ignore()
	}
	b.generateImpliedEndTags(names.None)
	b.removeOpen(form)
	return done
}

func (b *Builder) anyOtherEndTag() result {
	name, special := b.tok.name, b.current().special
	if i := within(special, b.stack.index(name)); i != 0 {
		b.closeAt(i)
		return done
	}
	switch {
	case name == names.Head:
		return b.ignoreDocumentTag()
	case name == names.Table, name.In(names.TablePart) && name != names.Col:
		b.gap = true
		return b.ignoreStray(b.stack.tableScope())
	case name.In(names.Formatting):
		return b.ignoreStray(b.stack.scope())
	}
	// The box that holds the fragment stops this search in a host page too.
	return b.ignore()
}
