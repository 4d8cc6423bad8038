package names

// A Group is a set of the groups of HTML elements that the standard treats alike.
type Group uint32

// The groups, from https://html.spec.whatwg.org/#tree-construction unless noted.
const (
	// Special elements stop the search for an end tag's element.
	Special Group = 1 << iota
	// Formatting elements are reopened when they are closed out of order.
	Formatting
	// Scoping elements hide the elements outside them.
	Scoping
	// InsertsMarker elements keep formatting from being reopened inside them.
	InsertsMarker
	// ImpliedEnd elements are closed by "generate implied end tags".
	ImpliedEnd
	// TablePart elements stand only inside a table.
	TablePart
	// TableSection is tbody, thead and tfoot.
	TableSection
	// Cell is td and th.
	Cell
	// Foster elements hold only table parts; other content moves before the table.
	Foster
	// Heading is h1 to h6.
	Heading
	// Container elements close a paragraph, and their end tag closes all inside them.
	Container
	// ClosesP start tags close an open paragraph.
	ClosesP
	// HeadContent start tags follow the rules of the head anywhere.
	HeadContent
	// Void elements have no end tag.
	Void
	// RawText elements hold no elements: raw text, escapable raw text and plaintext.
	RawText
	// Breakout start tags close SVG and MathML.
	Breakout
	// ItemList elements hold list items.
	ItemList
	// Block elements start on a new line (https://html.spec.whatwg.org/#rendering).
	Block
	// Box elements stand in a line but apart from its words.
	Box
	// Foreign holds the known names that only SVG and MathML elements have.
	Foreign
)

var groups = func() (groups [Known]Group) {
	add := func(g Group, names ...Name) {
		for _, n := range names {
			groups[n] |= g
		}
	}
	add(Formatting, A, B, Big, Code, Em, Font, I, Nobr, S, Small, Strike, Strong, Tt, U)
	add(Heading|Special|ClosesP|Block|Breakout, H1, H2, H3, H4, H5, H6)
	add(Container|Special|ClosesP|Block, Address, Article, Aside, Blockquote, Center, Details, Dir, Div, Dl, Fieldset,
		Figcaption, Figure, Footer, Header, Hgroup, Main, Menu, Nav, Ol, Search, Section, Summary, Ul)
	add(Container|ClosesP|Block, Dialog)
	add(Special|ClosesP|Block, P, Pre, Listing, Form, Li, Dd, Dt, Plaintext, Table, Hr, Xmp)
	add(TablePart|Special|Block, Caption, Col, Colgroup, Tbody, Td, Tfoot, Th, Thead, Tr)
	add(TableSection|Foster, Tbody, Tfoot, Thead)
	add(Foster, Table, Tr)
	add(Cell, Td, Th)
	add(InsertsMarker|Scoping|Special, Applet, Caption, Marquee, Object, Td, Th, Template)
	add(Scoping|Special, HTML, Table, Select)
	add(ImpliedEnd, Dd, Dt, Li, Optgroup, Option, P, Rb, Rp, Rt, Rtc)
	add(HeadContent, Base, Basefont, Bgsound, Link, Meta, Noframes, Script, Style, Template, Title)
	add(Void|Special, Area, Base, Basefont, Bgsound, Br, Col, Embed, Frame, Hr, Img, Input, Keygen, Link, Meta, Param,
		Source, Track, Wbr)
	add(RawText|Special, Iframe, Noembed, Noframes, Noscript, Plaintext, Script, Style, Textarea, Title, Xmp)
	add(Special, Body, Button, Frameset, Head)
	add(Breakout, B, Big, Blockquote, Body, Br, Center, Code, Dd, Div, Dl, Dt, Em, Embed, Head, Hr, I, Img, Li, Listing,
		Menu, Meta, Nobr, Ol, P, Pre, Ruby, S, Small, Span, Strong, Strike, Sub, Sup, Table, Tt, U, Ul, Var)
	add(ItemList, Ul, Ol, Menu, Dir)
	add(Block, Br, Legend, Optgroup, Option)
	add(Box, Button, Iframe, Input, Marquee, Select, Textarea)
	add(Foreign, SVG, Circle, Clippath, Defs, Desc, Ellipse, Feimage, Filter, Foreignobject, G, Line, Lineargradient,
		Marker, Mask, Metadata, Path, Pattern, Polygon, Polyline, Radialgradient, Rect, Stop, Switch, Symbol, Text,
		Textpath, Tspan, Use, Math, Annotation, AnnotationXml, Maction, Malignmark, Mfrac, Mglyph, Mi, Mn, Mo, Mover,
		Mpadded, Mphantom, Mroot, Mrow, Ms, Mspace, Msqrt, Mstyle, Msub, Msubsup, Msup, Mtable, Mtd, Mtext, Mtr, Munder,
		Munderover, Semantics)
	return groups
}()

// In reports whether the HTML element n is in any group of g.
func (n Name) In(g Group) bool { return n < Known && groups[n]&g != 0 }

// IsMathText reports whether the MathML element n is a text integration point.
func (n Name) IsMathText() bool { return n == Mi || n == Mo || n == Mn || n == Ms || n == Mtext }

// HoldsHTML reports whether the SVG element n is an HTML integration point.
func (n Name) HoldsHTML() bool { return n == Foreignobject || n == Desc || n == Title }
