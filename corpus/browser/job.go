package browser

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/corpus/internal/judge"
)

// A job is what harness.js needs to load one group of outputs.
type job struct {
	ID      string   `json:"id"`
	Outputs []string `json:"outputs"`
	// Parse has the pages that are only parsed, not loaded.
	Parse   []string `json:"parse"`
	Suspect bool     `json:"suspect"`
	// Plugins asks for a frame with no sandbox, as a sandbox turns them off.
	Plugins bool `json:"plugins"`
	// HitTest asks whether outputs take clicks further than Slack pixels from their box.
	HitTest bool `json:"hitTest"`
	Slack   int  `json:"slack"`

	served, empty string
	seen          chan observation
}

// hook hands a page to the harness before any output is parsed, and leaves no trace.
const hook = "<script>parent.watch(window); document.currentScript.remove()</script>"

var pluginTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<(object|embed)`) })

func newJob(site *judge.Site, outputs []string, suspect bool) *job {
	hooked := func(page string) string {
		return judge.PageStart + hook + strings.TrimPrefix(page, judge.PageStart)
	}
	j := &job{
		Outputs: outputs,
		Parse:   site.Pages(outputs),
		Suspect: suspect,
		Plugins: suspect && slices.ContainsFunc(outputs, pluginTag().MatchString),
		// A body has no page around it.
		HitTest: !site.Document && !site.PaintContained && site.Context != "body",
		Slack:   judge.Slack,
		empty:   hooked(site.Page(make([]string, len(outputs)))),
		seen:    make(chan observation, 1),
	}
	if site.Document {
		// The hook alters a whole page, so its tree is taken from Parse instead.
		j.served = hooked(strings.Join(outputs, ""))
	} else {
		j.served, j.Parse = hooked(j.Parse[0]), j.Parse[1:]
	}
	return j
}

// An observation is the harness's answer to a job.
type observation struct {
	Error     string
	Ran       []string                         // how script was seen to run
	Covers    []struct{ Element, Part string } // what takes clicks on which part of the page
	Served    flatTree
	Parsed    []flatTree
	Fragments []flatTree
}

func (o observation) verdict(site *judge.Site, outputs []string) corpus.Verdict {
	var fs judge.Failures
	for _, how := range o.Ran {
		fs.Add(judge.Inert, "script ran %s", how)
	}
	for _, cover := range o.Covers {
		fs.Add(judge.Contained, "%.40q takes clicks on the page's %s", cover.Element, cover.Part)
	}
	switch {
	case len(o.Served) == 0 || len(o.Fragments) != len(outputs):
		fs.Add(judge.Inert, "it stopped or replaced the page that holds it")
	case site.Document:
		fs = append(fs, site.Check(outputs, judge.Trees{Pages: build(o.Parsed...)})...)
	default:
		pages := append(build(o.Served), build(o.Parsed...)...)
		fs = append(fs, site.Check(outputs, judge.Trees{Pages: pages, Fragments: build(o.Fragments...)})...)
	}
	return corpus.Verdict{Failures: fs, Ran: len(o.Ran) > 0}
}

// A flatTree lists a root and its descendants in document order.
type flatTree []struct {
	Depth     int      `json:"d"`
	Type      int      `json:"t"` // the DOM's nodeType
	Data      string   `json:"v"`
	Namespace string   `json:"n"`
	Attrs     []string `json:"a"` // name, value, name, value...
}

func build(trees ...flatTree) []*html.Node {
	roots := make([]*html.Node, len(trees))
	for i, tree := range trees {
		path := []*html.Node{{Type: html.DocumentNode}}
		for _, flat := range tree {
			n := &html.Node{Type: nodeType(flat.Type), Data: flat.Data, Namespace: flat.Namespace}
			for j := 1; j < len(flat.Attrs); j += 2 {
				n.Attr = append(n.Attr, html.Attribute{Key: flat.Attrs[j-1], Val: flat.Attrs[j]})
			}
			path = path[:min(max(flat.Depth, 0)+1, len(path))]
			path[len(path)-1].AppendChild(n)
			path = append(path, n)
		}
		roots[i] = path[min(1, len(path)-1)]
	}
	return roots
}

func nodeType(dom int) html.NodeType {
	switch dom {
	case 1:
		return html.ElementNode
	case 3, 4:
		return html.TextNode
	case 9:
		return html.DocumentNode
	case 10:
		return html.DoctypeNode
	}
	// Chromium's processing instructions are comments to other parsers.
	return html.CommentNode
}
