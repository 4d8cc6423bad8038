package policy

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// YAML returns p as a file that [Parse] reads back, with every rule that has
// an effect spelled out. A policy from bluemonday is code, and cannot be written.
func (p *Policy) YAML() ([]byte, error) {
	if p.bluemonday != nil {
		return nil, &Error{Cause: "a policy from bluemonday cannot be written as a file"}
	}
	if err := p.Validate(); err != nil {
		return nil, err
	}
	p = p.Clone()
	p.lowerKeys()
	// Taking one rule out can leave another ineffective.
	for again := true; again; {
		again = false
		for _, rule := range p.ineffectiveRules() {
			if rule.remove != nil {
				rule.remove()
				again = true
			}
		}
	}
	var w writer
	w.line(0, "version", strconv.Itoa(FileVersion))
	w.line(0, "elements", emptyIf(len(p.Elements) == 0))
	for _, name := range slices.Sorted(maps.Keys(p.Elements)) {
		w.element(name, p.Elements[name])
	}
	w.list(0, "drop", p.Drop)
	w.line(0, "styles", flow(union(nil, p.Styles), 0))
	w.flag(0, "style-sheets", p.StyleSheets)
	w.line(0, "urls", "")
	if p.URLs.Base != "" {
		w.line(1, "base", quote(p.URLs.Base))
	}
	w.rules("link", p.URLs.Link)
	w.rules("media", p.URLs.Media)
	w.flag(1, "block-remote-images", p.URLs.BlockRemoteImages)
	if f := p.Iframes; len(f.Hosts) > 0 && !p.URLs.BlockRemoteImages {
		if f.Sandbox == nil {
			f.Sandbox = DefaultSandbox()
		}
		w.line(0, "iframes", "")
		w.list(1, "hosts", f.Hosts)
		w.line(1, "sandbox", flow(f.Sandbox, 1))
	}
	w.transforms(p.Transform)
	w.line(0, "id-prefix", quote(p.IDPrefix))
	w.line(0, "limits", "")
	// The output limit stays unset if it is, and so goes on following the input limit.
	l := p.Limits.WithDefaults()
	l.OutputBytes = p.Limits.OutputBytes
	for _, f := range limitFields(&l) {
		if *f.value != 0 {
			w.line(1, f.key, strconv.Itoa(*f.value))
		}
	}
	if w.Len() > MaxFileBytes {
		return nil, &Error{Cause: fmt.Sprintf("it would not load again: the file is larger than %d bytes", MaxFileBytes)}
	}
	return w.Bytes(), nil
}

// A writer lays out a file for reading: one attribute a line, lists wrapped.
type writer struct{ bytes.Buffer }

func (w *writer) line(depth int, key, value string) {
	fmt.Fprintln(w, strings.Repeat("  ", depth)+strings.TrimSpace(quote(key)+": "+value))
}

func (w *writer) list(depth int, key string, items []string) {
	if len(items) > 0 {
		w.line(depth, key, flow(items, depth))
	}
}

// flag writes a switch under a top-level key, if it is on.
func (w *writer) flag(depth int, key string, on bool) {
	if on {
		w.line(depth, key, "true")
	}
}

func emptyIf(empty bool) string {
	if empty {
		return "{}"
	}
	return ""
}

func (w *writer) element(name string, e Element) {
	w.line(1, name, emptyIf(e.isEmpty()))
	if len(e.Attributes) > 0 {
		w.line(2, "attributes", "")
	}
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		var rules []string
		a := e.Attributes[name]
		if len(a.Values) > 0 {
			rules = append(rules, "values: "+flow(a.Values, 3))
		}
		if a.Pattern != "" {
			rules = append(rules, "pattern: "+quote(a.Pattern))
		}
		w.line(3, name, "{"+strings.Join(rules, ", ")+"}")
	}
	w.list(2, "classes", union(nil, e.Classes))
	if len(e.Force) > 0 {
		w.line(2, "force", "")
	}
	for _, name := range slices.Sorted(maps.Keys(e.Force)) {
		w.line(3, name, quote(e.Force[name]))
	}
	w.list(2, "require", e.Require)
}

func (w *writer) rules(use string, r urlcheck.Rules) {
	w.line(1, use, "")
	w.line(2, "schemes", flow(r.Schemes, 2))
	w.list(2, "deny-schemes", r.DenySchemes)
	w.line(2, "relative", strconv.FormatBool(r.Relative))
	w.list(2, "allow-hosts", r.AllowHosts)
	w.list(2, "deny-hosts", r.DenyHosts)
	w.line(2, "userinfo", strconv.FormatBool(r.Userinfo))
	if containsFold(r.Schemes, "data") {
		w.line(2, "data-types", flow(r.DataTypes, 2))
	}
	if r.DataBytes != 0 {
		w.line(2, "data-bytes", strconv.Itoa(r.DataBytes))
	}
}

func flow(items []string, depth int) string {
	const width = 90
	var b strings.Builder
	lineStart := 0
	for i, item := range items {
		if i > 0 && b.Len()-lineStart+len(item) > width {
			b.WriteString(",\n" + strings.Repeat("  ", depth+1))
			lineStart = b.Len()
		} else if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(quote(item))
	}
	return "[" + b.String() + "]"
}

func quote(s string) string {
	plain := s != "" && (s[0]|0x20)-'a' < 26 && !strings.EqualFold(s, "null")
	for _, c := range []byte(s) {
		plain = plain && ((c|0x20)-'a' < 26 || c-'0' < 10 || c == '-' || c == '/')
	}
	if plain {
		return s
	}
	// Go's escapes are a subset of YAML's.
	if quoted := strconv.Quote(s); strings.ReplaceAll(quoted[1:len(quoted)-1], `\\`, `\`) != s || !strings.Contains(s, `\`) || strings.Contains(s, "'") {
		return quoted
	}
	return "'" + s + "'"
}
