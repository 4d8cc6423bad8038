package diag

// A Cause is one way to break a rule, with the words for it. In them, {e}
// stands for the element, {a} for the attribute and {x} for [Detail.X].
type Cause struct {
	rule            RuleID
	message, action string
}

const (
	removedAttr  = "removed {a}"
	removedTags  = "removed the tags, kept the content"
	removedWhole = "removed the element and its content"
	removedDecl  = "removed the declaration"
	removedTag   = "removed the tag"
	leftAsItIs   = "left as it is"
)

// The causes.
var (
	ScriptElement   = &Cause{ruleScriptElement, "<{e}> runs script", removedWhole}
	EventHandler    = &Cause{ruleEventHandler, "{a} runs script", removedAttr}
	LinkRunsScript  = &Cause{ruleURLScheme, "link runs script", removedAttr}
	URLRunsScript   = &Cause{ruleURLScheme, "URL in {a} can run script", removedAttr}
	StyleRunsScript = &Cause{ruleScriptCSS, "CSS runs script in some browsers", removedDecl}
	SheetRunsScript = &Cause{ruleScriptCSS, "style sheet runs script in some browsers", removedWhole}
	ActiveElement   = &Cause{ruleActiveContent, "<{e}> {x}", "removed the element"}
	HiddenScript    = &Cause{ruleHiddenScript, "hidden tag can run script if this is parsed twice", "removed it, or escaped it as text"}
	ActiveAttribute = &Cause{ruleActiveContent, "{a} holds a document that can run script", removedAttr}

	ForbiddenUnwrapped  = &Cause{ruleElementForbidden, "<{e}> is never allowed: it {x}", removedTags}
	ForbiddenDropped    = &Cause{ruleElementForbidden, "<{e}> is never allowed: it {x}", "removed the element"}
	DataBlock           = &Cause{ruleElementForbidden, "<{e}> is never allowed, even as data", removedWhole}
	FrameEmptied        = &Cause{ruleElementForbidden, "<{e}> cannot have content", "removed the content"}
	ElementUnwrapped    = &Cause{ruleElementNotAllowed, "<{e}> is not allowed", removedTags}
	ForeignUnwrapped    = &Cause{ruleElementNotAllowed, "<{e}> is not allowed", "removed it and its parts, kept any visible text"}
	ElementDropped      = &Cause{ruleElementNotAllowed, "<{e}> is not allowed", removedWhole}
	MissingRequiredAttr = &Cause{ruleElementNotAllowed, "<{e}> lacks an attribute that it needs", removedTags}

	AttributeNotAllowed = &Cause{ruleAttributeNotAllowed, "{a} is not allowed on <{e}>", removedAttr}
	AttributeForbidden  = &Cause{ruleAttributeNotAllowed, "{a} is never allowed", removedAttr}
	ValueNotAllowed     = &Cause{ruleAttributeNotAllowed, "this value of {a} is not allowed on <{e}>", removedAttr}
	ClassesRemoved      = &Cause{ruleClassNotAllowed, "class \"{x}\" is not allowed on <{e}>", removedAttr}
	ClassRemoved        = &Cause{ruleClassNotAllowed, "class \"{x}\" is not allowed on <{e}>", "kept only the allowed classes"}
	AttributeForced     = &Cause{ruleAttributeForced, "the policy sets {a} on <{e}>", "wrote the policy's value"}
	IDPrefixed          = &Cause{ruleIDPrefixed, "{a} could clash with a name in the page", "prefixed it with {x}"}
	ReferencePrefixed   = &Cause{ruleIDPrefixed, "{a} refers to an id that gets a prefix", "prefixed it with {x}"}

	StyleNotAllowed   = &Cause{ruleCSSNotAllowed, "CSS {x} is not allowed", removedDecl}
	StyleValueRefused = &Cause{ruleCSSNotAllowed, "this value of CSS {x} is not allowed", removedDecl}
	StyleMalformed    = &Cause{ruleCSSNotAllowed, "CSS declaration is malformed", removedDecl}
	StyleTooCostly    = &Cause{ruleCSSNotAllowed, "CSS {x} is too costly for bluemonday to check", removedDecl}
	StyleEscapes      = &Cause{ruleCSSOverlay, "CSS {x} could cover the page", removedDecl}
	PaintEscapes      = &Cause{ruleCSSOverlay, "{a} could cover the page", removedAttr}
	StyleRewritten    = &Cause{ruleCSSRewritten, "CSS is not in the standard form", "rewrote {a}"}

	URLDenied             = &Cause{ruleURLNotAllowed, "{x} is not allowed in {a}", removedAttr}
	URLOrAttributeRefused = &Cause{ruleURLNotAllowed, "the policy refuses {a} on <{e}>, or this URL", removedAttr}
	URLRefused            = &Cause{ruleURLNotAllowed, "URL is refused by the policy or its hook", removedAttr}
	ExternalReference     = &Cause{ruleURLNotAllowed, "{a} on <{e}> may only refer to an #id", removedAttr}
	URLMalformed          = &Cause{ruleURLMalformed, "URL is malformed: {x}", removedAttr}
	URLMissing            = &Cause{ruleURLMalformed, "{a} holds no URL", removedAttr}
	BadCandidate          = &Cause{ruleURLMalformed, "image has a malformed width or density", removedAttr}
	URLUserinfo           = &Cause{ruleURLUserinfo, "URL carries a user name or password", removedAttr}
	URLReencoded          = &Cause{ruleURLReencoded, "URL is not in its encoded form", "rewrote it"}
	URLRewritten          = &Cause{ruleURLReencoded, "URL is rewritten by the policy or its hook", "wrote the new URL"}
	URLEncodedTwice       = &Cause{ruleURLEncodedTwice, "URL looks encoded twice", leftAsItIs}
	URLMisleading         = &Cause{ruleURLMisleading, "link shows {x} but leads elsewhere", leftAsItIs}
	UserinfoKept          = &Cause{ruleURLMisleading, "URL has a user name, which can pose as its host", leftAsItIs}

	LeftOpen       = &Cause{ruleUnclosed, "<{e}> is never closed", "closed it at the end"}
	StrayTag       = &Cause{ruleStrayTag, "{x} would close part of the page", removedTag}
	ListAdded      = &Cause{ruleLooseItem, "<{e}> has no list around it", "put it in a list"}
	ItemUnwrapped  = &Cause{ruleLooseItem, "<{e}> has no list around it, and none can be added", removedTags}
	StrayTablePart = &Cause{ruleStrayTag, "{x} would close a cell or table of the page", "removed the tag; for parts of a table, set the context"}
	EmptyParagraph = &Cause{ruleIgnoredTag, "</p> has no <p> to close", "added an empty paragraph, as a browser does"}
	BackgroundKept = &Cause{ruleDocumentTag, "the background of <body> would be lost in a fragment", "put its styles on a div around the content"}
	CharsetMoved   = &Cause{ruleDocumentTag, "the charset declaration is not our own, first in the head", `replaced it with <meta charset="utf-8">`}
	CutOffTag      = &Cause{ruleCutOff, "the input ends inside this tag", "removed the rest of the input"}
	CutOffComment  = &Cause{ruleCutOff, "the input ends inside this comment", "removed the rest of the input"}
	ClosedByOther  = &Cause{ruleMissingEndTag, "<{e}> has no end tag", "closed it where a browser does"}
	NotVoid        = &Cause{ruleMissingEndTag, "/> does not close <{e}>", "left it open, as a browser does"}
	Misnested      = &Cause{ruleMisnested, "{x} overlaps another element", "split the elements as a browser does"}
	IgnoredTag     = &Cause{ruleIgnoredTag, "{x} has no effect here", "removed it"}
	ReplacedTag    = &Cause{ruleIgnoredTag, "{x} is not a valid tag", "read it as a browser does: </br> as <br>, <image> as <img>"}
	Fostered       = &Cause{ruleFosterParented, "{x} is in a table but outside any cell", "moved it before the table"}
	DuplicateAttr  = &Cause{ruleDuplicateAttribute, "{a} is given twice", "kept the first"}
	DocumentTag    = &Cause{ruleDocumentTag, "{x} belongs around a whole page", removedTag}
	Metadata       = &Cause{ruleDocumentTag, "<{e}> is page metadata, which is not kept", "removed the element"}
	DoctypeWritten = &Cause{ruleDocumentTag, "the doctype is missing or is not the standard one", "wrote <!DOCTYPE html>"}
	CharsetWritten = &Cause{ruleDocumentTag, "the head declares no charset", `wrote <meta charset="utf-8">`}
	CommentRemoved = &Cause{ruleComment, "comments are not kept", "removed it"}
	MarkupEscaped  = &Cause{ruleEscaped, "markup is not allowed", "showed it as text"}

	CannotNest       = &Cause{ruleCannotNest, "<{e}> cannot stand here", removedTags}
	NamespaceChanges = &Cause{ruleCannotNest, "<{e}> would be read here as another kind of element", removedTags}
	TooDeep          = &Cause{ruleCannotNest, "<{e}> is nested deeper than the output may be", removedTags}
	TextLost         = &Cause{ruleCannotNest, "text cannot stand here, and no cell can be added", "removed it"}
	OuterClosed      = &Cause{ruleRestructured, "<{e}> cannot be inside the element around it", "closed that element first"}
	CellAdded        = &Cause{ruleRestructured, "content of a table has no cell", "put it in a cell"}
	TableClosed      = &Cause{ruleRestructured, "content of a table has no cell", "closed the table first"}
	TableMended      = &Cause{ruleRestructured, "<{e}> has lost the table part around it", "added one"}

	InvalidUTF8        = &Cause{ruleInvalidUTF8, "bytes are not UTF-8", "wrote U+FFFD"}
	NULCharacter       = &Cause{ruleReferenceInvalid, "NUL character", "dropped it or wrote U+FFFD, as a browser does"}
	ReferenceAmbiguous = &Cause{ruleReferenceAmbiguous, "{x} has no semicolon, but is read as a reference", "decoded it"}
	ReferenceUnknown   = &Cause{ruleReferenceInvalid, "{x} is not a known reference", "kept it as text"}
	ReferenceInvalid   = &Cause{ruleReferenceInvalid, "{x} is not a valid character", "decoded it as a browser does"}
	ReferenceC1        = &Cause{ruleReferenceC1, "{x} is a windows-1252 code", "wrote the character"}
	ReferenceTwice     = &Cause{ruleReferenceEscapedTwice, "{x} looks escaped twice", leftAsItIs}
)
