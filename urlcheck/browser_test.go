package urlcheck_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

const readInBrowser = `([base, inputs]) => inputs.map(input => {
	const u = URL.parse(input, base);
	if (!u) return {failure: true};
	const {protocol, username, password, hostname, port, pathname, search, hash} = u;
	return {protocol, username, password, hostname, port, pathname, search, hash};
})`

// Chromium splits URLs of these schemes in its own way, so for them only its
// readings of the input and of the output are compared.
var chromiumSchemes = words("android drivefs chromeos-steam steam materialized-view " +
	"chrome-distiller chrome-extension chrome-native chrome-search isolated-app")

// onlyChromiumReads reports whether raw has a host that the standard refuses
// and Chromium does not: one with a space, an IPv6 address mixed with escapes or
// ignorable characters, or a full-width percent sign.
func onlyChromiumReads(raw string, r reading) bool {
	return strings.Contains(r.Hostname, "%20") || strings.Contains(refDecode(raw), "％") ||
		strings.HasPrefix(r.Hostname, "[") && strings.ContainsAny(raw, "%\u00ad\ufeff")
}

// agreeWithChromium checks that Chromium takes each accepted input, and what
// Parse writes for it, to the place that Resolve names.
func agreeWithChromium(t *testing.T, inputs []string) {
	tab := testenv.Browser(t)
	outputs := make([]string, len(inputs))
	for i, raw := range inputs {
		u, _ := urlcheck.Parse(raw)
		outputs[i] = u.String()
	}
	var before, after []reading
	tab.Eval(readInBrowser, []any{httpsBase, inputs}, &before)
	tab.Eval(readInBrowser, []any{httpsBase, outputs}, &after)

	base, accepted, stricter := mustParse(t, httpsBase), 0, 0
	for i, raw := range inputs {
		want := before[i]
		u, err := urlcheck.Parse(raw)
		if err != nil {
			if !want.Failure {
				stricter++
				if !refusedByDesign(raw, err) && !onlyChromiumReads(raw, want) {
					t.Errorf("Parse(%+q): %v; Chromium reads %+v", raw, err, want)
				}
			}
			continue
		}
		accepted++
		if !slices.Equal(after[i].place(), want.place()) {
			t.Errorf("Chromium reads %+q as %+v, but %q as %+v", raw, want, u, after[i])
		}
		if slices.Contains(chromiumSchemes, u.Scheme()) {
			continue
		}
		got, err := base.Resolve(u)
		if err != nil || !slices.Equal(read(got).place(), want.place()) {
			t.Errorf("%+q resolves to %q, %v; Chromium reads %+v", raw, got, err, want)
		}
	}
	t.Logf("%d inputs: %d accepted, %d refused that Chromium reads", len(inputs), accepted, stricter)
}

func TestChromiumOnWebPlatformURLs(t *testing.T) {
	var inputs []string
	for _, c := range standardCases(t, "urltestdata.json") {
		inputs = append(inputs, c.Input)
	}
	agreeWithChromium(t, inputs)
}

func TestChromiumOnMixes(t *testing.T) { agreeWithChromium(t, mixedURLs(40_000)) }

func TestChromiumOnEveryCharacterInAHost(t *testing.T) {
	var inputs []string
	for r := range rune(0x20000) {
		for _, shape := range []string{"//a_b", "//_", "app://a_b"} {
			raw := strings.Replace(shape, "_", string(r), 1)
			if _, err := urlcheck.Parse(raw); err == nil && (r < 0x3400 || r > 0xd7ff || r%64 == 0) {
				inputs = append(inputs, raw)
			}
		}
	}
	agreeWithChromium(t, inputs)
}

func TestChromiumOnRealLinks(t *testing.T) { agreeWithChromium(t, realLinks(t)) }

func TestChromiumEncodesAlike(t *testing.T) {
	inputs := []string{"é日🎉%41"}
	for c := range 128 {
		inputs = append(inputs, string(rune(c)))
	}
	var want [][2]string
	testenv.Browser(t).Eval(`inputs => inputs.map(s => [encodeURI(s), encodeURIComponent(s)])`, inputs, &want)
	for i, s := range inputs {
		got := [2]string{urlcheck.EncodeURI(s), urlcheck.EncodeURIComponent(s)}
		if got != want[i] || urlcheck.Unescape(got[1]) != s {
			t.Errorf("%q encodes to %q, want %q", s, got, want[i])
		}
	}
}
