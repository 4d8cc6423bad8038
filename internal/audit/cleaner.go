package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/splice"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// A cleaner cleans a whole page as a page, and anything else as configured.
type cleaner struct {
	fragment, page *sanitize.Sanitizer
	// boxed finds only what a page would do to another page that it is put in.
	// It is nil if every record is known to be a page.
	boxed       *sanitize.Sanitizer
	maxFindings int
}

func newCleaner(config sanitize.Config) (c cleaner, err error) {
	c.maxFindings = config.MaxFindings
	if c.fragment, err = sanitize.New(config); err != nil || config.Document {
		c.page = c.fragment
		return c, err
	}
	page := config
	page.Document, page.Context = true, ""
	if c.page, err = sanitize.New(page); err != nil {
		return c, err
	}
	config.Mute, config.Hosts = slices.Clone(config.Mute), false
	for _, rule := range sanitize.Rules() {
		if rule.Severity < sanitize.Error && !slices.Contains([]string{"stray-tag", "unclosed", "loose-item", "cut-off", "host-attribute"}, rule.Name) {
			config.Mute = append(config.Mute, rule.Name)
		}
	}
	c.boxed, err = sanitize.New(config)
	return c, err
}

func (c cleaner) pick(text string) *sanitize.Sanitizer {
	if input.IsPage(text) {
		return c.page
	}
	return c.fragment
}

// lint lints a record. Its author decides whether it looks like a page, but not
// where it is shown, so a page also has the findings that it would have in a box.
func (c cleaner) lint(text string) (sanitize.Result, error) {
	s := c.pick(text)
	r, err := s.Lint(text)
	if err != nil || s == c.fragment {
		return r, err
	}
	boxed, _ := c.boxed.Lint(text) // a limit's error is among the findings
	worstAt := map[int]sanitize.Severity{}
	for i := range r.Findings {
		f := &r.Findings[i]
		worstAt[f.Start] = max(worstAt[f.Start], f.Severity)
	}
	added := slices.DeleteFunc(boxed.Findings, func(f sanitize.Finding) bool { return f.Severity <= worstAt[f.Start] })
	if len(added) == 0 {
		return r, nil
	}
	r.Findings, r.Omitted = append(r.Findings, added...), max(r.Omitted, boxed.Omitted)
	if excess := len(r.Findings) - c.maxFindings; c.maxFindings > 0 && excess > 0 {
		slices.SortStableFunc(r.Findings, func(a, b sanitize.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
		r.Findings, r.Omitted = r.Findings[:c.maxFindings], r.Omitted+excess
	}
	slices.SortStableFunc(r.Findings, func(a, b sanitize.Finding) int { return cmp.Compare(a.Start, b.Start) })
	return r, nil
}

// pickToRewrite never takes a stored fragment for a page, only because it starts with a tag such as body.
func (c cleaner) pickToRewrite(text string, isFile bool) *sanitize.Sanitizer {
	lower := ascii.Lower(text)
	if strings.Contains(lower, "<!doctype") || strings.HasSuffix(ascii.Trim(lower), "</html>") ||
		isFile && (strings.Contains(lower, "<head") || strings.Contains(lower, "<title")) {
		return c.pick(text)
	}
	return c.fragment
}

// cut returns the least edits that rid a text of its findings at a severity, but for those to keep.
func (c cleaner) cut(text string, severity sanitize.Severity, keep func(sanitize.Finding) bool) ([]splice.Edit, error) {
	// The fragment's sanitizer makes a text inert as a page too. Below errors, each has findings of its own.
	sanitizers := []*sanitize.Sanitizer{c.fragment}
	isPage := severity < sanitize.Error && input.IsPage(text)
	if isPage && c.page != c.fragment {
		sanitizers = append(sanitizers, c.page)
	}
	edited := splice.New(text)
	for _, s := range sanitizers {
		fixed, err := s.FixWith(edited.String(), sanitize.FixOptions{Severity: severity, Keep: func(f sanitize.Finding) bool {
			f.Start = edited.Origin(f.Start)
			return keep(f) || isPage && f.Rule == "document-tag"
		}})
		if err != nil {
			return nil, err
		}
		edits := make([]splice.Edit, len(fixed.Edits))
		for i, e := range fixed.Edits {
			edits[i] = splice.Edit(e)
		}
		edited.Apply(edits)
	}
	return edited.Edits(), nil
}
