package floor

import (
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// A Kind is what an attribute's value means to a browser.
type Kind uint8

// The kinds of value.
const (
	Plain Kind = iota
	// ID names the element in the page, and so makes a global variable.
	ID
	// IDRefs is a list of ids.
	IDRefs
	// Classes is a list of class names.
	Classes
	// Declarations is CSS, as in a style attribute.
	Declarations
	// Paint is one CSS value, which may hold a url(#id).
	Paint
	// LocalURL must be "#id".
	LocalURL
	// URL is one URL.
	URL
	// URLList is URLs with spaces between them.
	URLList
	// Srcset is URLs with descriptors.
	Srcset
)

// HoldsURL reports whether a value of this kind is made of URLs.
func (k Kind) HoldsURL() bool { return k >= LocalURL }

// KindOf returns the kind of an attribute's value, and the use of any URL in it.
// An attribute that holds a URL on some element is taken to hold one on all.
func KindOf(ns names.Namespace, element, attribute names.Name) (Kind, urlcheck.Use) {
	switch attribute {
	case names.Href, names.XlinkHref:
		switch {
		case ns != names.InSVG || element == names.A:
			return URL, urlcheck.Link
		case element == names.Image || element == names.Feimage:
			return URL, urlcheck.Media
		}
		return LocalURL, urlcheck.Link
	case names.Src:
		if element == names.Iframe || element == names.Frame || element == names.Embed {
			return URL, urlcheck.Embed
		}
		return URL, urlcheck.Media
	case names.Data, names.Codebase, names.Classid:
		return URL, urlcheck.Embed
	case names.Cite, names.Longdesc, names.Action, names.Formaction, names.Manifest, names.Profile:
		return URL, urlcheck.Link
	case names.Poster, names.Background, names.Lowsrc, names.Dynsrc, names.Icon, names.Altimg, names.Environmentmap:
		return URL, urlcheck.Media
	case names.Ping:
		return URLList, urlcheck.Link
	case names.Attributionsrc, names.Archive:
		return URLList, urlcheck.Media
	case names.Srcset, names.Imagesrcset:
		return Srcset, urlcheck.Media
	case names.Usemap:
		return LocalURL, urlcheck.Link
	case names.Style:
		return Declarations, urlcheck.Media
	case names.Class:
		return Classes, 0
	case names.ID:
		return ID, 0
	case names.NameAttr:
		switch element {
		case names.A, names.Embed, names.Form, names.Iframe, names.Img, names.Map, names.Object:
			return ID, 0
		}
	case names.For, names.Headers, names.List, names.Itemref, names.Anchor, names.Contextmenu, names.AriaActions,
		names.AriaActivedescendant, names.AriaControls, names.AriaDescribedby, names.AriaDetails,
		names.AriaErrormessage, names.AriaFlowto, names.AriaLabelledby, names.AriaOwns:
		return IDRefs, 0
	case names.Fill, names.Stroke, names.ClipPath, names.Mask, names.Filter, names.Cursor, names.Marker,
		names.MarkerStart, names.MarkerMid, names.MarkerEnd:
		if ns == names.InSVG {
			return Paint, urlcheck.Media
		}
	}
	return Plain, 0
}
