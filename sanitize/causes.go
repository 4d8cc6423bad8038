package sanitize

// A cause is one way to break a rule, with the words for it. In them, {e}
// stands for the element in hand, {a} for the attribute and {x} for what the
// finding adds.
type cause struct {
	rule            ruleID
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

var (
	scriptElement   = cause{ruleScriptElement, "<{e}> runs script", removedWhole}
	eventHandler    = cause{ruleEventHandler, "{a} runs script", removedAttr}
	linkRunsScript  = cause{ruleURLScheme, "link runs script", removedAttr}
	urlRunsScript   = cause{ruleURLScheme, "URL in {a} can run script", removedAttr}
	styleRunsScript = cause{ruleScriptCSS, "CSS runs script in some browsers", removedDecl}
	sheetRunsScript = cause{ruleScriptCSS, "style sheet runs script in some browsers", removedWhole}
	activeElement   = cause{ruleActiveContent, "<{e}> {x}", "removed the element"}
	hiddenScript    = cause{ruleHiddenScript, "hidden tag can run script if this is parsed twice", "removed it, or escaped it as text"}
	activeAttribute = cause{ruleActiveContent, "{a} holds a document that can run script", removedAttr}

	forbiddenUnwrapped = cause{ruleElementForbidden, "<{e}> is never allowed: it {x}", removedTags}
	forbiddenDropped   = cause{ruleElementForbidden, "<{e}> is never allowed: it {x}", "removed the element"}
	dataBlock          = cause{ruleElementForbidden, "<{e}> is never allowed, even as data", removedWhole}
	frameEmptied       = cause{ruleElementForbidden, "<{e}> cannot have content", "removed the content"}
	elementUnwrapped   = cause{ruleElementNotAllowed, "<{e}> is not allowed", removedTags}
	foreignUnwrapped   = cause{ruleElementNotAllowed, "<{e}> is not allowed", "removed it and its parts, kept any visible text"}
	elementDropped     = cause{ruleElementNotAllowed, "<{e}> is not allowed", removedWhole}
	elementEmptied     = cause{ruleElementNotAllowed, "<{e}> lacks an attribute that it needs", removedTags}

	attributeNotAllowed = cause{ruleAttributeNotAllowed, "{a} is not allowed on <{e}>", removedAttr}
	attributeForbidden  = cause{ruleAttributeNotAllowed, "{a} is never allowed", removedAttr}
	valueNotAllowed     = cause{ruleAttributeNotAllowed, "this value of {a} is not allowed on <{e}>", removedAttr}
	classesRemoved      = cause{ruleClassNotAllowed, "class \"{x}\" is not allowed on <{e}>", removedAttr}
	classRemoved        = cause{ruleClassNotAllowed, "class \"{x}\" is not allowed on <{e}>", "kept only the allowed classes"}
	attributeForced     = cause{ruleAttributeForced, "the policy sets {a} on <{e}>", "wrote the policy's value"}
	idPrefixed          = cause{ruleIDPrefixed, "{a} could clash with a name in the page", "prefixed it with {x}"}
	referencePrefixed   = cause{ruleIDPrefixed, "{a} refers to an id that gets a prefix", "prefixed it with {x}"}

	styleNotAllowed   = cause{ruleCSSNotAllowed, "CSS {x} is not allowed", removedDecl}
	styleValueRefused = cause{ruleCSSNotAllowed, "this value of CSS {x} is not allowed", removedDecl}
	styleMalformed    = cause{ruleCSSNotAllowed, "CSS declaration is malformed", removedDecl}
	styleTooCostly    = cause{ruleCSSNotAllowed, "CSS {x} is too costly for bluemonday to check", removedDecl}
	styleEscapes      = cause{ruleCSSOverlay, "CSS {x} could cover the page", removedDecl}
	paintEscapes      = cause{ruleCSSOverlay, "{a} could cover the page", removedAttr}
	styleRewritten    = cause{ruleCSSRewritten, "CSS is not in the standard form", "rewrote {a}"}

	urlDenied             = cause{ruleURLNotAllowed, "{x} is not allowed in {a}", removedAttr}
	urlOrAttributeRefused = cause{ruleURLNotAllowed, "the policy refuses {a} on <{e}>, or this URL", removedAttr}
	urlRefused            = cause{ruleURLNotAllowed, "URL is refused by the policy or its hook", removedAttr}
	externalReference     = cause{ruleURLNotAllowed, "{a} on <{e}> may only refer to an #id", removedAttr}
	urlMalformed          = cause{ruleURLMalformed, "URL is malformed: {x}", removedAttr}
	urlMissing            = cause{ruleURLMalformed, "{a} holds no URL", removedAttr}
	badCandidate          = cause{ruleURLMalformed, "image has a malformed width or density", removedAttr}
	urlUserinfo           = cause{ruleURLUserinfo, "URL carries a user name or password", removedAttr}
	urlReencoded          = cause{ruleURLReencoded, "URL is not in its encoded form", "rewrote it"}
	urlRewritten          = cause{ruleURLReencoded, "URL is rewritten by the policy or its hook", "wrote the new URL"}
	urlEncodedTwice       = cause{ruleURLEncodedTwice, "URL looks encoded twice", leftAsItIs}
	urlMisleading         = cause{ruleURLMisleading, "link shows {x} but leads elsewhere", leftAsItIs}
	userinfoKept          = cause{ruleURLMisleading, "URL has a user name, which can pose as its host", leftAsItIs}

	leftOpen       = cause{ruleUnclosed, "<{e}> is never closed", "closed it at the end"}
	strayTag       = cause{ruleStrayTag, "{x} would close part of the page", removedTag}
	listAdded      = cause{ruleLooseItem, "<{e}> has no list around it", "put it in a list"}
	itemUnwrapped  = cause{ruleLooseItem, "<{e}> has no list around it, and none can be added", removedTags}
	strayTablePart = cause{ruleStrayTag, "{x} would close a cell or table of the page", "removed the tag; for parts of a table, set the context"}
	emptyParagraph = cause{ruleIgnoredTag, "</p> has no <p> to close", "added an empty paragraph, as a browser does"}
	backgroundKept = cause{ruleDocumentTag, "the background of <body> would be lost in a fragment", "put its styles on a div around the content"}
	charsetMoved   = cause{ruleDocumentTag, "the charset declaration is not our own, first in the head", "replaced it with " + charset}
	cutOffTag      = cause{ruleCutOff, "the input ends inside this tag", "removed the rest of the input"}
	cutOffComment  = cause{ruleCutOff, "the input ends inside this comment", "removed the rest of the input"}
	closedByOther  = cause{ruleMissingEndTag, "<{e}> has no end tag", "closed it where a browser does"}
	notVoid        = cause{ruleMissingEndTag, "/> does not close <{e}>", "left it open, as a browser does"}
	misnested      = cause{ruleMisnested, "{x} overlaps another element", "split the elements as a browser does"}
	ignoredTag     = cause{ruleIgnoredTag, "{x} has no effect here", "removed it"}
	replacedTag    = cause{ruleIgnoredTag, "{x} is not a valid tag", "read it as a browser does: </br> as <br>, <image> as <img>"}
	fostered       = cause{ruleFosterParented, "{x} is in a table but outside any cell", "moved it before the table"}
	duplicateAttr  = cause{ruleDuplicateAttribute, "{a} is given twice", "kept the first"}
	documentTag    = cause{ruleDocumentTag, "{x} belongs around a whole page", removedTag}
	metadata       = cause{ruleDocumentTag, "<{e}> is page metadata, which is not kept", "removed the element"}
	doctypeWritten = cause{ruleDocumentTag, "the doctype is missing or is not the standard one", "wrote " + doctype}
	charsetWritten = cause{ruleDocumentTag, "the head declares no charset", "wrote " + charset}
	commentRemoved = cause{ruleComment, "comments are not kept", "removed it"}
	markupEscaped  = cause{ruleEscaped, "markup is not allowed", "showed it as text"}

	cannotNest       = cause{ruleCannotNest, "<{e}> cannot stand here", removedTags}
	namespaceChanges = cause{ruleCannotNest, "<{e}> would be read here as another kind of element", removedTags}
	tooDeep          = cause{ruleCannotNest, "<{e}> is nested deeper than the output may be", removedTags}
	textLost         = cause{ruleCannotNest, "text cannot stand here, and no cell can be added", "removed it"}
	outerClosed      = cause{ruleRestructured, "<{e}> cannot be inside the element around it", "closed that element first"}
	cellAdded        = cause{ruleRestructured, "content of a table has no cell", "put it in a cell"}
	tableClosed      = cause{ruleRestructured, "content of a table has no cell", "closed the table first"}
	tableMended      = cause{ruleRestructured, "<{e}> has lost the table part around it", "added one"}

	invalidUTF8        = cause{ruleInvalidUTF8, "bytes are not UTF-8", "wrote U+FFFD"}
	nulCharacter       = cause{ruleReferenceInvalid, "NUL character", "dropped it or wrote U+FFFD, as a browser does"}
	referenceAmbiguous = cause{ruleReferenceAmbiguous, "{x} has no semicolon, but is read as a reference", "decoded it"}
	referenceUnknown   = cause{ruleReferenceInvalid, "{x} is not a known reference", "kept it as text"}
	referenceInvalid   = cause{ruleReferenceInvalid, "{x} is not a valid character", "decoded it as a browser does"}
	referenceC1        = cause{ruleReferenceC1, "{x} is a windows-1252 code", "wrote the character"}
	referenceTwice     = cause{ruleReferenceEscapedTwice, "{x} looks escaped twice", leftAsItIs}
)
