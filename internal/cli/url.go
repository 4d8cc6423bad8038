package cli

import (
	"fmt"

	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

type urlCmd struct {
	URL       string `arg:"" name:"url" help:"The URL, with any character references already decoded."`
	Base      string `placeholder:"URL" help:"Resolve against this URL."`
	Strict    bool   `help:"Refuse what is not already valid RFC 3986."`
	Normalize bool   `help:"Print the form in which URLs are compared."`
	Format    string `short:"f" enum:"text,json" default:"text" placeholder:"FORMAT" help:"text, or json for the components too. Default: text."`
}

func (*urlCmd) Help() string {
	return `Exits 1, with the reason and the offset, if the URL is refused. No policy is applied and nothing is fetched: a URL that is printed is well formed, not thereby safe.

Examples:

    htmlsieve url 'https://bücher.example/annual report.pdf'
    htmlsieve url --base https://example.com/docs/ --format json '../a?q=1'`
}

// urlParts is what --format json prints. Components stay encoded.
type urlParts struct {
	URL      string  `json:"url"`
	Scheme   string  `json:"scheme,omitempty"`
	Userinfo string  `json:"userinfo,omitempty"`
	Host     string  `json:"host,omitempty"`
	Port     *uint16 `json:"port,omitempty"`
	Path     string  `json:"path"`
	Query    string  `json:"query,omitempty"`
	Fragment string  `json:"fragment,omitempty"`
}

func (c *urlCmd) Run(env *Env) error {
	parse := urlcheck.Parse
	if c.Base != "" {
		base, err := urlcheck.Parse(c.Base)
		if err == nil && !base.IsAbsolute() {
			err = urlcheck.BadBase
		}
		if err != nil {
			return fmt.Errorf("--base: %w", err)
		}
		parse = base.Parse
	}
	u, err := parse(c.URL)
	if err == nil && c.Strict {
		err = urlcheck.Validate(c.URL)
	}
	if err != nil {
		env.fail(err)
		return errFound
	}
	if c.Normalize {
		u = u.Normalize()
	}
	if c.Format == "text" {
		return env.print(u.String() + "\n")
	}
	parts := urlParts{u.String(), u.Scheme(), u.Userinfo(), u.Host(), nil, u.Path(), u.Query(), u.Fragment()}
	if port, ok := u.Port(); ok {
		parts.Port = &port
	}
	out, err := report.AppendJSON(nil, parts)
	if err != nil {
		return err
	}
	return env.print(string(out) + "\n")
}
