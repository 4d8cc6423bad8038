package diag

// A Cause is one way to break a rule, with the words for it. In them, {e}
// stands for the element, {a} for the attribute and {x} for [Detail.X].
type Cause struct {
	rule    RuleID
	message string
	Action
}

// An Action is what cleaning does about a cause.
type Action struct {
	words string
	// Remedy is the edit of the source that would do the same.
	Remedy Remedy
}

// A Remedy is a kind of edit of the source.
type Remedy uint8

// The remedies. With none, there is nothing to cut.
const (
	// CutSpan cuts what the finding marks.
	CutSpan Remedy = iota + 1
	// CutAttr cuts the attribute, or the URL or class in it that the finding marks.
	CutAttr
	CutDeclaration
	// CutTags cuts an element's tags, and CutElement its content too.
	CutTags
	CutElement
	AddEndTag
	AddList
)

var (
	removedAttr  = Action{"removed {a}", CutAttr}
	removedTags  = Action{"removed the tags, kept the content", CutTags}
	removedWhole = Action{"removed the element and its content", CutElement}
	removedEmpty = Action{"removed the element", CutElement}
	removedDecl  = Action{"removed the declaration", CutDeclaration}
	removedTag   = Action{"removed the tag", CutSpan}
	removedIt    = Action{"removed it", CutSpan}
	removedRest  = Action{"removed the rest of the input", CutSpan}
	removedRule  = did("removed the rule")
	leftAsItIs   = did("left as it is")
)

func did(words string) Action { return Action{words: words} }

// The causes.
var (
	ScriptElement   = &Cause{ruleScriptElement, "<{e}> runs script", removedWhole}
	EventHandler    = &Cause{ruleEventHandler, "{a} runs script", removedAttr}
	LinkRunsScript  = &Cause{ruleURLScheme, "link runs script", removedAttr}
	URLRunsScript   = &Cause{ruleURLScheme, "URL in {a} can run script", removedAttr}
	StyleRunsScript = &Cause{ruleScriptCSS, "CSS runs script in some browsers", removedDecl}
	SheetRunsScript = &Cause{ruleScriptCSS, "style sheet runs script in some browsers", removedWhole}
	ActiveElement   = &Cause{ruleActiveContent, "<{e}> {x}", removedEmpty}
	ActiveWrapper   = &Cause{ruleActiveContent, "<{e}> {x}", Action{removedTags.words, CutElement}}
	Unread          = &Cause{ruleHiddenScript, "another parser reads this as markup that is too costly to check for script", Action{"removed it, or escaped it as text", 0}}
	UnreadNoscript  = &Cause{ruleHiddenScript, "<{e}> holds markup that is too costly to check for script", removedWhole}
	HiddenScript    = &Cause{ruleHiddenScript, "hidden tag can run script if this is parsed twice", Action{"removed it, or escaped it as text", CutSpan}}
	ActiveAttribute = &Cause{ruleActiveContent, "{a} holds a document that can run script", removedAttr}

	ForbiddenUnwrapped  = &Cause{ruleElementForbidden, "<{e}> is never allowed: it {x}", removedTags}
	ForbiddenDropped    = &Cause{ruleElementForbidden, "<{e}> is never allowed: it {x}", removedEmpty}
	DataBlock           = &Cause{ruleElementForbidden, "<{e}> is never allowed, even as data", removedWhole}
	FrameEmptied        = &Cause{ruleElementForbidden, "<{e}> cannot have content", did("removed the content")}
	ElementUnwrapped    = &Cause{ruleElementNotAllowed, "<{e}> is not allowed", removedTags}
	ForeignUnwrapped    = &Cause{ruleElementNotAllowed, "<{e}> is not allowed", Action{"removed it and its parts, kept any visible text", CutTags}}
	ElementDropped      = &Cause{ruleElementNotAllowed, "<{e}> is not allowed", removedWhole}
	MissingRequiredAttr = &Cause{ruleElementNotAllowed, "<{e}> lacks an attribute that it needs", removedTags}

	AttributeNotAllowed = &Cause{ruleAttributeNotAllowed, "{a} is not allowed on <{e}>", removedAttr}
	AttributeForbidden  = &Cause{ruleAttributeNotAllowed, "{a} is never allowed", removedAttr}
	ValueNotAllowed     = &Cause{ruleAttributeNotAllowed, "this value of {a} is not allowed on <{e}>", removedAttr}
	ClassesRemoved      = &Cause{ruleClassNotAllowed, "class \"{x}\" is not allowed on <{e}>", removedAttr}
	ClassRemoved        = &Cause{ruleClassNotAllowed, "class \"{x}\" is not allowed on <{e}>", Action{"kept only the allowed classes", CutAttr}}
	AttributeForced     = &Cause{ruleAttributeForced, "the policy sets {a} on <{e}>", did("wrote the policy's value")}
	IDPrefixed          = &Cause{ruleIDPrefixed, "{a} could clash with a name in the page", did("prefixed it with {x}")}
	ReferencePrefixed   = &Cause{ruleIDPrefixed, "{a} refers to an id that gets a prefix", did("prefixed it with {x}")}

	StyleNotAllowed   = &Cause{ruleCSSNotAllowed, "CSS {x} is not allowed", removedDecl}
	StyleValueRefused = &Cause{ruleCSSNotAllowed, "this value of CSS {x} is not allowed", removedDecl}
	StyleMalformed    = &Cause{ruleCSSNotAllowed, "CSS declaration is malformed", removedDecl}
	StyleTooCostly    = &Cause{ruleCSSNotAllowed, "CSS {x} is too costly for bluemonday to check", removedDecl}
	StyleURLRefused   = &Cause{ruleURLNotAllowed, "an image in CSS {x} is not allowed", Action{"removed the image", CutDeclaration}}
	StyleNeedsBox     = &Cause{ruleCSSOverlay, "CSS {x} could cover the page, and no box can stand here", removedDecl}
	StyleEscapes      = &Cause{ruleCSSOverlay, "CSS {x} could cover the page", removedDecl}
	AttrNeedsBox      = &Cause{ruleCSSOverlay, "{a} could cover the page, and no box can stand here", removedAttr}
	ElementNeedsBox   = &Cause{ruleCSSOverlay, "the styles of <{e}> could cover the page, and no box can stand here", removedTags}
	Boxed             = &Cause{ruleBoxed, "<{e}> could move, size or paint beyond the normal flow", did("put the content in a box")}
	BoxRemoved        = &Cause{ruleBoxed, "this is the box of an earlier cleaning", did("made it anew, if it is needed")}
	SheetScoped       = &Cause{ruleBoxed, "a style sheet would act on the whole page", did("rewrote it for this content alone")}
	ClassPrefixed     = &Cause{ruleIDPrefixed, "{a} could clash with a class of the page", did("prefixed it with {x}")}
	RuleMalformed     = &Cause{ruleCSSNotAllowed, "CSS rule is malformed, or has a selector that is not known", removedRule}
	RuleTooLarge      = &Cause{ruleCSSNotAllowed, "CSS rule is past the limit on {x}", removedRule}
	RuleGlobal        = &Cause{ruleCSSNotAllowed, "CSS {x} acts on the whole page", removedRule}
	SelectorLooksOut  = &Cause{ruleCSSNotAllowed, "CSS selector with {x} depends on the page around it", did("removed the selector")}
	StyleRewritten    = &Cause{ruleCSSRewritten, "CSS is not in the standard form", did("rewrote {a}")}

	URLDenied             = &Cause{ruleURLNotAllowed, "{x} is not allowed in {a}", removedAttr}
	URLOrAttributeRefused = &Cause{ruleURLNotAllowed, "the policy refuses {a} on <{e}>, or this URL", removedAttr}
	URLRefused            = &Cause{ruleURLNotAllowed, "URL is refused by the policy or its hook", removedAttr}
	ExternalReference     = &Cause{ruleURLNotAllowed, "{a} on <{e}> may only refer to an #id", removedAttr}
	RemoteBlocked         = &Cause{ruleRemoteBlocked, "{a} would be fetched from {x}", removedAttr}
	StyleRemoteBlocked    = &Cause{ruleRemoteBlocked, "an image in CSS would be fetched from {x}", Action{"removed the image", CutDeclaration}}
	URLMalformed          = &Cause{ruleURLMalformed, "URL is malformed: {x}", removedAttr}
	URLMissing            = &Cause{ruleURLMalformed, "{a} holds no URL", removedAttr}
	BadCandidate          = &Cause{ruleURLMalformed, "image has a malformed width or density", removedAttr}
	URLUserinfo           = &Cause{ruleURLUserinfo, "URL carries a user name or password", removedAttr}
	URLReencoded          = &Cause{ruleURLReencoded, "URL is not in its encoded form", did("rewrote it")}
	URLRewritten          = &Cause{ruleURLReencoded, "URL is rewritten by the policy or its hook", did("wrote the new URL")}
	URLEncodedTwice       = &Cause{ruleURLEncodedTwice, "URL looks encoded twice", leftAsItIs}
	URLMisleading         = &Cause{ruleURLMisleading, "link shows {x} but leads elsewhere", leftAsItIs}
	UserinfoKept          = &Cause{ruleURLMisleading, "URL has a user name, which can pose as its host", leftAsItIs}

	HostAttribute  = &Cause{ruleHostAttribute, "{a} would be added to the page's own <{e}>", removedAttr}
	LeftOpen       = &Cause{ruleUnclosed, "<{e}> is never closed", Action{"closed it at the end", AddEndTag}}
	StrayTag       = &Cause{ruleStrayTag, "{x} would close part of the page", removedTag}
	ListAdded      = &Cause{ruleLooseItem, "<{e}> has no list around it", Action{"put it in a list", AddList}}
	ItemUnwrapped  = &Cause{ruleLooseItem, "<{e}> has no list around it, and none can be added", removedTags}
	StrayTablePart = &Cause{ruleStrayTag, "{x} would close a cell or table of the page", Action{"removed the tag; for parts of a table, set the context", CutSpan}}
	EmptyParagraph = &Cause{ruleIgnoredTag, "</p> has no <p> to close", did("added an empty paragraph, as a browser does")}
	RootKept       = &Cause{ruleDocumentTag, "what <html> and <body> say would be lost in a fragment", did("put it on an element around the content")}
	SelfClosed     = &Cause{ruleMissingEndTag, "/> does not close <{e}>, which would swallow all that follows", did("closed it")}
	BidiOpen       = &Cause{ruleUnclosed, "a bidi control would reorder the text of the page", did("closed or removed it")}
	CharsetMoved   = &Cause{ruleDocumentTag, "the charset declaration is not our own, first in the head", did(`replaced it with <meta charset="utf-8">`)}
	CutOffTag      = &Cause{ruleCutOff, "the input ends inside this tag", removedRest}
	CutOffComment  = &Cause{ruleCutOff, "the input ends inside this comment", removedRest}
	ClosedByOther  = &Cause{ruleMissingEndTag, "<{e}> has no end tag", did("closed it where a browser does")}
	NotVoid        = &Cause{ruleMissingEndTag, "/> does not close <{e}>", did("left it open, as a browser does")}
	Misnested      = &Cause{ruleMisnested, "{x} overlaps another element", did("split the elements as a browser does")}
	IgnoredTag     = &Cause{ruleIgnoredTag, "{x} has no effect here", removedIt}
	ReplacedTag    = &Cause{ruleIgnoredTag, "{x} is not a valid tag", did("read it as a browser does: </br> as <br>, <image> as <img>")}
	Fostered       = &Cause{ruleFosterParented, "{x} is in a table but outside any cell", did("moved it before the table")}
	DuplicateAttr  = &Cause{ruleDuplicateAttribute, "{a} is given twice", Action{"kept the first", CutAttr}}
	DocumentTag    = &Cause{ruleDocumentTag, "{x} belongs around a whole page", removedTag}
	Metadata       = &Cause{ruleDocumentTag, "<{e}> is page metadata, which is not kept", removedEmpty}
	DoctypeWritten = &Cause{ruleDocumentTag, "the doctype is missing or is not the standard one", did("wrote <!DOCTYPE html>")}
	CharsetWritten = &Cause{ruleDocumentTag, "the head declares no charset", did(`wrote <meta charset="utf-8">`)}
	CommentRemoved = &Cause{ruleComment, "comments are not kept", removedIt}
	MarkupEscaped  = &Cause{ruleEscaped, "markup is not allowed", did("showed it as text")}

	HookSetAttr     = &Cause{ruleTransformed, "a transform sets {a} on <{e}>", did("wrote its value")}
	HookRemovedAttr = &Cause{ruleTransformed, "a transform removes {a} from <{e}>", did(removedAttr.words)}
	HookRenamedAttr = &Cause{ruleTransformed, "a transform renames {a} on <{e}>", did("read it as {x}")}
	HookRenamed     = &Cause{ruleTransformed, "a transform renames <{e}>", did("read it as <{x}>")}
	HookUnwrapped   = &Cause{ruleTransformed, "a transform unwraps <{e}>", did(removedTags.words)}
	HookDropped     = &Cause{ruleTransformed, "a transform removes <{e}>", removedWhole}
	HookInserted    = &Cause{ruleTransformed, "a transform adds content beside <{e}>", did("added it")}
	HookReplaced    = &Cause{ruleTransformed, "a transform replaces this text", did("wrote its content")}
	AddressJoined   = &Cause{ruleTransformed, "a removed tag may have split an address here", did("looked for links again")}
	ExcerptEnds     = &Cause{ruleTransformed, "the excerpt ends in this text", did("left out the rest")}

	MeaningKept = &Cause{ruleRestructured, "what <{e}> means would be lost with its attributes", did("said it in markup that is allowed")}
	FormulaOnce = &Cause{ruleRestructured, "<{e}> repeats a formula", removedWhole}
	HiddenShown = &Cause{ruleHiddenShown, "<{e}> is hidden, and the policy does not allow that", did("showed its content")}
	HiddenLink  = &Cause{ruleHiddenLink, "a link to {x} is hidden from readers", leftAsItIs}

	CannotNest       = &Cause{ruleCannotNest, "<{e}> cannot stand here", removedTags}
	NamespaceChanges = &Cause{ruleCannotNest, "<{e}> would be read here as another kind of element", removedTags}
	TooDeep          = &Cause{ruleCannotNest, "<{e}> is nested deeper than the output may be", removedTags}
	TextLost         = &Cause{ruleCannotNest, "text cannot stand here, and no cell can be added", removedIt}
	OuterClosed      = &Cause{ruleRestructured, "<{e}> cannot be inside the element around it", did("closed that element first")}
	CellAdded        = &Cause{ruleRestructured, "content of a table has no cell", did("put it in a cell")}
	TableClosed      = &Cause{ruleRestructured, "content of a table has no cell", did("closed the table first")}
	TableMended      = &Cause{ruleRestructured, "<{e}> has lost the table part around it", did("added one")}

	InvalidUTF8        = &Cause{ruleInvalidUTF8, "bytes are not UTF-8", did("wrote U+FFFD")}
	NULCharacter       = &Cause{ruleReferenceInvalid, "NUL character", did("dropped it or wrote U+FFFD, as a browser does")}
	ReferenceAmbiguous = &Cause{ruleReferenceAmbiguous, "{x} has no semicolon, but is read as a reference", did("decoded it")}
	ReferenceUnknown   = &Cause{ruleReferenceInvalid, "{x} is not a known reference", did("kept it as text")}
	ReferenceInvalid   = &Cause{ruleReferenceInvalid, "{x} is not a valid character", did("decoded it as a browser does")}
	ReferenceC1        = &Cause{ruleReferenceC1, "{x} is a windows-1252 code", did("wrote the character")}
	ReferenceTwice     = &Cause{ruleReferenceEscapedTwice, "{x} looks escaped twice", leftAsItIs}
)
