package sanitize

import (
	"bytes"
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/edit"
	"github.com/htmlsieve/htmlsieve/internal/filter"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/sanitize/transform"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// setTransforms readies the policy's and the application's hooks on the tree, and returns those on URLs.
func (s *Sanitizer) setTransforms(builtIn policy.Transforms, c Config) (urls filter.URLHooks, err error) {
	all, err := inOrder(builtIn, append([]transform.Transform{{URL: c.URLHook}}, c.Transforms...))
	s.renamed = new([names.Known]bool)
	// Neither the application's hooks nor a chain of renames may run twice.
	s.relinks = builtIn.Linkify && c.URLHook == nil && len(c.Transforms) == 0
	for from := range builtIn.Rename {
		s.renamed[names.Lookup(ascii.Lower(from))] = true
	}
	for _, to := range builtIn.Rename {
		s.relinks = s.relinks && !s.renamed[names.Lookup(ascii.Lower(to))]
	}
	for _, t := range all {
		if t.Element != nil || t.Text != nil {
			s.transforms = append(s.transforms, treeHooks(t))
		}
		if t.URL != nil {
			urls.Rewrite = append(urls.Rewrite, func(u urlcheck.URL, element, attribute string, use urlcheck.Use, value any) (string, bool) {
				return t.URL(URLRef{URL: u, Element: element, Attribute: attribute, Use: use, Value: value})
			})
		}
		if t.OriginalURL != nil {
			urls.Restore = slices.Insert(urls.Restore, 0, t.OriginalURL)
		}
	}
	return urls, err
}

func inOrder(t policy.Transforms, own []transform.Transform) (all []transform.Transform, err error) {
	if t.DropHidden {
		all = append(all, transform.DropHidden())
	}
	if t.LazyImages {
		all = append(all, transform.LazyImages())
	}
	all = append(all, transform.Rename(t.Rename))
	if t.Linkify {
		all = append(all, transform.Linkify())
	}
	var links, proxy transform.Transform
	if l := t.ExternalLinks; l != nil {
		links, err = transform.ExternalLinks(l.OwnHosts, l.Rel, l.Target)
	}
	if t.MediaProxy != "" && err == nil {
		proxy, err = transform.MediaProxy(t.MediaProxy)
	}
	return append(append(all, own...), links, proxy), err
}

func treeHooks(t transform.Transform) *edit.Hooks {
	h := &edit.Hooks{Only: edit.NewNameSet(t.Elements), Outside: edit.NewNameSet(t.Outside)}
	if t.Element != nil {
		h.Element = func(e edit.Element) error { return t.Element(transform.Element(e)) }
	}
	if t.Text != nil {
		h.Text = func(text *edit.Text) error { return t.Text((*transform.Text)(text)) }
	}
	return h
}

// transform runs the hooks on the tree.
func (p *pass) transform() {
	if len(p.transforms) == 0 {
		return
	}
	if top := p.body(); top != 0 {
		editor := &edit.Editor{Doc: &p.doc.Document, Budget: &p.budget, Lint: p.lint, Base: p.filter.Base, Value: p.filter.Value, Keeps: p.filter.Keeps}
		p.hookErr = editor.Run(top, p.transforms)
	}
}

// body returns the node that holds the content, or 0 if a frameset took its place.
func (p *pass) body() tree.ID {
	if p.doc.Fragment {
		return tree.Root
	}
	id := p.doc.Nodes[tree.Root].First
	for _, name := range [...]names.Name{names.HTML, names.Body} {
		for id != 0 && p.doc.Nodes[id].Name != name {
			id = p.doc.Nodes[id].Next
		}
		if name == names.HTML {
			id = p.doc.Nodes[id].First
		}
	}
	return id
}

// noteJoined looks for an address that a removed tag had split, so that linkify did not see it.
func (p *pass) noteJoined(word []byte, second *tree.Node) {
	if p.relinks && !p.missedLink && (bytes.Contains(word, []byte("@")) || bytes.Contains(word, []byte("://")) || bytes.Contains(bytes.ToLower(word), []byte("www."))) {
		p.lint.Node(diag.AddressJoined, second)
		p.missedLink = true
	}
}

// noteMended reports a mending, which may have left text outside its link or code.
func (p *pass) noteMended(c *diag.Cause, n *tree.Node) {
	p.lint.Node(c, n)
	p.missedLink = p.relinks
}

// finish is [pass.end] for HTML. It links an address that cleaning has made whole or bare, as a later cleaning would.
func (p *pass) finish(output []byte) (string, error) {
	s, again := p.Sanitizer, p.missedLink
	out, err := p.end(output)
	if !again || err != nil {
		return out, err
	}
	p = s.begin(out, false, nil)
	return p.end(p.clean())
}
