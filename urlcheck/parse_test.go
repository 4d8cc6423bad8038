package urlcheck_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// validURLs come back from Parse as they are.
var validURLs = []string{
	"", "#", "?", "?#", "/", "a", "../a/./b", "./a:b", "//example.com", "https://example.com",
	"https://example.com:443/q3%20plan.pdf?sig=a%2fb%3D&x=%7e#top",
	"https://u:p:q@example.com:/", "http://192.0.2.1:8080/", "http://[2001:db8::1]/", "http://[::ffff:c000:201]/",
	"https://xn--bcher-kva.example./", "https://a_b.ab--c.example/", "app://OpenThing/1", "file:///C:/a.txt",
	"mailto:a@example.com?subject=Hi%20there", "tel:+15550100", "cid:part1.06@example.com", "javascript:go('a')",
	"data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAA=",
}

var parseCases = []struct {
	raw, want string
	changed   int
}{
	{"/files/annual report.pdf", "/files/annual%20report.pdf", 13},
	{"/%2Fa.example/é", "/%2Fa.example/%C3%A9", 14},
	{" \x01https://example.com/ \n", "https://example.com/", 0},
	{"/a\n", "/a", 2},
	{"jav\tascript:f()", "javascript:f()", 3},
	{"/100%", "/100%25", 4},
	{"/%2x%2f", "/%252x%2f", 1},
	{"/%\n41", "/%41", 2},
	{"///a.example", "//a.example", 2},
	{`/\a.example`, "//a.example", 1},
	{`https:\\a.example\b?c\d`, "https://a.example/b?c%5Cd", 6},
	{"https:///a.example", "https://a.example", 8},
	{"http:a.example", "http://a.example", 5},
	{`https://a.example\@b.example`, "https://a.example/@b.example", 17},
	{"https://a@b@c.example", "https://a%40b@c.example", 9},
	{"HTTP://%45xample.COM/A", "http://example.com/A", 0},
	{"http://0x7f.1/", "http://127.0.0.1/", 7},
	{"http://3221225985.", "http://192.0.2.1", 7},
	{"http://[2001:DB8:0:0::1]", "http://[2001:db8::1]", 13},
	{"https://Bücher。example", "https://xn--bcher-kva.example", 8},
	{"https://faß.example", "https://xn--fa-hia.example", 8},
	{"?a[]=1|2#b#c", "?a%5B%5D=1%7C2#b%23c", 2},
	{"10:30 notes.txt", "./10:30%20notes.txt", 0},
	{"data:,a\nb", "data:,a%0Ab", 7},
	{"//ẞ.example", "//xn--zca.example", 2},
	{`app:\\a`, "app:%5C%5Ca", 4},
	{`file:C:\My Files\a.png`, "file:///C:/My%20Files/a.png", 5},
	{"data:image/png;name=a b.png;base64,AAAA", "data:image/png;name=a%20b.png;base64,AAAA", 21},
}

func TestParseRepairs(t *testing.T) {
	for _, c := range parseCases {
		u := mustParse(t, c.raw)
		if u.String() != c.want || u.FirstChange(c.raw) != c.changed {
			t.Errorf("Parse(%q) = %q, changed at %d; want %q, %d", c.raw, u, u.FirstChange(c.raw), c.want, c.changed)
		}
		checkParse(t, c.raw)
	}
}

func TestValidURLsAreKeptWithoutAllocating(t *testing.T) {
	for _, raw := range validURLs {
		var got string
		allocs := testing.AllocsPerRun(10, func() {
			u, _ := urlcheck.Parse(raw)
			got = u.String()
		})
		if got != raw || allocs != 0 || mustParse(t, raw).FirstChange(raw) != -1 {
			t.Errorf("Parse(%q) = %q with %v allocations", raw, got, allocs)
		}
		checkParse(t, raw)
	}
}

type refusal struct {
	raw    string
	reason urlcheck.Reason
	offset int
}

func (r refusal) check(t *testing.T, err error) {
	t.Helper()
	e, _ := errors.AsType[*urlcheck.Error](err)
	if !errors.Is(err, r.reason) || e.Offset != r.offset {
		t.Errorf("%.60q: got %v, want %v at offset %d", r.raw, err, r.reason, r.offset)
	}
}

func TestParseRefuses(t *testing.T) {
	for _, r := range []refusal{
		{"https://", urlcheck.MissingHost, 8},
		{"//u@:80", urlcheck.MissingHost, 4},
		{"app://:1", urlcheck.MissingHost, 6},
		{"http://a b/", urlcheck.BadHost, 8},
		{" ht\ntp://a\t%2Fb/", urlcheck.BadHost, 11},
		{"http://a／b/", urlcheck.BadHost, 7},
		{"http://\u00ad/", urlcheck.BadHost, 7},
		{"http://%ff/", urlcheck.BadHost, 7},
		{"https://{{host}}/", urlcheck.BadHost, 8},
		{`app://a\b`, urlcheck.BadHost, 7},
		{"http://1.2.3.4.5/", urlcheck.BadIPv4, 7},
		{"http://a.09/", urlcheck.BadIPv4, 7},
		{"http://4294967296/", urlcheck.BadIPv4, 7},
		{"http://[fe80::1%25en0]/", urlcheck.BadIPv6, 7},
		{"http://[1.2.3.4]/", urlcheck.BadIPv6, 7},
		{"http://a:65536/", urlcheck.BadPort, 9},
		{"http://a:8o/", urlcheck.BadPort, 9},
		{"/caf\xe9", urlcheck.BadUTF8, 4},
		{"https:a.example", urlcheck.Ambiguous, 6},
		{"https:/a.example", urlcheck.Ambiguous, 6},
		{"file:////server/share", urlcheck.Ambiguous, 5},
		{"file://C:/a", urlcheck.Ambiguous, 7},
		{"file:///C|/a", urlcheck.Ambiguous, 8},
		{`app:/a/..\b`, urlcheck.Ambiguous, 7},
		{"file://a?b", urlcheck.BadHost, 8},
		{"//é*", urlcheck.BadHost, 2},
		{"data:text/\nhtml,a", urlcheck.BadDataType, 10},
		{"data:image/png; base64,AAAA", urlcheck.BadDataType, 15},
		{"//" + strings.Repeat("a", urlcheck.MaxHostLength+1), urlcheck.TooLong, 2},
		{"//" + strings.Repeat("é", urlcheck.MaxHostLength+1), urlcheck.TooLong, 2},
	} {
		u, err := urlcheck.Parse(r.raw)
		r.check(t, err)
		if u != (urlcheck.URL{}) {
			t.Errorf("Parse(%q) also returned %q", r.raw, u)
		}
	}
}

func TestValidateRefuses(t *testing.T) {
	for _, r := range []refusal{
		{" /a", urlcheck.BadCharacter, 0},
		{"/é", urlcheck.BadCharacter, 1},
		{"1:b", urlcheck.BadCharacter, 1},
		{"/a#b#c", urlcheck.BadCharacter, 4},
		{"//a@b@c", urlcheck.BadCharacter, 5},
		{"/100%", urlcheck.BadEscape, 4},
		{"//%g@a", urlcheck.BadEscape, 2},
		{"http://[::g]/", urlcheck.BadIPv6, 7},
		{"http://a:b/", urlcheck.BadPort, 9},
	} {
		r.check(t, urlcheck.Validate(r.raw))
	}
}

func TestReasonsHaveDistinctNames(t *testing.T) {
	seen := map[string]bool{"": true}
	for r := range urlcheck.DeniedDataSize + 2 {
		if seen[r.Code()] || r.Error() == "" {
			t.Errorf("reason %d is %q, %q", r, r.Code(), r.Error())
		}
		seen[r.Code()] = true
	}
}

func TestSchemeOfRefusedURLs(t *testing.T) {
	for raw, want := range map[string]string{
		"\x01 Java\nScript://[/%0Ago()": "javascript",
		"https:a.example":               "https",
		"java script:go()":              "",
		"java\x00script:go()":           "",
		"1a:b":                          "",
		":":                             "",
		"https":                         "",
	} {
		if got := urlcheck.Scheme(raw); got != want {
			t.Errorf("Scheme(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestAccessors(t *testing.T) {
	for raw, want := range map[string]string{
		"":     `||||0 false|[]|[]||`,
		"?#":   `||||0 false|[]|[]||query fragment`,
		"//@h": `||:|h|0 false|[]|[]||host userinfo`,
		"HTTP://a%3Ab:%2540@H:080/x%2Fy/%2541/?a+b=%2B&&c&d=1=2#%2541": `http|a%3Ab:%2540|a:b:%40|h|80 true|["x/y" "%41" ""]|["a b=+" "c=" "d=1=2"]|%41|host userinfo query fragment`,
		"mailto:a/b%20c?s=1": `mailto||||0 false|["a/b c"]|["s=1"]||opaque query`,
		"//[::1]:/":          `|||[::1]|0 false|[""]|[]||host`,
	} {
		u := mustParse(t, raw)
		var credentials string
		if user, password := u.Credentials(); u.HasUserinfo() {
			credentials = user + ":" + password
		}
		var params, has []string
		for name, value := range u.Params() {
			params = append(params, name+"="+value)
		}
		for i, present := range []bool{u.IsOpaque(), u.HasHost(), u.HasUserinfo(), u.HasQuery(), u.HasFragment()} {
			if present {
				has = append(has, words("opaque host userinfo query fragment")[i])
			}
		}
		port, ok := u.Port()
		got := fmt.Sprintf("%s|%s|%s|%s|%d %v|%q|%q|%s|%s", u.Scheme(), u.Userinfo(), credentials, u.Host(), port, ok,
			slices.Collect(u.Segments()), params, u.DecodedFragment(), strings.Join(has, " "))
		if got != want {
			t.Errorf("%q:\n got %s\nwant %s", raw, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	var u urlcheck.URL
	if err := json.Unmarshal([]byte(`"/a b"`), &u); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(`"http://"`), &u); !errors.Is(err, urlcheck.MissingHost) {
		t.Errorf("got %v, want a missing host", err)
	}
	if out, err := json.Marshal(u); string(out) != `"/a%20b"` {
		t.Errorf("got %s, %v", out, err)
	}
}
