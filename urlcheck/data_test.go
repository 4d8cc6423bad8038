package urlcheck_test

import (
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

func TestData(t *testing.T) {
	for raw, want := range map[string]urlcheck.Data{
		"data:,":                               {MediaType: "text/plain"},
		"data:;charset=utf-8;base64,QQ==#a":    {MediaType: "text/plain", Charset: "utf-8", Base64: true, Body: "QQ=="},
		"DATA:Image/SVG+xml;a;CHARSET=x,a,b?c": {MediaType: "image/svg+xml", Charset: "x", Body: "a,b?c"},
		"data:image/png;base64;a=b,c":          {MediaType: "image/png", Body: "c"},
		"data:png;charset=x,c":                 {MediaType: "text/plain", Body: "c"},
		"data:image/png":                       {},
		"app:image/png,a":                      {},
	} {
		if got, ok := mustParse(t, raw).Data(); got != want || ok != (want != urlcheck.Data{}) {
			t.Errorf("%q: got %+v, %v; want %+v", raw, got, ok, want)
		}
	}
}

func TestCompactData(t *testing.T) {
	for raw, want := range map[string]string{
		"data:image/gif;base64,R0lGODlhAQABAAAA\n  ACwAAAAAAQABAAA=": "data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAA=",
		" DATA:;base64,A%0d%0AA%20A\f%2B#a b":                        "DATA:;base64,AAA%2B#a b",
		"data: image/png;\n base64 , AAAA":                           "data:image/png;base64,AAAA",
		`data:image/svg+xml; charset="utf-8",<svg a b>`:              "data:image/svg+xml;charset=utf-8,<svg a b>",
	} {
		if got := urlcheck.CompactData(raw); got != want {
			t.Errorf("CompactData(%q) = %q, want %q", raw, got, want)
		}
	}
	for _, raw := range words(`/a␣b data:a␣b data:,a␣b data:text/␣html,a data:;base64,%4␣1 data:;base64,AAAA data:a/b;c="\";charset=x",`) {
		var got string
		if allocs := testing.AllocsPerRun(10, func() { got = urlcheck.CompactData(raw) }); got != raw || allocs > 0 && !strings.ContainsAny(raw, ` "`) {
			t.Errorf("CompactData(%q) = %q with %v allocations", raw, got, allocs)
		}
	}
}

// Whatever Chromium loads from a data: URL, it loads from the compacted and
// re-encoded one, and Data says what that is.
func TestChromiumLoadsTheSameData(t *testing.T) {
	types := words(" image/png IMAGE/GIF ␣text/html image/svg+xml␣ png text/␣html image/%70ng")
	params := mix(3000, 2, words(`;base64 ;base64 ;␣base64 ;BASE64 ;charset=utf-8 ;␣charset="utf-8" ;name=a␣b ;utf8 ␣`))
	bodies := mix(len(params), 4, words("QUJD QUJD QUJD QQ QQ== %3D ␣ \n %20 %0A %51UJD + é ? #a <a␣b> %"))
	var inputs, outputs []string
	var parsed []urlcheck.URL
	for i := range params {
		raw := "data:" + types[i%len(types)] + params[i] + "," + bodies[i]
		if u, err := urlcheck.Parse(urlcheck.CompactData(raw)); err == nil {
			inputs, outputs, parsed = append(inputs, raw), append(outputs, u.String()), append(parsed, u)
		}
	}
	const load = `urls => Promise.all(urls.map(url => fetch(url).then(async r => {
		const bytes = await r.bytes();
		return {loaded: true, type: r.headers.get("content-type").split(";")[0], size: bytes.length, bytes: bytes.join()};
	}, () => ({}))))`
	var before, after []struct {
		Loaded      bool
		Type, Bytes string
		Size        int
	}
	tab := testenv.Browser(t)
	tab.Eval(load, inputs, &before)
	tab.Eval(load, outputs, &after)
	loaded := 0
	for i, u := range parsed {
		if before[i].Loaded && after[i] != before[i] {
			t.Errorf("%q loads %+v, but %q loads %+v", inputs[i], before[i], u, after[i])
		}
		if d, _ := u.Data(); after[i].Loaded {
			if loaded++; d.MediaType != after[i].Type || d.Size() != after[i].Size {
				t.Errorf("%q is %d bytes of %s; Chromium loads %+v", u, d.Size(), d.MediaType, after[i])
			}
		}
	}
	if t.Logf("%d of %d accepted, %d loaded", len(parsed), len(params), loaded); loaded < len(params)/2 {
		t.Error("too few")
	}
}
