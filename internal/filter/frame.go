package filter

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// frameRules say what an iframe is granted.
type frameRules struct {
	// sandbox is forced if the policy names hosts.
	sandbox    string
	namesHosts bool
	// trusted, if set, accepts the only hosts that are known not to be the page's own.
	trusted *urlcheck.Checker
}

// set takes the rules of p, and returns those for the URLs of iframes.
func (r *frameRules) set(p *policy.Policy) (urls urlcheck.Rules, err error) {
	frames := p.Iframes
	if len(frames.Hosts) == 0 {
		return urlcheck.Rules{}, nil
	}
	if frames.Sandbox == nil {
		frames.Sandbox = policy.DefaultSandbox()
	}
	r.sandbox, r.namesHosts = ascii.Lower(strings.Join(frames.Sandbox, " ")), true
	urls = urlcheck.Rules{Schemes: []string{"https"}, AllowHosts: frames.NamedHosts()}
	if len(urls.AllowHosts) == len(frames.Hosts) {
		return urls, nil
	}
	own := p.Transform.OwnHosts()
	if len(own) == 0 && len(urls.AllowHosts) == 0 {
		r.trusted, err = urlcheck.Rules{}.Compile()
	} else if len(own) == 0 {
		r.trusted, err = urls.Compile()
	}
	return urlcheck.Rules{Schemes: urls.Schemes, DenyHosts: own}, err
}

// allowFrames allows what embed codes are made of, under the policy's own rules for an iframe.
func allowFrames(p *policy.Policy) {
	var own policy.Element
	for key, e := range p.Elements {
		if strings.EqualFold(key, "iframe") {
			own = e
		}
	}
	p.Unwrap("iframe").Allow(policy.Element{Attributes: map[string]policy.Attribute{
		"src": {}, "title": {}, "width": {}, "height": {}, "allowfullscreen": {}, "loading": {},
	}}, "iframe").Allow(own, "iframe")
}

// finishFrame forces the sandbox of an iframe whose other attributes are
// settled. With no named host, it grants what was kept, as far as that is safe.
func (f *Filter) finishFrame(at *site) verdict.Fate {
	src, ok := verdict.Find(f.kept, "src")
	if !ok {
		return missingRequiredAttr
	}
	sandbox, _ := verdict.Find(f.kept, "sandbox")
	f.remove("sandbox")
	trusted := f.frames.namesHosts
	if trusted {
		u, _ := urlcheck.Parse(src)
		sandbox, trusted = f.frames.sandbox, f.frames.trusted == nil || f.frames.trusted.Check(u) == nil
	}
	if !trusted {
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
