package policy

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// Transforms turn on the built-in transforms, which package transform describes.
// They run in the order of these fields, with the application's own after Linkify.
type Transforms struct {
	DropHidden bool
	LazyImages bool
	// Rename maps names of elements to new ones, which the policy judges.
	Rename  map[string]string
	Linkify bool
	// ExternalLinks may be nil.
	ExternalLinks *ExternalLinks
	// MediaProxy is a template such as "/proxy?url={url}", or empty.
	MediaProxy string
}

// ExternalLinks tells links to other sites from the site's own, which get no nofollow.
type ExternalLinks struct {
	// OwnHosts are names or "*.example.com".
	OwnHosts []string
	// Rel is added to other sites' links, and Target is set on them. Either may be empty.
	Rel, Target string
}

// OwnHosts returns those of ExternalLinks, if there are any.
func (t Transforms) OwnHosts() []string {
	if t.ExternalLinks == nil {
		return nil
	}
	return t.ExternalLinks.OwnHosts
}

func (t Transforms) clone() Transforms {
	t.Rename = maps.Clone(t.Rename)
	if links := t.ExternalLinks; links != nil {
		t.ExternalLinks = &ExternalLinks{slices.Clone(links.OwnHosts), links.Rel, links.Target}
	}
	return t
}

func (t *Transforms) read(v value) {
	v.fields(
		flagField("drop-hidden", &t.DropHidden), flagField("lazy-images", &t.LazyImages),
		field{"rename", func(v value) {
			v.pairs(func(from string, v value) { t.Rename = merged(t.Rename, map[string]string{from: v.text()}) })
		}},
		flagField("linkify", &t.Linkify),
		field{"external-links", func(v value) {
			links := cmp.Or(t.ExternalLinks, new(ExternalLinks))
			t.ExternalLinks = links
			v.fields(listField("own-hosts", &links.OwnHosts), textField("rel", &links.Rel), textField("target", &links.Target))
		}},
		textField("media-proxy", &t.MediaProxy),
	)
}

func (w *writer) transforms(t Transforms) {
	var inner writer
	inner.flag(1, "drop-hidden", t.DropHidden)
	inner.flag(1, "lazy-images", t.LazyImages)
	if len(t.Rename) > 0 {
		inner.line(1, "rename", "")
	}
	for _, from := range slices.Sorted(maps.Keys(t.Rename)) {
		inner.line(2, from, quote(t.Rename[from]))
	}
	inner.flag(1, "linkify", t.Linkify)
	if links := t.ExternalLinks; links != nil {
		inner.line(1, "external-links", "")
		inner.line(2, "own-hosts", flow(links.OwnHosts, 2))
		inner.line(2, "rel", quote(links.Rel))
		inner.line(2, "target", quote(links.Target))
	}
	if t.MediaProxy != "" {
		inner.line(1, "media-proxy", quote(t.MediaProxy))
	}
	if inner.Len() > 0 {
		w.line(0, "transform", "")
		w.Write(inner.Bytes())
	}
}

func (c *checker) transforms(p *Policy) {
	t := p.Transform
	for _, from := range slices.Sorted(maps.Keys(t.Rename)) {
		c.elementName(from, "transform", "rename", from)
		c.elementName(t.Rename[from], "transform", "rename", from)
		ns, text := names.Split(t.Rename[from])
		c.forbid(floor.Element(ns, names.Lookup(text), text), "transform", "rename", from)
	}
	if t.MediaProxy != "" {
		c.mediaProxy(t.MediaProxy, p.URLs.Media)
	}
	if t.ExternalLinks != nil {
		c.ownHosts(t.OwnHosts(), p.Iframes.NamedHosts())
	}
}

func (c *checker) mediaProxy(template string, media urlcheck.Rules) {
	before, _, ok := floor.SplitTemplate(template)
	if !ok {
		c.fail(`must be an http, https or relative URL with one {url} in its path or query, such as "/proxy?url={url}"`, "transform", "media-proxy")
	}
	u, _ := urlcheck.Parse(before)
	if rules, err := media.Compile(); err == nil && u.HasHost() && len(media.Schemes) > 0 && rules.Check(u) != nil {
		c.fail("would always be removed: allow it under urls.media", "transform", "media-proxy")
	}
}

// ownHosts refuses an iframe host that is one of them, since its script would run as the page.
func (c *checker) ownHosts(own, framed []string) {
	ownSet, err := urlcheck.Rules{Schemes: []string{"https"}, DenyHosts: own}.Compile()
	if bad, ok := errors.AsType[*urlcheck.RuleError](err); ok {
		c.fail("must be "+bad.Want, "transform", "external-links", "own-hosts", bad.Value)
	}
	framedSet, framedErr := urlcheck.Rules{Schemes: []string{"https"}, DenyHosts: framed}.Compile()
	if err != nil || framedErr != nil {
		return
	}
	holds := func(set *urlcheck.Checker, host string) bool {
		// A name that no list has stands for all the subdomains.
		u, _ := urlcheck.Parse("https://" + strings.Replace(host, "*", "any--subdomain", 1))
		return errors.Is(set.Check(u), urlcheck.DeniedHost)
	}
	const cause = "is one of own-hosts, so a frame of it could run script as your page"
	for _, host := range framed {
		if holds(ownSet, host) {
			c.fail(cause, "iframes", "hosts", host)
		}
	}
	for _, host := range own {
		if holds(framedSet, host) {
			c.fail("covers "+host+", which "+cause, "iframes", "hosts")
		}
	}
}

// ineffectiveTransforms takes a valid policy with keys in lower case.
func (p *Policy) ineffectiveTransforms() (rules []ineffectiveRule) {
	t := &p.Transform
	lacks := func(element, attribute string) bool {
		_, allowed := p.Elements[element]
		return !allowed || !p.mentions(element, attribute)
	}
	if t.Linkify && lacks("a", "href") {
		rules = append(rules, ineffectiveRule{
			path: []string{"transform", "linkify"}, remove: func() { t.Linkify = false },
			cause: "makes links that would be removed: allow href on a",
		})
	}
	if t.LazyImages && lacks("img", "src") {
		rules = append(rules, ineffectiveRule{
			path: []string{"transform", "lazy-images"}, remove: func() { t.LazyImages = false },
			cause: "shows images that would be removed: allow src on img",
		})
	}
	return rules
}
