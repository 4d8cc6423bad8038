package audit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// compileHosts returns a checker that accepts only the hosts, or nil if there are none.
func compileHosts(hosts []string) (*urlcheck.Checker, error) {
	if len(hosts) == 0 {
		return nil, nil
	}
	checker, err := urlcheck.Rules{Schemes: []string{"https"}, AllowHosts: hosts}.Compile()
	if bad, ok := errors.AsType[*urlcheck.RuleError](err); ok {
		return nil, fmt.Errorf("--trust: %q is not %s", bad.Value, bad.Want)
	}
	return checker, err
}

// trusts reports a finding that says only that a script or frame loads from a
// trusted host. A handler or srcdoc on such an element still counts.
func (in *inspector) trusts(f sanitize.Finding) bool {
	if in.trustedHosts == nil || f.Host == "" || !slices.Contains([]string{"script", "iframe", "frame"}, f.Element) || f.Attribute != "" && f.Attribute != "src" {
		return false
	}
	host := f.Host
	if strings.Contains(host, ":") && host[0] != '[' {
		host = "[" + host + "]"
	}
	u, err := urlcheck.Parse("https://" + host + "/")
	return err == nil && in.trustedHosts.Check(u) == nil
}
