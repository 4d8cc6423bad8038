package transform

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// Rename renames elements, such as {"b": "strong"}. The policy judges the new names.
func Rename(to map[string]string) Transform {
	lower := make(map[string]string, len(to))
	for name, target := range to {
		lower[ascii.Lower(name)] = target
	}
	if len(lower) == 0 {
		return Transform{}
	}
	return Transform{Elements: slices.Collect(maps.Keys(lower)), Element: func(e Element) error {
		e.Rename(lower[e.Name()])
		return nil
	}}
}

// DropHidden removes what is hidden by the hidden attribute or by its inline
// style, which a policy that removes those would show.
func DropHidden() Transform {
	return Transform{Element: func(e Element) error {
		if isHidden(e.Attr) {
			e.Drop()
		}
		return nil
	}}
}

func isHidden(attr func(name string) (string, bool)) bool {
	// A search of the page shows what is hidden "until-found".
	if how, ok := attr("hidden"); ok && !strings.EqualFold(how, "until-found") {
		return true
	}
	style, ok := attr("style")
	return ok && css.Hides(style)
}

// ExternalLinks gives links to other sites the words of rel, and target unless
// that is empty. Links that are relative or lead to ownHosts, which are names or
// "*.example.com", lose nofollow, even where the policy adds it.
func ExternalLinks(ownHosts []string, rel, target string) (Transform, error) {
	others, err := urlcheck.Rules{Schemes: []string{urlcheck.AnyScheme}, Relative: true, Userinfo: true, DenyHosts: ownHosts}.Compile()
	if err != nil {
		return Transform{}, err
	}
	return Transform{Elements: []string{"a", "area", "svg:a"}, Element: func(e Element) error {
		u, ok := e.URL("href")
		if _, has := e.Attr("href"); !has {
			u, ok = e.URL("xlink:href")
		} else if _, both := e.Attr("xlink:href"); both {
			e.RemoveAttr("xlink:href") // Browsers ignore it, unless the policy removes the other.
		}
		switch {
		case !ok, u.IsAbsolute() && !u.HasHost(): // Such as mailto:, which leads to no site.
		case !u.HasHost() || errors.Is(others.Check(u), urlcheck.DeniedHost):
			e.RemoveWords("rel", "nofollow")
		default:
			if rel != "" {
				e.AddWords("rel", rel)
			}
			if target != "" {
				e.SetAttr("target", target)
			}
		}
		return nil
	}}, nil
}

// MediaProxy has each image, audio and video on a web server load through the
// template, such as "/proxy?url={url}". It gets the absolute URL, encoded as a component.
//
// A URL of the input that has the template's form stands for the one inside it.
// So cleaning twice changes nothing, and no author can slip a URL past the policy.
func MediaProxy(template string) (Transform, error) {
	before, after, ok := floor.SplitTemplate(template)
	if !ok {
		return Transform{}, fmt.Errorf("the proxy %q is not an http, https or relative URL with one {url} in its path or query", template)
	}
	return Transform{
		URL: func(ref URLRef) (string, bool) {
			u := ref.URL
			switch {
			case ref.Use != urlcheck.Media || !u.HasHost():
			case !u.IsAbsolute():
				return before + urlcheck.EncodeURIComponent("https:"+u.String()) + after, true
			case u.Scheme() == "https" || u.Scheme() == "http":
				return before + urlcheck.EncodeURIComponent(u.String()) + after, true
			}
			return u.String(), true
		},
		OriginalURL: func(raw string) string {
			inner, hasStart := strings.CutPrefix(raw, before)
			inner, hasEnd := strings.CutSuffix(inner, after)
			if hasStart && hasEnd && strings.HasPrefix(inner, "http") {
				return urlcheck.Unescape(inner)
			}
			return raw
		},
	}, nil
}
