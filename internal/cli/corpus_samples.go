package cli

import (
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// policySamples returns markup for each name that p lists, since no grammar
// knows its custom elements, classes and hosts.
func policySamples(p *policy.Policy) []string {
	var samples []string
	add := func(element, attribute string, values ...string) {
		root, name, foreign := strings.Cut(element, ":")
		if !foreign {
			root, name = parents[element], element
		}
		if name == "*" {
			name = anyElement[root]
		}
		for _, value := range values {
			tag := name
			if attribute != "" {
				tag += fmt.Sprintf(` %s="%s"`, strings.ReplaceAll(attribute, "*", "a"), html.EscapeString(strings.ReplaceAll(value, "*", "a")))
			}
			sample := "<" + tag + ">a</" + name + ">"
			if root != "" {
				sample = "<" + root + ">" + sample + "</" + root + ">"
			}
			samples = append(samples, sample)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Elements)) {
		element := p.Elements[name]
		add(name, "", "")
		add(name, "class", element.Classes...)
		for _, attribute := range slices.Sorted(maps.Keys(element.Attributes)) {
			add(name, attribute, append([]string{"1"}, element.Attributes[attribute].Values...)...)
		}
	}
	for _, name := range p.Drop {
		add(name, "", "")
	}
	for _, property := range p.Styles {
		add("div", "style", property+":inherit")
	}
	for _, host := range p.Iframes.Hosts {
		add("iframe", "src", "https://"+host+"/a")
	}
	link, media := p.URLs.Link, p.URLs.Media
	var urls []string
	for _, scheme := range slices.Concat(link.Schemes, media.Schemes) {
		urls = append(urls, scheme+"://a.test/b")
	}
	for _, host := range slices.Concat(link.AllowHosts, link.DenyHosts, media.AllowHosts, media.DenyHosts) {
		urls = append(urls, "https://"+host+"/a")
	}
	for _, mediaType := range slices.Concat(link.DataTypes, media.DataTypes) {
		urls = append(urls, "data:"+mediaType+";base64,AAAA")
	}
	add("a", "href", urls...)
	add("img", "src", urls...)
	return samples
}

var (
	// parents has the elements whose tags a parser ignores elsewhere.
	parents = map[string]string{
		"caption": "table", "col": "table", "colgroup": "table", "tbody": "table", "td": "table",
		"tfoot": "table", "th": "table", "thead": "table", "tr": "table",
	}
	anyElement = map[string]string{"": "p", "svg": "g", "math": "mi"}
)
