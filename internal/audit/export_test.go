package audit_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

func encode(t *testing.T, label, text string) string {
	e, err := htmlindex.Get(label)
	check(t, err)
	data, err := e.NewEncoder().String(text)
	check(t, err)
	return data
}

// roundTrip checks that a fix turns a file into want, and that undo turns it back.
func roundTrip(t *testing.T, name, data, want string, args ...string) {
	t.Helper()
	path := write(t, name, data)
	_, journal := fix(t, 0, append(args, path)...)
	equal(t, "fixed", read(t, path), want)
	undo(t, 0, journal)
	equal(t, "undone", read(t, path), data)
}

func TestExportsAsPeopleSaveThem(t *testing.T) {
	const (
		table = "id,Téxt,n\n1,<b>é</b>,x\n2,\"<p onclick=a>é, \"\"b\"\"</p>\",y\n"
		lines = `{"id":1,"Téxt":"<b>é</b>"}` + "\n" + `{"Téxt":"<p onclick=a>é</p>","ID":"2"}` + "\n"
	)
	with := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	for name, c := range map[string]struct{ text, encoding string }{
		"plain.csv":      {text: table},
		"excel.csv":      {text: "\ufeff" + with("Export,,\n,,\n"+table+",,\n\n", ", ", ", ", ",", ";", "\n", "\r\n")},
		"title.csv":      {text: "téxt\n\"A title, téxt\"\n" + table},
		"padded.csv":     {text: "Téxt,,\n" + table},
		"sep.csv":        {text: "sep=|\n" + with(table, ", ", ", ", ",", "|")},
		"mac.csv":        {text: with(table, "\n", "\r")},
		"unended.CSV":    {text: strings.TrimSuffix(table, "\n")},
		"spaced.csv":     {text: with(table, "id,Téxt,n", "id, Téxt , n")},
		"decomposed.csv": {text: with(table, "Téxt", "Te\u0301xt")},
		"joined.csv":     {text: with(table, "2,", "id,Téxt,n\n2,")},
		"unicode.txt":    {"\ufeff" + with(table, ", ", ", ", ",", "\t", "\n", "\r\n"), "utf-16le"},
		"western.csv":    {table, "windows-1252"},
		"plain.jsonl":    {text: lines},
		"windows.ndjson": {text: "\ufeff" + with(lines, "\n", "\r\n\r\n")},
		"unended.json":   {text: strings.TrimSuffix(lines, "\n")},
		"shell":          {"\ufeff" + lines, "utf-16be"},
	} {
		t.Run(name, func(t *testing.T) {
			data, want, args := c.text, with(c.text, " onclick=a", ""), []string{"--column=TÉXT"}
			if c.encoding != "" {
				data, want = encode(t, c.encoding, data), encode(t, c.encoding, want)
			}
			s := summarize(t, 1, append(args, write(t, name, data))...)
			equal(t, "classes", classes(s), [5]int{2, 1, 0, 0, 1})
			equal(t, "key", s.Rules[0].Examples[0], "2")
			if c.encoding == "windows-1252" {
				args = append(args, "--encoding=latin1")
			}
			roundTrip(t, name, data, want, args...)
		})
	}
}

func TestOneColumn(t *testing.T) {
	roundTrip(t, "a.csv", "html\n<p onclick=a>a, b; c</p>\n<script>a</script>\n\n<b>a</b>\n", "html\n<p>a, b; c</p>\n\"\"\n\n<b>a</b>\n")
}

func TestJSONKeepsItsStyle(t *testing.T) {
	roundTrip(t, "a.jsonl",
		`{"a":{"HTML":"<p onclick=a>\u00e9\ud83d\ude00<\/p>"}}`+"\n"+`{"a":{"html":"\u003cp onclick=a\u003eé"},"html":1}`+"\n"+`{"a":null}`,
		`{"a":{"HTML":"<p>\u00e9\ud83d\ude00<\/p>"}}`+"\n"+`{"a":{"html":"\u003cp\u003eé\u003c/p\u003e"},"html":1}`+"\n"+`{"a":null}`,
		"--column=a.html", "--rewrite")
}

func TestNoCellBecomesAFormula(t *testing.T) {
	for _, start := range []string{"=", "+", "-", "@", "\t", " =", "&equals;", "&#13;="} {
		path := write(t, "a.csv", "id,html\n1,<script>a</script>"+start+"SUM(A1)\n")
		fix(t, 0, path, "--rewrite="+fmt.Sprint(start[0] == '&'))
		rows, err := csv.NewReader(strings.NewReader(read(t, path))).ReadAll()
		check(t, err)
		if cell := strings.TrimLeft(rows[1][1], " "); !strings.HasPrefix(cell, "&#") || !strings.HasSuffix(cell, "SUM(A1)") {
			t.Errorf("%q became %q", start, cell)
		}
	}
}

func TestBadRowsAreReportedAndKept(t *testing.T) {
	for _, c := range []struct{ name, text, problems string }{
		{
			"a.jsonl", "{\"id\":1,\"html\":\nnot JSON\n{\"id\":3,\"html\":5}\n{\"id\":5,\"html\":\"a\"} x\n" +
				`{"id":6,"html":"<p onclick=a>x</p>"}`,
			"unreadable 1; unreadable line 2; unreadable 3; unreadable 5",
		},
		{
			"a.csv", "id,html\n1,<b>a, b</b>\n2,\"<a href=\\\"x\\\">\"\n<b>\n3,\"<b>never closed\n4,<p onclick=a>x</p>\n",
			"unreadable 1; unreadable 2; unreadable <b>; unreadable 3",
		},
	} {
		path := write(t, c.name, c.text)
		s, journal := fix(t, 2, path)
		equal(t, "problems", problems(s.Problems), c.problems)
		equal(t, "fixed", read(t, path), strings.Replace(c.text, " onclick=a", "", 1))
		undo(t, 0, journal)
		equal(t, "undone", read(t, path), c.text)
	}
}

func TestFilesThatCannotBeRead(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.csv", "id,html,html\n1,a,b", "more than one column"},
		{"a.csv", "", "empty"},
		{"a.csv", encode(t, "utf-16le", "id,html\n1,a"), "--encoding utf-16le"},
		{"a.xlsx", "PK\x03\x04\x00\x00", "save a workbook as CSV"},
		{"a.json", "[\n{}\n]", "JSON array"},
		{"a.json", "{\n\"html\": \"a\"\n}", "indented JSON"},
		{"a.jsonl.gz", zip(strings.Repeat(`{"html":"<script>"}`+"\n", 50_000))[:1500], "unexpected EOF"},
		{"a.db", "this is not a database at all", "not a database"},
	} {
		path := write(t, c.name, c.text)
		if out := run(t, 2, "audit", path, "--fix", "--journal", path+".journal"); !strings.Contains(out.stderr, c.want) {
			t.Errorf("%s %.20q: the message lacks %s: %s", c.name, c.text, c.want, out.stderr)
		}
		equal(t, "file", read(t, path), c.text)
	}
}

func TestUndoFindsMovedRows(t *testing.T) {
	row := func(other, html string) string { return fmt.Sprintf(`{%s"html":%q}`+"\n", other, html) }
	const bad, good = "<p onclick=a>x</p>", "<p>x</p>"
	path := write(t, "a.jsonl", row(`"id":1,"likes":1,`, bad)+row(`"by":"a",`, bad)+row(``, bad)+row(``, good)+row(`"id":5,`, bad))
	_, journal := fix(t, 0, path)
	check(t, os.WriteFile(path, []byte(row(`"by":"a",`, good)+row(`"id":9,`, good)+row(`"id":1,"likes":2,`, good)+row(``, good)+row(``, good)), 0o600))
	// The rows that have nothing but their HTML cannot be told apart.
	equal(t, "problems", problems(undo(t, 1, journal).Problems), "changed line 3; changed 5")
	equal(t, "file", read(t, path), row(`"by":"a",`, bad)+row(`"id":9,`, good)+row(`"id":1,"likes":2,`, bad)+row(``, good)+row(``, good))
}

func TestUndoAfterAnotherProgramSavedTheFile(t *testing.T) {
	path := write(t, "a.csv", "id,html\n1,<p onclick=a;b>x</p>\n2,\"<i onclick=a>x</i>\"\n")
	_, journal := fix(t, 0, path)
	check(t, os.WriteFile(path, []byte("id;html\r\n1;<p>x</p>\r\n2;<i>x</i>\r\n"), 0o600))
	undo(t, 0, journal)
	equal(t, "file", read(t, path), "id;html\r\n1;\"<p onclick=a;b>x</p>\"\r\n2;\"<i onclick=a>x</i>\"\r\n")
}

func TestStrayQuoteCannotSwallowAFixedRow(t *testing.T) {
	const text = "id,html\n1,\"open\n2,\"<script>a</script>\ntext\"\n"
	path := write(t, "a.csv", text)
	s, _ := fix(t, 2, path)
	equal(t, "problems", problems(s.Problems), "unreadable 1; source ")
	equal(t, "file", read(t, path), text)
}

func TestARewriteKeepsTheEncoding(t *testing.T) {
	const sjis = `<meta charset="shift_jis">`
	for _, c := range []struct{ name, data, want, flag string }{
		{"bom.html", "\ufeff<p onclick=a>&eacute;</p>\r\n", "\ufeff<p>é</p>\r\n", ""},
		{"ascii.html", "<p onclick=a>&eacute;</p>", "<p>&#233;</p>", ""},
		{"ascii.csv", "html,n\n<p onclick=a>&eacute;</p>,\xe9", "html,n\n<p>&#233;</p>,\xe9", ""},
		{"named.html", "<p onclick=a>\xe9&#x8a9e;</p>", "<p>\xe9&#35486;</p>", "--encoding=windows-1252"},
		{"utf8 beside it.html", "<p onclick=a>à</p>", "<p>à</p>", "--encoding=windows-1252"},
		{"utf8.csv", "html\n<p onclick=a>à</p>\n", "html\n<p>à</p>\n", "--encoding=windows-1252"},
		{"utf8.jsonl", `{"html":"<p onclick=a>à</p>"}`, `{"html":"<p>à</p>"}`, "--encoding=windows-1252"},
		{"declared.html", sjis + "<p onclick=a>\x8c\xea</p>", "<p>&#35486;</p>", ""},
		{"wide.html", encode(t, "utf-16le", "\ufeff<p onclick=a>語</p>"), encode(t, "utf-16le", "\ufeff<p>語</p>"), ""},
		{"trail byte.jsonl", `{"html":"<p onclick=a>` + "\x95\x5c" + `</p>","n":"` + "\x95\x5c\"}", `{"html":"<p>` + "\x95\x5c" + `</p>","n":"` + "\x95\x5c\"}", "--encoding=sjis"},
	} {
		t.Run(c.name, func(t *testing.T) { roundTrip(t, c.name, c.data, c.want, strings.Fields(c.flag+" --rewrite")...) })
	}

	path := write(t, "page.html", "<!doctype html>"+sjis+"<p onclick=a>\x8c\xea&eacute;</p>")
	fix(t, 0, path, "--rewrite")
	if page := read(t, path); !strings.Contains(page, sjis) || !strings.Contains(page, "<p>\x8c\xea&#233;</p>") || strings.Contains(page, "utf-8") {
		t.Errorf("the page became %q", page)
	}
}

// A cut needs neither a known encoding nor valid bytes, and respells nothing.
func TestACutKeepsEveryOtherByte(t *testing.T) {
	for name, data := range map[string]string{
		"unknown.html":  "\x81\xe9<p@>\x8c\xea&eacute;\r\n",
		"twins.html":    "<meta charset=sjis>\x87\x90\x81\xe0<p@>\x81\x20",
		"invalid.html":  "<meta charset=utf-8>\xe9<p@>",
		"excel.csv":     "id,html\n1, \"- \xe9<p@>\" \n",
		"escapes.jsonl": `{"html":"\u0041\/é\ud83d<p@>\u003c"}`,
	} {
		roundTrip(t, name, strings.ReplaceAll(data, "@", " onclick=a"), strings.ReplaceAll(data, "@", ""))
	}
	roundTrip(t, "wide.html", encode(t, "utf-16be", "\ufeff語<p onclick=a>😀"), encode(t, "utf-16be", "\ufeff語<p>😀"))
	roundTrip(t, "a.html", "<meta charset=sjis>\x8c\xea", "&#35486;", "--fix-on=info")
}

func TestUnknownEncodingsAreLeft(t *testing.T) {
	for name, c := range map[string]struct{ data, problem string }{
		"a.html":  {"<p onclick=a>\xe9", "encoding a"},
		"b.html":  {"<meta charset=utf-8><p onclick=a>\xe9", "encoding b"},
		"c.html":  {"<meta charset=sjis><p onclick=a>\x81\x20", "unfixable c"},
		"a.csv":   {"id,html\n1,<p onclick=a>\xe9", "encoding 1"},
		"a.jsonl": {"{\"html\":\"<p onclick=a>\xe9\"}", "encoding line 1"},
	} {
		path := write(t, name, c.data)
		s, _ := fix(t, 1, path, "--rewrite")
		equal(t, "problems", problems(s.Problems), c.problem)
		equal(t, name, read(t, path), c.data)
	}
	// A lone surrogate in another field would not survive conversion.
	data := encode(t, "utf-16le", "\ufeffhtml,n\n<script>,") + "\x00\xd8a\x00"
	path := write(t, "a.csv", data)
	fix(t, 2, path)
	equal(t, "UTF-16", read(t, path), data)
}

func TestRealFilesSurviveFixAndUndo(t *testing.T) {
	dir := t.TempDir()
	for _, kind := range []string{"legacy", "email", "paste"} {
		for _, doc := range testenv.Real(t, kind) {
			check(t, os.WriteFile(filepath.Join(dir, doc.Name), []byte(doc.HTML), 0o600))
		}
	}
	before := folderBytes(t, dir)
	s, journal := fix(t, 1, dir, "--fix-on=warning", "--rewrite")
	for _, p := range s.List {
		if p.Kind != "encoding" {
			t.Errorf("not fixed: %v", p)
		}
	}
	after := summarize(t, 1, dir)
	if after.Unsafe > s.Fix.Skipped || after.Lossy >= s.Lossy {
		t.Errorf("%v became %v", classes(s), classes(after))
	}
	equal(t, "restored", undo(t, 0, journal).Restored, s.Fix.Fixed)
	s, journal = fix(t, 0, dir)
	equal(t, "fixed by cuts", s.Fix.Fixed, s.Unsafe)
	undo(t, 0, journal)
	equal(t, "folder", folderBytes(t, dir), before)
}

// Whatever a file holds, a fix and its undo leave it as it was.
func TestUndoRestoresAnyExport(t *testing.T) {
	rounds := effort(24, 80)
	dir, fixed := t.TempDir(), 0
	pieces := []string{
		",", ",", ";", `"`, `""`, "\n", "\n", "\r\n", "\r", " ", "1", "=", "é", "\xe9", "html", "<script>", "<p onclick=a>", "</p>", "&quot;",
		"\n1,", `,"<i onclick=""a"">"`, `{"html":"<p onclick=a>`, `"}`, "\"}\n", `\"`, `","id":"`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range rounds {
		text := []string{"id,html\n", "html\n", "n;html;id\r\n", `{"html":""}` + "\n"}[round%4]
		for range 60 {
			text += pieces[random.IntN(len(pieces))]
		}
		path, journal := filepath.Join(dir, fmt.Sprint(round)), filepath.Join(dir, fmt.Sprint(round, ".journal"))
		check(t, os.WriteFile(path, []byte(text), 0o600))
		command("audit", path, "--fix", "--journal", journal)
		if read(t, path) != text {
			fixed++
		}
		if out := command("undo", journal); out.code != 0 || read(t, path) != text {
			t.Errorf("%q came back as %q: %s", text, read(t, path), out.stderr)
		}
	}
	if fixed < rounds/5 {
		t.Errorf("only %d files were changed", fixed)
	}
}

func TestAFixNeverChangesAKey(t *testing.T) {
	for name, c := range map[string][3]string{
		"a.csv":   {"id,html\n1,<script>\n", "html", "html"},
		"a.jsonl": {`{"post":{"html":"<script>"}}`, "post.html", "post"},
	} {
		path := write(t, name, c[0])
		s, _ := fix(t, 1, path, "--column", c[1], "--key", c[2])
		equal(t, name, fmt.Sprint(s.Fix.Skipped, " ", read(t, path)), "1 "+c[0])
	}
}

// Script is often injected above the doctype.
func TestAPageWithAPrefixStaysAPage(t *testing.T) {
	path := write(t, "a.html", "<script>go()</script>\n<!DOCTYPE html><html lang=en><title>T</title><p>a")
	fix(t, 0, path, "--rewrite")
	if page := read(t, path); !strings.Contains(page, "<title>T</title>") || !strings.Contains(page, `<html lang="en">`) {
		t.Errorf("the page became %q", page)
	}
}
