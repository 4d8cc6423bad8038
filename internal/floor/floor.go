// Package floor is the safety floor: what no policy can allow. It also says
// what kind of value each attribute holds.
package floor

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// A Rule is one prohibition. Rules are bits, so a value can be a set of them.
type Rule uint32

// The rules.
const (
	Script Rule = 1 << iota
	Handler
	ScriptURL
	Srcdoc
	Base
	Meta
	Link
	Style
	Frame
	Plugin
	Animation
	ExternalUse
	RawText
	Template
	FormOwner
	Namespace
	Sandbox
	Overlay
	Misread

	// Last is the highest rule.
	Last = Misread
)

// String completes the sentence "It is never allowed, because it ...".
func (r Rule) String() string {
	switch r {
	case Script, Handler, ScriptURL, Srcdoc:
		return "runs script"
	case Base:
		return "redirects the page's relative URLs"
	case Meta, Link, Style:
		return "acts on the whole page"
	case Frame, Plugin, Sandbox:
		return "embeds another document"
	case Animation:
		return "can turn a link into a script URL"
	case ExternalUse:
		return "pulls in another document"
	case RawText:
		return "holds text that parsers read in different ways"
	case Template:
		return "can hide markup or attach a shadow root"
	case FormOwner:
		return "joins a form of the page"
	case Overlay:
		return "can cover the page"
	}
	return "is read differently by different parsers"
}

// Element returns the rule that forbids an element, or 0. An iframe is not
// forbidden by its name: see [FrameURL].
func Element(ns names.Namespace, name names.Name, text string) Rule {
	switch name {
	case names.Script, names.Handler, names.Listener:
		return Script
	case names.Style:
		return Style
	case names.Base:
		return Base
	case names.Meta:
		return Meta
	case names.Link:
		return Link
	case names.Frame, names.Frameset, names.Fencedframe, names.Portal:
		return Frame
	case names.Object, names.Embed, names.Applet, names.Param:
		return Plugin
	case names.Set, names.Animate, names.Animatecolor, names.Animatemotion, names.Animatetransform, names.Discard:
		return Animation
	case names.Template:
		return Template
	case names.Dialog:
		return Overlay
	case names.AnnotationXml:
		return Namespace
	case names.Basefont, names.Bgsound, names.Command, names.Isindex, names.Keygen, names.Menuitem, names.Selectedcontent:
		return Misread
	case names.A, names.Title:
		if ns == names.InSVG {
			return 0
		}
	case names.Iframe:
		if ns == names.InHTML {
			return 0
		}
	}
	switch {
	case name.In(names.RawText):
		return RawText
	case ns != names.InHTML && name.In(names.Special|names.Formatting|names.Breakout):
		return Namespace
	case (name == names.None || name >= names.Known) && !IsName(text):
		return Misread
	}
	return 0
}

// HidesContent reports whether a browser never shows what a forbidden element
// holds, so that the content goes with the element.
func HidesContent(name names.Name) bool {
	switch name {
	case names.Script, names.Handler, names.Style, names.Template, names.Title, names.Iframe, names.Noscript,
		names.Noembed, names.Noframes, names.Frameset, names.AnnotationXml:
		return true
	}
	return false
}

// Attribute returns the rule that forbids an attribute by its name, or 0.
func Attribute(ns names.Namespace, name names.Name, text string) Rule {
	switch name {
	case names.Srcdoc:
		return Srcdoc
	case names.Shadowroot, names.Shadowrootmode:
		return Template
	case names.Form:
		if ns != names.InMathML { // There it is an operator's form.
			return FormOwner
		}
	case names.XmlBase:
		return Base
	case names.Popover:
		return Overlay
	}
	switch {
	case name != names.None && name < names.Known:
		return 0
	case strings.HasPrefix(text, "on"):
		return Handler
	case !IsName(text):
		return Misread
	}
	return 0
}

// OpensPopover reports whether an attribute can open an element of the page in
// the top layer. It is never written, though a policy may name it.
func OpensPopover(name names.Name) bool {
	return name == names.Popovertarget || name == names.Commandfor || name == names.Interestfor || name == names.Invoketarget
}

// maxName bounds a name, which each question about its element repeats.
const maxName = 128

// IsName reports whether every parser reads s as one lower-case name.
func IsName(s string) bool {
	if len(s) > maxName {
		return false
	}
	for i := range len(s) {
		if c := s[i]; c-'a' >= 26 && (i == 0 || c-'0' >= 10 && c != '-' && c != '_' && c != ':' && c != '.') {
			return false
		}
	}
	return s != ""
}

// IsIDPrefix reports whether s can stand before an id, in HTML, a URL and CSS alike.
func IsIDPrefix(s string) bool {
	return s == "" || IsName(ascii.Lower(s)) && !strings.ContainsAny(s, ":.")
}

// RunsScript reports whether following a URL with this scheme runs script.
func RunsScript(scheme string) bool {
	return scheme == "javascript" || scheme == "vbscript" || scheme == "livescript"
}

// ForbidsScheme reports whether URLs with this scheme run script, or wrap
// another URL, which may be one of the page's origin.
func ForbidsScheme(scheme string) bool {
	switch scheme {
	case "blob", "filesystem", "view-source", "jar", "mhtml":
		return true
	}
	return RunsScript(scheme)
}

// ForbidsData reports whether a data: URL of this type could be a document
// with script. An SVG image runs none unless it is followed or framed.
func ForbidsData(mediaType string, use urlcheck.Use) bool {
	kind, _, _ := strings.Cut(mediaType, "/")
	switch {
	case use == urlcheck.Embed:
		return true
	case strings.HasSuffix(mediaType, "+xml"):
		return use != urlcheck.Media || mediaType != "image/svg+xml"
	}
	return kind != "image" && kind != "audio" && kind != "video" && mediaType != "text/vtt"
}

// ForbidsDataURL is ForbidsData for a data: URL, which may be malformed.
func ForbidsDataURL(u urlcheck.URL, use urlcheck.Use) bool {
	data, ok := u.Data()
	return !ok || ForbidsData(data.MediaType, use)
}

// FrameURL reports whether an iframe may show u.
func FrameURL(u urlcheck.URL) bool { return u.Scheme() == "https" && u.HasHost() }

// SandboxToken reports whether an iframe's sandbox may grant this. No token
// that lets it navigate the page is among them.
func SandboxToken(token string) bool {
	switch token {
	case "allow-downloads", "allow-forms", "allow-modals", "allow-orientation-lock", "allow-pointer-lock",
		"allow-popups", "allow-popups-to-escape-sandbox", "allow-presentation", "allow-same-origin", "allow-scripts",
		"allow-storage-access-by-user-activation":
		return true
	}
	return false
}
