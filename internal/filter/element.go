package filter

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/limits"
)

// missingRequiredAttr is the fate of an allowed element that lacks an attribute
// that it needs. Its attributes have been reported.
const missingRequiredAttr = verdict.Keep + 1

// judge holds an element to the floor and the policy.
func (f *Filter) judge(at *site, implied bool) verdict.Answer {
	n := at.Element
	text := f.doc.Name(n.Name)
	if rule := floor.Element(n.NS, n.Name, text); rule != 0 {
		drops := f.Drops(n)
		if at.lint.Forbidden(n, rule, !drops); drops {
			return verdict.Answer{Fate: verdict.Drop}
		}
		return verdict.Answer{Fate: verdict.Unwrap}
	}

	f.kept = f.kept[:0]
	var fate verdict.Fate
	if f.user != nil {
		fate = f.judgeByUserPolicy(at)
	} else if e := f.compiled.Element(n.NS, n.Name, text); e.Fate == verdict.Keep {
		fate = f.judgeAttrs(at, e)
	} else {
		fate = e.Fate
	}
	switch {
	case fate == verdict.Keep:
		if len(f.kept) > f.budget.Limits.Attributes && !at.dryRun {
			f.budget.Fail(limits.Attributes, int(n.Start))
		}
		return verdict.Answer{Fate: verdict.Keep, Attrs: f.kept}
	case implied && (fate != verdict.Drop || !n.Name.In(names.TablePart)):
		if fate != missingRequiredAttr {
			at.lint.AllRemoved(n)
		}
		return verdict.Answer{Fate: verdict.Keep}
	case fate == verdict.Drop || floor.HidesContent(n.Name):
		at.lint.Node(diag.ElementDropped, n)
		return verdict.Answer{Fate: verdict.Drop}
	case fate == missingRequiredAttr && (n.Name == names.A || n.Name == names.Img) && len(f.kept) < len(f.doc.AttrsOf(n)):
		at.lint.Blame(n)
	case fate == missingRequiredAttr:
		at.lint.Node(diag.MissingRequiredAttr, n)
	case n.NS != names.InHTML && !n.IsForeignPart():
		at.lint.Node(diag.ForeignUnwrapped, n)
	default:
		at.lint.Node(diag.ElementUnwrapped, n)
	}
	return verdict.Answer{Fate: verdict.Unwrap}
}

// judgeAttrs judges the attributes of an element that a policy of ours allows.
func (f *Filter) judgeAttrs(at *site, e *verdict.Element) verdict.Fate {
	n, forced := at.Element, e.Force()
	attrs := f.doc.AttrsOf(n)
	for i := range attrs {
		at.Attr = &attrs[i]
		name := f.doc.Name(at.Attr.Name)
		if _, isForced := verdict.Find(forced, name); !isForced && (n.Name != names.Iframe || at.Attr.Name != names.Sandbox) {
			f.judgeAttr(at, e, name)
		}
	}
	required := f.hasRequired(e, 0)
	for _, a := range forced {
		before := len(f.kept)
		f.force(at, e, a)
		required = required || at.Attr != nil && f.hasRequired(e, before)
	}
	switch {
	case !required:
		return missingRequiredAttr
	case n.HTMLName() == names.Iframe:
		return f.finishFrame(at, "")
	}
	return verdict.Keep
}

// hasRequired reports whether the kept attributes from index i on are enough for e.
func (f *Filter) hasRequired(e *verdict.Element, i int) bool {
	for _, name := range e.Require {
		if _, ok := verdict.Find(f.kept[i:], name); ok || name == "*" && len(f.kept) > i {
			return true
		}
	}
	return len(e.Require) == 0
}

func (f *Filter) has(name string) bool {
	_, ok := verdict.Find(f.kept, name)
	return ok
}

func (f *Filter) keep(name, value string) {
	f.kept = append(f.kept, verdict.Attr{Name: name, Value: value})
}

func (f *Filter) judgeAttr(at *site, e *verdict.Element, name string) {
	if rule := e.Attribute(at.Attr.Name, name); rule.Kind == 0 {
		at.lint.Removed(diag.AttributeNotAllowed, at.Place)
	} else if value, ok := f.allowedValue(at, &rule, f.doc.Value(at.Attr)); ok {
		f.keep(name, value)
	}
}

// force keeps a forced attribute, which goes last wherever the source had it.
// It points at.Attr to the source's, if there is one.
func (f *Filter) force(at *site, e *verdict.Element, forced verdict.Attr) {
	at.Attr = nil
	for i, attrs := 0, f.doc.AttrsOf(at.Element); i < len(attrs) && at.Attr == nil; i++ {
		if f.doc.Name(attrs[i].Name) == forced.Name {
			at.Attr = &attrs[i]
		}
	}
	isLink := at.Element.Name == names.A || at.Element.Name == names.Area
	if isLink && (forced.Name == "rel" || forced.Name == "target") && !f.has("href") && !f.has("xlink:href") {
		if at.Attr != nil {
			f.judgeAttr(at, e, forced.Name)
		}
		return
	}
	value := forced.Value
	if at.Attr != nil {
		if rule := e.Attribute(at.Attr.Name, forced.Name); rule.Kind != 0 && (at.Attr.Name == names.Rel || at.Attr.Name == names.Class) {
			// The rule judges the rest alone, or it could refuse our own output.
			own := ascii.Fields(forced.Value)
			others := slices.DeleteFunc(ascii.Fields(f.doc.Value(at.Attr)), func(token string) bool { return slices.Contains(own, token) })
			if rest, ok := f.allowedValue(at.silent(), &rule, strings.Join(others, " ")); ok && rest != "" {
				value = strings.TrimSuffix(rest+" "+value, " ")
			}
		}
		at.lint.Forced(at.Place, value)
	}
	f.keep(forced.Name, value)
}

// finishFrame forces the sandbox of an iframe. sandbox is what a user's policy kept of it.
func (f *Filter) finishFrame(at *site, sandbox string) verdict.Fate {
	if !f.has("src") {
		return missingRequiredAttr
	}
	if f.namesHosts {
		sandbox = f.sandbox
	} else {
		// The frame could be of the page's own origin, where script must not run.
		sandbox, _ = f.filterTokens(sandbox, func(token string, _ int) (string, bool) {
			return token, floor.SandboxToken(token) && token != "allow-same-origin"
		})
	}
	at.Attr = f.doc.Find(at.Element, names.Sandbox)
	if at.Attr != nil {
		at.lint.Forced(at.Place, sandbox)
	}
	f.keep("sandbox", sandbox)
	return verdict.Keep
}
