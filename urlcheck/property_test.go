package urlcheck_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/urlcheck"
)

const httpsBase = "https://base.example/dir/sub/page?old=1"

func mustParse(tb testing.TB, raw string) urlcheck.URL {
	tb.Helper()
	u, err := urlcheck.Parse(raw)
	if err != nil {
		tb.Fatalf("Parse(%.200q): %v", raw, err)
	}
	return u
}

// mix returns n seeded strings. Each joins up to most pieces of every list.
func mix(n, most int, lists ...[]string) []string {
	random := rand.New(rand.NewPCG(3986, uint64(most)))
	out := make([]string, n)
	for i := range out {
		for _, list := range lists {
			for range random.IntN(most + 1) {
				out[i] += list[random.IntN(len(list))]
			}
		}
	}
	return out
}

// words splits on spaces; a piece that holds one writes it as "␣".
func words(s string) []string {
	list := strings.Split(s, " ")
	for i := range list {
		list[i] = strings.ReplaceAll(list[i], "␣", " ")
	}
	return list
}

// mixedURLs returns URL-shaped inputs and soup, n in all.
func mixedURLs(n int) []string {
	starts := words(`https:// http:// HTTP:// https:\\ http: http:/ https: https:/// ws:// ftp: // /\ /// / ./ ../ ` +
		"file: file:/ file:// file:/// app:// app: app:/ mailto: data: ␣ht\ttp:// \x01// java\nscript: ? #")
	hosts := words("a example .example . .. A B-c _ xn-- xn--a-. xn--bcher-kva ü ß İ ς 例 。 ａ １ ／ \u00ad \u200d א ١ ☃ %61 %2e %C3%BC %25 %2F " +
		"0 1 7 08 010 0x 0X7f 255 256 65536 4294967295 .1 .0x1 .2.3 [::1] [0:0::A:0] [::ffff:1.2.3.4] [1:0:0:2:0:0:0:3] [ ] " +
		"@ u:p@ : :80 :443 :0080 :65535 :65536 ~ ! ' , ; = + * { ` localhost C: C|")
	rest := words(`/ / / // \ . .. /. /.. /../ %2e %2E%2e %2F %5c %41 %7e %00 % %4 %zz %25 ? ? # & = + : ; , @ [ ] { } | ^ " ' < > ` +
		"` ␣ \t \n \r \f \x00 \x1f \x7f a b Z 1 é 日 🎉 \u00a0 \ufeff \ufffd C| C:")
	shaped := mix(n/2, 3, hosts, rest, rest)
	for i := range shaped {
		shaped[i] = starts[i%len(starts)] + shaped[i]
	}
	tidy := mix(n/4, 2, hosts, hosts)
	for i, tail := range mix(len(tidy), 6, rest) {
		tidy[i] = starts[i%3] + tidy[i] + "/" + tail
	}
	return append(append(shaped, tidy...), mix(n/4, 2, rest, starts, rest, hosts, rest)...)
}

// checkParse holds Parse and Validate to the plain reference, and an accepted
// URL to every promise that needs no browser.
func checkParse(t *testing.T, raw string) {
	t.Helper()
	if got, want := urlcheck.Validate(raw), grammar.MatchString(raw); (got == nil) != want {
		t.Errorf("Validate(%q) = %v; the grammar matches: %v", raw, got, want)
	}
	u, err := urlcheck.Parse(raw)
	want, ok := refParse(raw)
	if err != nil {
		e, typed := errors.AsType[*urlcheck.Error](err)
		if !typed || e.Offset < 0 || e.Offset > len(raw) || ok && e.Reason != urlcheck.BadDataType {
			t.Errorf("Parse(%q): %v; the reference gives %q, %v", raw, err, want, ok)
		}
		return
	}
	s := u.String()
	if !ok || s != want {
		t.Errorf("Parse(%q) = %q; the reference gives %q, %v", raw, s, want, ok)
	}
	if !grammar.MatchString(s) {
		t.Errorf("Parse(%q) = %q, which is not RFC 3986", raw, s)
	}
	if again, err := urlcheck.Parse(s); again != u {
		t.Errorf("Parse(%q) = %#v, but then %#v, %v", raw, u, again, err)
	}
	if got := urlcheck.Scheme(raw); got != u.Scheme() {
		t.Errorf("Scheme(%q) = %q, want %q", raw, got, u.Scheme())
	}
	if i := u.FirstChange(raw); (i < 0) != (s == raw) || i >= 0 && !strings.HasPrefix(s, raw[:i]) {
		t.Errorf("FirstChange(%q) = %d in %q", raw, i, s)
	}
	checkNormalize(t, u)
}

func checkNormalize(t *testing.T, u urlcheck.URL) {
	t.Helper()
	normal := u.Normalize()
	if normal.Normalize() != normal || normal.Scheme() != u.Scheme() || normal.HasHost() != u.HasHost() {
		t.Errorf("%q normalizes to %q, then to %q", u, normal, normal.Normalize())
	}
	base := mustParse(t, httpsBase)
	want, err1 := base.Resolve(u)
	got, err2 := base.Resolve(normal)
	if err := errors.Join(err1, err2); err != nil || got.Normalize() != want.Normalize() {
		t.Errorf("%q leads to %q, but its normal form %q to %q (%v)", u, want, normal, got, err)
	}
}

func TestMixes(t *testing.T) {
	for _, raw := range mixedURLs(40_000) {
		checkParse(t, raw)
	}
}

func TestEveryByteInEveryPlace(t *testing.T) {
	for _, shape := range words(`_ a_:b http://_@h http://a_b/ http://%_ app://a_b http://h:1_ //[::_] //[v1._] /a_b app:a_b ?a_b #a_b`) {
		for c := range 256 {
			checkParse(t, strings.Replace(shape, "_", string([]byte{byte(c)}), 1))
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, raw := range mixedURLs(200) {
		f.Add(raw)
	}
	for _, c := range parseCases {
		f.Add(c.raw)
	}
	f.Fuzz(checkParse)
}
