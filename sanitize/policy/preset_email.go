package policy

import "sync"

// Email is [UGC] with what mail is laid out with: legacy attributes, font,
// inline styles, style sheets and cid: images. See also [Policy.BlockRemoteImages].
func Email() *Policy { return emailPreset().Clone() }

var emailPreset = sync.OnceValue(buildEmail)

func buildEmail() *Policy {
	p := UGC()
	p.allowStyles()
	p.Styles = append(p.Styles, CustomProperties)
	p.URLs.Media.Schemes = append(p.URLs.Media.Schemes, "cid")
	p.URLs.Media.Relative = false // A mail has no address of its own, so one would call the webmail.
	p.StyleSheets = true
	p.allow(Element{Classes: words(quoteMarkers)}, "div", "blockquote", "span", "pre")
	p.allow(Element{}, words("center font big nobr address header footer main nav")...)
	p.attributes("*", Attribute{}, "hidden role aria-hidden aria-label aria-roledescription")
	p.attributes("font", Attribute{}, "color face size")
	p.attributes("a", oneOf("_blank"), "target")
	p.attributes("body", Attribute{}, "text link alink vlink marginwidth marginheight leftmargin topmargin rightmargin bottommargin")
	p.attributes("body table thead tbody tfoot tr td th", Attribute{}, "bgcolor background")
	p.attributes("table", Attribute{}, "border bordercolor cellpadding cellspacing frame rules")
	p.attributes("img", Attribute{}, "border")
	p.attributes("blockquote", oneOf("cite"), "type")
	p.attributes("img table", length(), "hspace vspace")
	p.attributes("tr", length(), "height")
	p.attributes("hr", Attribute{}, "width size color noshade")
	p.attributes("br", oneOf("left right all both none"), "clear")
	p.attributes("table caption div p h1 h2 h3 h4 h5 h6 hr col colgroup thead tbody tfoot tr td th",
		oneOf("left right center middle justify char"), "align")
	return p
}

// quoteMarkers are the classes by which a mail program folds a quoted reply or a signature.
const quoteMarkers = `gmail_quote gmail_quote_container gmail_attr gmail_extra gmail_signature yahoo_quoted protonmail_quote
	protonmail_signature_block moz-cite-prefix moz-forward-container moz-signature zmail_extra`
