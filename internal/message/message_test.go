package message

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

const (
	gif    = "GIF89a\x01\x00\x01\x00\r\n"
	gifURL = "data:image/gif;base64,R0lGODlhAQABAA0K"
)

func b64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func entity(contentType, content string, fields ...string) string {
	return strings.Join(append(fields, "Content-Type: "+contentType), "\n") + "\n\n" + content
}

func htmlPart(content string, fields ...string) string {
	return entity("text/html", content, fields...)
}

func multi(subtype string, parts ...string) string {
	boundary := fmt.Sprintf("b%dx", len(strings.Join(parts, "")))
	return entity("multipart/"+subtype+"; boundary="+boundary,
		"--"+boundary+"\n"+strings.Join(parts, "\n--"+boundary+"\n")+"\n--"+boundary+"--")
}

func image(id, content string) string {
	return entity("application/octet-stream", b64(content), "Content-ID: <"+id+">", "Content-Transfer-Encoding: base64")
}

func body(data string, l limits.Limits) (string, error) {
	m, err := Parse(data)
	if err != nil {
		return "", err
	}
	return m.Body("", l.WithDefaults())
}

const (
	attachment = "Content-Disposition: attachment"
	inBase64   = "Content-Transfer-Encoding: BASE64"
	inQP       = "Content-Transfer-Encoding: quoted-printable"
)

var bodies = map[string][2]string{
	"text":              {"Subject: a\n\n<b> &\n  x\n", "&lt;b&gt; &amp;<br>\n&nbsp; x"},
	"no content":        {"Subject: a", ""},
	"alternative":       {multi("alternative", htmlPart("old"), htmlPart("new"), entity("text/plain", "text")), "new"},
	"blank alternative": {multi("alternative", entity("text/plain", "text"), htmlPart("\n")), "text"},
	"attachments": {multi("mixed", htmlPart("no", attachment), multi("alternative", "\ntext", htmlPart("yes")),
		entity("text/html; name=a.html", "no"), entity("message/rfc822", htmlPart("no"))), "yes"},
	"pieces":          {multi("mixed", htmlPart("a"), image("i", gif), htmlPart("b"), "\n<footer>"), "a<br>b<br>&lt;footer&gt;"},
	"start":           {multi(`related; start="<R>"`, htmlPart("no"), htmlPart("yes", "Content-ID: <R>")), "yes"},
	"signed":          {multi("signed", htmlPart("a"), entity("application/pkcs7-signature", "x")), "a"},
	"bare boundary":   {entity("Multipart/Mixed; boundary=--=_1;", "----=_1\n"+htmlPart("a")+"\n----=_1--\n"), "a"},
	"no last line":    {entity("multipart/mixed; boundary=b", "--b\n"+htmlPart("a")), "a"},
	"wrong last line": {entity("multipart/mixed; boundary=b", "--b\n"+htmlPart("a")+"\n--b\n"), "a"},
	"envelope":        {"From a@example.com Mon Jan  4 10:00:00 2027\n" + htmlPart("a\n>From b\n>>From c"), "a\nFrom b\n>From c"},
	"base64":          {htmlPart("PGI+\n w6k=\n", inBase64), "<b>é"},
	"no padding":      {htmlPart("PGI+w6k", inBase64), "<b>é"},
	"quoted":          {htmlPart("<a b=3D=\nc d=e>=c3=A9=", inQP), "<a b=c d=e>é"},
	"long line":       {htmlPart(strings.Repeat("=3D a=C3=A9", 2000), inQP), strings.Repeat("= aé", 2000)},
	"iso2022jp":       {entity("text/html; charset=iso2022jp", "\x1b$B8l\x1b(B", inQP), "語"},
	"cp932":           {entity(`text/plain; charset="CP932"`, b64("\x87\x40"), inBase64), "①"},
	"korean":          {entity("text/html;\n\tcharset=ks_c_5601-1987", "\x8c\x63"), "똠"},
	"false ASCII":     {entity("text/html; charset=us-ascii", "é"), "é"},
	"stale meta":      {entity("text/html; charset=koi8-r", "<meta charset=utf-8>\xc1"), "<meta charset=utf-8>а"},
	"only meta":       {htmlPart("<meta charset=koi8-r>\xc1"), "<meta charset=koi8-r>а"},
	"flowed":          {entity("text/plain; format=flowed", "a \nb\n From \n >c\n  d \n-- \ne"), "a b<br>\nFrom &gt;c<br>\n&nbsp;d <br>\n-- <br>\ne"},
	"delsp":           {entity(`text/plain; Format="Flowed"; DelSp=Yes`, "super \ncali  \nb\n\nc"), "supercali b<br>\n<br>\nc"},
	"flowed quotes":   {entity("text/plain; format=flowed", "> a \n> b \n>>c \n>>d \ne"), "&gt; a b <br>\n&gt;&gt;c d <br>\ne"},
	"flowed, quoted":  {entity("text/plain; format=flowed; delsp=yes", "=C3=A9=20\nb", inQP), "éb"},
	"not flowed":      {entity("text/plain; delsp=yes", "a \nb"), "a <br>\nb"},
	"images": {
		multi("related", htmlPart(`<img alt="cid:a@b" SRC = 'CID:A%40b'>[cid:a@b]<td background=cid:a@b><p style="background:url(&quot;cid:a@b&quot;)">`+
			`<img src=cid:none><img src=cid:text>`), image("a@B", gif), image("text", "<script>")),
		`<img alt="cid:a@b" SRC = '` + gifURL + `'>[cid:a@b]<td background=` + gifURL + `><p style="background:url(` + gifURL + `)">` +
			`<img src=cid:none><img src=cid:text>`,
	},
}

func TestBody(t *testing.T) {
	for name, c := range bodies {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			for _, start := range []string{"", "\uFEFF" + end} {
				if got, err := body(start+strings.ReplaceAll(c[0], "\n", end), limits.Limits{}); got != c[1] || err != nil {
					t.Errorf("%s, %q: got %.200q, %v", name, start+end, got, err)
				}
			}
		}
	}
}

func TestBinaryImageKeepsItsLineEnds(t *testing.T) {
	data := strings.ReplaceAll(multi("related", htmlPart("<img src=cid:a>"), entity("image/gif", "@", "Content-ID: a")), "\n", "\r\n")
	if got, err := body(strings.Replace(data, "@", gif, 1), limits.Limits{}); got != "<img src="+gifURL+">" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOnlyReferencesAreEmbedded(t *testing.T) {
	// @ marks a reference, and % one that is a CSS token.
	for _, src := range []string{
		`Write src="cid:a" or url(cid:a) here<img src=@>`,
		`<img alt='src="cid:a"' title="url(cid:a)" data-src=cid:a><a href=cid:a>`,
		`<textarea><img src=cid:a></textarea><!-- <img src=cid:a> --><xmp>url(cid:a)</xmp>`,
		`<img srcset="@ 1x,@ 2x, é?a&amp;b&#10;3x,&#32;@, cid:none 4x">`,
		`<body background=@><video poster=" @ "><svg><image href="@"/>`,
		`<p style="font-family:&quot;url(cid:a)&quot;;/* url(cid:a) */background:%,%">`,
		`<style>a{content:"cid:a &amp; url(cid:a)";background:%}b{background:image-set(% 1x)}</style>`,
		`<p><b style="background:%">a<p>b<p>c`,
	} {
		want := strings.NewReplacer("@", gifURL, "%", "url("+gifURL+")").Replace(src)
		for _, spelling := range [][2]string{{"cid:a", "url(cid:a)"}, {"&#99;ID:%41", `URL( 'c\69 d:a' )`}} {
			in := strings.NewReplacer("@", spelling[0], "%", spelling[1]).Replace(src)
			if got, err := body(multi("related", htmlPart(in), image("a", gif)), limits.Limits{}); got != want {
				t.Errorf("%s: got %s, %v", in, got, err)
			}
		}
	}
	const set = `<p style="background:image-set('cid:a' 1x);content:'cid:a'">`
	if got, err := body(multi("related", htmlPart(set), image("a", gif)), limits.Limits{}); got != strings.Replace(set, "'cid:a'", "url("+gifURL+")", 1) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestPartsAreClosed(t *testing.T) {
	for src, want := range map[string]string{
		"<p>a</p><br>":                 "<p>a</p><br>",
		"a<!-- x":                      "a<!-- x-->",
		`<i>a<b title="-->`:            `<i>a</i><!--<b title="--&gt;-->`,
		"a<!doctype":                   "a<!--<!doctype-->",
		"<textarea>a":                  "<textarea>a</textarea>",
		"<style>a</style ":             "<style>a</style><!--</style -->",
		"<script><!--<script>":         "<script><!--<script>--></script>",
		"<title/>a":                    "<title/></title>a",
		"<plaintext><b>":               "<pre>&lt;b&gt;</pre>",
		"<svg><![CDATA[a":              "<svg><![CDATA[a]]></svg>",
		"<frameset>":                   "<!--<frameset&gt;-->",
		"<form><table></form>":         "<form><table><!--</form&gt;--></table></form>",
		"<p><b><plaintext>a":           "<p><b><pre>a</b></pre>",
		"<form><object></form><form>":  "<form><object><!--</form&gt;--><form></object></form>",
		"<p hidden>a":                  "<p hidden>a</p>",
		"<template><select>":           "<template><select></select></template>",
		"<p><a href=b></p><table><td>": "<p><a href=b></p><table><td></td></tr></tbody></table></a>",
	} {
		if got, err := body(multi("mixed", htmlPart("first"), htmlPart(src), "\nlast"), limits.Limits{}); got != "first<br>"+want+"<br>last" {
			t.Errorf("%s: got %s, %v", src, got, err)
		}
	}
}

func TestNoPartReachesIntoTheNext(t *testing.T) {
	markup := strings.Split(`a| |<|</|>|"|<!--|-->|<!|<?|<![CDATA[|<b x="|<b>|</b>|<i>|<a>|</a>|<nobr>|<p>|</p>|<div>|</div>|<li>|<h1>|<table>|</table>|<td>|<tr>|<col>|<caption>|`+
		`<select>|<option>|<form>|</form>|<button>|<object>|<template>|</template>|<svg>|<math>|<mi>|<desc>|<title>|<title/>|<script>|<style>|<noscript>|<plaintext>|<plaintext/>|<frameset>|</body>`, "|")
	s, err := sanitize.New(sanitize.Config{})
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		first := "a"
		for range random.IntN(9) {
			first += markup[random.IntN(len(markup))]
		}
		src, err := join([]string{first, "last"}, limits.Default())
		if err != nil {
			t.Fatal(err)
		}
		if root, err := s.Parse(src); err != nil || root.LastChild.Data != "last" {
			t.Errorf("%s: got %s, %v", first, src, err)
		}
	}
}

func nested(depth int, data string) string {
	for range depth {
		data = multi("mixed", data)
	}
	return data
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, c := range [][2]string{
		{"not a mail message", ""},
		{"not a mail message", "<script>a:1</script>"},
		{"UTF-16", "\xff\xfeF\x00"},
		{"several messages", "From a\nTo: b\n\nFrom c\nTo: d\n"},
		{"malformed MIME header line", "To: a\nb\n\n"},
		{"no part starts", entity("multipart/mixed; boundary=a", "--b\n"+htmlPart("a"))},
		{"boundary is empty", entity("multipart/mixed", "a")},
		{"two Content-Type", htmlPart("a", "Content-Type: text/plain")},
		{"not valid base64", htmlPart("<script>", inBase64)},
		{`"x-uuencode" is unknown`, htmlPart("a", "Content-Transfer-Encoding: x-uuencode")},
		{`charset "utf-7"`, entity("text/html; charset=utf-7", "+ADw-")},
		{"not UTF-8", htmlPart("\xe9")},
		{"decrypt", multi("encrypted", "\na")},
		{"only attachments", multi("mixed", htmlPart("a", attachment))},
		{"parts deep", nested(maxDepth+1, htmlPart("a"))},
		{"parts deep", strings.Repeat(entity("message/rfc822", ""), 100)},
		{"10,000 parts", multi("mixed", slices.Repeat([]string{"\na"}, maxParts)...)},
		{"of headers", strings.Repeat("To:\n", 1<<19)},
		{"of headers", multi("mixed", strings.Repeat("a", 2<<20))},
		{"of headers", multi("mixed", slices.Repeat([]string{strings.Repeat("To:\n", 1000)}, 300)...)},
	} {
		if _, err := body(c[1], limits.Limits{}); err == nil || !strings.Contains(err.Error(), c[0]) {
			t.Errorf("%.60q: got %v, want %q", c[1], err, c[0])
		}
	}
}

func TestNoHTMLGoesUnlisted(t *testing.T) {
	m, err := Parse(multi("mixed",
		htmlPart("a", attachment),
		multi("alternative", "\ntext", htmlPart("b"), htmlPart("body")),
		entity(`application/octet-stream; name="=?gbk?B?`+b64("\xd6\xd0.HTM")+`?="`, "c"),
		entity("message/rfc822", b64(multi("mixed", htmlPart("d"))), inBase64),
		multi("digest", "\n"+htmlPart("e")),
		entity("application/ms-tnef", "f"),
		entity("message/rfc822", "g"),
		image("i", gif)))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range m.HTML() {
		if p.Err != nil {
			p.Data = "!"
		}
		got = append(got, p.Name+"="+p.Data)
	}
	if want := "=body 1=a 2.2=b 3=c 4.1=d 5.1=e 6=! 7=!"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGrowthIsBounded(t *testing.T) {
	big := gif + strings.Repeat("x", 30_000)
	data := multi("related", htmlPart(strings.Repeat("<img src=cid:a>", 1000)+"<img src=cid:b>"), image("a", big), image("b", gif))
	for limit, most := range map[int]int{0: (maxGrowth + 1) * len(data), 100_000: 100_000} {
		got, err := body(data, limits.Limits{InputBytes: limit})
		if err != nil || len(got) > most || !strings.HasPrefix(got, "<img src=data:") || !strings.HasSuffix(got, gifURL+">") {
			t.Errorf("limit %d: %d bytes, %v", limit, len(got), err)
		}
	}
	if got, _ := body("To: a\n\n"+strings.Repeat("&", 900), limits.Limits{InputBytes: 1000}); len(got) <= 1000 || len(got) > 1010 {
		t.Errorf("text past the limit gives %d bytes", len(got))
	}
}

func TestSplit(t *testing.T) {
	want := []string{
		"From a@example.com Mon Jan  4 10:00:00 2027\nTo: a\n\nFrom here on\nNote: b\n\nFrom 9:00 to 10:00\nwe meet\n>From a\nTo: b\n\n",
		"From MAILER-DAEMON\nTo: c\n\nd\n",
		"From - Mon Jan 04 10:00:00 2027\nX-A: b\n",
	}
	for _, end := range []string{"\n", "\r\n", "\r"} {
		data := []byte(strings.ReplaceAll(strings.Join(want, ""), "\n", end))
		for _, message := range want {
			size := len(strings.ReplaceAll(message, "\n", end))
			for read := range len(data) + 1 {
				if n := Split(data[:read], read == len(data)); n != size && (n != -1 || read == len(data)) {
					t.Fatalf("%q: got %d, want %d", data[:read], n, size)
				}
			}
			data = data[size:]
		}
	}
}

func TestStarts(t *testing.T) {
	for data, want := range map[string]bool{
		"Received: a\r\n\tb\r\nFROM: c\r\n": true, "From a 10:00\nTo: b\nDate: c": true,
		"From date,html\n10:00,a\n": false, "Subject: a\n<p>\nTo: b": false, "": false,
	} {
		if Starts(data) != want {
			t.Errorf("%q: want %v", data, want)
		}
	}
}

func FuzzBody(f *testing.F) {
	for _, c := range bodies {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, data string) {
		got, err := body(data, limits.Limits{})
		if err != nil && len(err.Error()) > 1000 || len(got) > (maxGrowth+6)*len(data) {
			t.Errorf("%d bytes give %d, %v", len(data), len(got), err)
		}
	})
}

func BenchmarkBody(b *testing.B) {
	for _, size := range []int{1 << 20, 10 << 20} {
		fill := func(s string) string { return strings.Repeat(s, size/len(s)) }
		for name, data := range map[string]string{
			"base64":     htmlPart(b64(fill("<p>Hello")), inBase64),
			"quoted":     htmlPart(fill("=3D"), inQP),
			"text":       "To: a\n\n" + fill("<"),
			"deep":       nested(maxDepth, htmlPart(fill("\n--b"))),
			"references": multi("related", htmlPart(fill("<img src=cid:a>")), image("a", gif)),
			"envelopes":  "From a\nTo: b\n\n" + fill("From b c\n"),
		} {
			b.Run(fmt.Sprintf("%s/%dMB", name, size>>20), func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					if _, err := body(data, limits.Limits{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
