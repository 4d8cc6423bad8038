package urlcheck_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

func TestSrcset(t *testing.T) {
	for value, want := range map[string][]urlcheck.Candidate{
		" ,, ": nil,
		"/w_4,q_8/a.jpg 400w, /w_8,q_8/a.jpg 800w": {{"/w_4,q_8/a.jpg", 0, "400w", true}, {"/w_8,q_8/a.jpg", 21, "800w", true}},
		",a,, b\n1.5x ,c":                          {{"a", 1, "", true}, {"b", 5, "1.5x", true}, {"c", 13, "", true}},
		"a 1x,b 2w\t3h":                            {{"a", 0, "1x", true}, {"b", 5, "2w\t3h", true}},
		"a (1, b 2x), c 0w":                        {{"a", 0, "(1, b 2x)", false}, {"c", 13, "0w", false}},
		"a b.jpg 2x, é\u00a0":                      {{"a", 0, "b.jpg 2x", false}, {"é\u00a0", 12, "", true}},
	} {
		if got := slices.Collect(urlcheck.Srcset(value)); !slices.Equal(got, want) {
			t.Errorf("Srcset(%q) = %+v, want %+v", value, got, want)
		}
		n := 0
		allocs := testing.AllocsPerRun(10, func() {
			for range urlcheck.Srcset(value) {
				n++
			}
		})
		if allocs != 0 {
			t.Errorf("Srcset(%q) allocates %v times", value, allocs)
		}
	}
}

func TestAppendCandidate(t *testing.T) {
	var out []byte
	for _, c := range []struct {
		raw, descriptors string
		ok               bool
	}{{"", "1x", false}, {",a", " 1x ", true}, {"b,", "", true}, {"c#,", "2x", true}, {"d", "1x, e", false}, {"f g", "9w", true}} {
		var ok bool
		if out, ok = urlcheck.AppendCandidate(out, mustParse(t, c.raw), c.descriptors); ok != c.ok {
			t.Errorf("%+v: got %v", c, ok)
		}
	}
	if want := "./,a 1x, b,#, c#%2C 2x, f%20g 9w"; string(out) != want {
		t.Errorf("got %q, want %q", out, want)
	}
}

// FuzzSrcset checks that candidates written back are read as the same ones.
func FuzzSrcset(f *testing.F) {
	for _, value := range mix(300, 9, words("a , , ␣ ␣ \f \x01 ( ) # 1x 2w é data:,")) {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		var out []byte
		var want, got []string
		fetched := func(u urlcheck.URL, descriptors string) string {
			resolved, _ := mustParse(t, httpsBase).Resolve(u)
			target, _, _ := strings.Cut(resolved.String(), "#")
			return target + " " + descriptors
		}
		for c := range urlcheck.Srcset(value) {
			if !strings.HasPrefix(value[c.Offset:], c.URL) {
				t.Errorf("%q: %+v is not at its offset", value, c)
			}
			u, _ := urlcheck.Parse(c.URL)
			var ok bool
			if out, ok = urlcheck.AppendCandidate(out, u, c.Descriptors); ok {
				want = append(want, fetched(u, c.Descriptors))
			}
		}
		for c := range urlcheck.Srcset(string(out)) {
			got = append(got, fetched(mustParse(t, c.URL), c.Descriptors))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q was written as %q: got %q, want %q", value, out, got, want)
		}
	})
}

// An image has a current source only if its srcset has a valid candidate.
func TestChromiumAcceptsTheSameDescriptors(t *testing.T) {
	const image = "data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAA="
	values := mix(1500, 4, words("␣ ␣ \n 1x 2.5x 400w 300h 0 1 . e - + x w h X ( )"))
	for i := range values {
		values[i] = image + " " + values[i]
	}
	var want []bool
	testenv.Browser(t).Eval(`values => Promise.all(values.map(async value => {
		const img = new Image();
		img.srcset = value;
		await img.decode().catch(() => {});
		return img.currentSrc != "";
	}))`, values, &want)
	for i, value := range values {
		if got := slices.Collect(urlcheck.Srcset(value)); len(got) != 1 || got[0].Valid != want[i] {
			t.Errorf("%q: got %+v; Chromium accepts it: %v", value[len(image):], got, want[i])
		}
	}
}
