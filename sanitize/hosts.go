package sanitize

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/hosts"
	"github.com/htmlsieve/htmlsieve/internal/lint"
)

// A Host is a server that the input loads from or links to, whether or not the
// policy keeps that. URLs in the code of a script are not seen.
type Host struct {
	// Name is in lower case and punycode, and has no port.
	Name string `json:"name"`
	// Use is "script", "frame" (or plug-in), "redirect" (or base), "form", "style",
	// "media" or "link". A link that readers cannot see is also "hidden".
	Use string `json:"use"`
	// URLs is how many lead there for that use.
	URLs int `json:"urls"`
}

// hostFinder returns what the linter is to show its tags to, or nil.
func (p *pass) hostFinder(plan *lint.Plan) *hosts.Finder {
	if !p.listHosts || plan != nil {
		return nil
	}
	return &p.hosts
}

func (p *pass) hostList() (list []Host) {
	if p.listHosts {
		p.hosts.Finish(p.limits, func(ref hosts.Ref, urls int) {
			list = append(list, Host{strings.Clone(ref.Host), hosts.Names[ref.Use], urls})
		})
	}
	return list
}
