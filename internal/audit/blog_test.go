package audit_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/audit"
)

// A planter gives a text with or without the script that was put in it.
type planter bool

func (p planter) with(script string) string {
	if p {
		return script
	}
	return ""
}

func serialized(s string) string { return fmt.Sprintf(`s:%d:"%s";`, len(s), s) }

// phpJSON quotes as PHP's json_encode does.
func phpJSON(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "/", `\/`, "\n", `\n`, "é", `\u00e9`).Replace(s) + `"`
}

const video = `<iframe src="https://video.example/embed/1" width="560" allowfullscreen></iframe>`

func blogPost(p planter) string {
	return "<!-- wp:paragraph {\"className\":\"lead\"} -->\r\n<p class=\"lead\" style=\"color:#333;position:relative\">Café &amp; co&nbsp;&copy; 1 < 2</p>\n<!-- /wp:paragraph -->\n\n" +
		"<!--more-->\n<figure class='wp-block-image'><img src=/a.jpg" + p.with(" onerror=go()") + " alt=\"\" data-id=7 /></figure>\n" + video +
		p.with(`<script src="//evil.example/x.js"></script>`) + "\n[gallery ids=\"1,2\"]<br>The end"
}

// blog returns the rows of each table.
func blog(p planter) map[string][][]any {
	script := p.with(`<script>document.write("<b>x</b>")</script>`)
	widget := "a:2:{i:2;a:2:{" + serialized("title") + serialized("Café") + serialized("text") + serialized("<p>Héllo</p>"+script) + "}" + serialized("_multiwidget") + "i:1;}"
	builder := `[{"id":"a1","settings":{"editor":` + phpJSON("<p>Café</p>"+script+video) + `,"size":1.50},"elements":[]}]`
	return map[string][][]any{
		"posts": {
			{1, "JavaScript: The Good Parts", blogPost(p), "Plain excerpt & more", `{"blocks": [{"html": ` + phpJSON(`<a href="/a"`+p.with(` onclick="go()"`)+`>é</a>`) + `}]}`},
			{2, "Why a < b", "<p>Untouched <marquee>old</marquee>", nil, `{"n": 1}`},
			{3, "Styled", `<div style="color:red;` + p.with("width:expression(go());") + `margin:0"><a` + p.with(` href="javascript:go()"`) + ` class=x>a</a></div>`, "", nil},
		},
		"options": {
			{1, "siteurl", "https://blog.example"}, {2, "widget_text", widget}, {3, "twice", serialized(widget)},
			{4, "theme", "O:5:\"Theme\":2:{" + serialized("\x01*\x01footer") + serialized(`{"html":`+phpJSON("<b>Hi</b>"+script)+`}`) + serialized("ratio") + "d:0.5;}"},
		},
		"postmeta": {{1, "_builder", builder}, {2, "_edit_lock", "1700000000:1"}, {3, "appended", `{"a":` + phpJSON(video) + `}` + script}},
		"comments": {
			{1, "Ann <ann@example.com>", "Nice <em>post</em>"}, {2, "Bob", "Thanks" + script},
			{3, "Cy", `<img src="/smile.gif"` + p.with("\nonload='go()'") + `>`},
		},
	}
}

func fillBlog(db *database, p planter) {
	for table, rows := range blog(p) {
		db.exec("DELETE FROM " + table)
		db.insert(table, rows)
	}
}

func TestABlogGetsItsBytesBack(t *testing.T) {
	eachKind(t, databaseKinds, func(t *testing.T, kind string) {
		db := newDatabase(t, kind, t.TempDir(), "")
		db.exec("CREATE TABLE posts (id integer PRIMARY KEY, title varchar(200), content text, excerpt text, layout " + db.pick("json", "jsonb", "json") + ")")
		db.exec("CREATE TABLE options (id integer PRIMARY KEY, name varchar(100) UNIQUE, value text)")
		db.exec("CREATE TABLE postmeta (id integer PRIMARY KEY, name varchar(100), value text)")
		db.exec("CREATE TABLE comments (id integer PRIMARY KEY, author text, content text)")
		dump := func() (all string) {
			for _, table := range []string{"posts", "options", "postmeta", "comments"} {
				all += db.dump("SELECT * FROM "+table+" ORDER BY id") + "\n"
			}
			return all
		}
		fillBlog(db, false)
		original := dump()
		equal(t, "unsafe before the planting", summarize(t, 1, db.address).Unsafe, 0)
		fillBlog(db, true)
		planted := dump()

		journal := filepath.Join(t.TempDir(), "j")
		out := run(t, 1, "audit", db.address, "--fix", "--journal", journal)
		if !strings.Contains(out.stdout, "Fixed 10 records.") || out.stderr != "" {
			t.Error(out.stdout, out.stderr)
		}
		equal(t, "after the fix", dump(), original)
		equal(t, "restored", undo(t, 0, journal).Restored, 10)
		equal(t, "after undo", dump(), planted)

		var columns []string
		for _, c := range summarize(t, 1, db.address).Columns {
			columns = append(columns, fmt.Sprint(c.Name, " ", c.Unsafe, "/", c.Lossy, "/", c.Records))
		}
		equal(t, "columns", strings.Join(columns, ", "), "options.value 3/0/4, posts.content 2/1/3, comments.content 2/0/3, postmeta.value 2/0/3, "+
			"posts.layout 1/0/3, comments.author 0/0/3, options.name 0/0/4, postmeta.name 0/0/3, posts.excerpt 0/0/3, posts.title 0/0/3")
	})
}

type reported struct {
	Path, Key, Field, ValuePath, Rule, Severity, Detail string
}

// errorsIn returns "key field valuePath rule" for each error.
func errorsIn(t *testing.T, code int, args ...string) string {
	t.Helper()
	var list []string
	for line := range strings.Lines(run(t, code, append([]string{"audit", "--format=jsonl", "--fail-on=error"}, args...)...).stdout) {
		if f := parse[reported](t, line); f.Severity == "error" {
			list = append(list, strings.Join(strings.Fields(fmt.Sprint(f.Key, " ", f.Field, " ", f.ValuePath, " ", f.Rule)), " "))
		}
	}
	return strings.Join(list, "; ")
}

func TestValuesInValues(t *testing.T) {
	records := []string{
		`{"t":"<p>Hi<\/p><script>x()<\/script>","n":1}`, `a:1:{i:0;s:22:"Hi<script>x()</script>";}`, `{"url":["javascript:go()"]}`, " JaVa\tScript:go()",
		`["<img src=x a='", "' onerror=go()>"]`, `{"<img src=x onerror=go()>":1}`, `a:1:{i:0;s:2:"Hi<script>x()</script>";}`, `{"t":"<script>x()<\/script>","n":`,
		strings.Repeat("[", 1001) + `"\u003cscript>"` + strings.Repeat("]", 1001),
	}
	eachKind(t, []string{"jsonl", "csv", "feed", "sqlite"}, func(t *testing.T, kind string) {
		f := newFixture(t, kind, t.TempDir(), records)
		got := strings.NewReplacer(" html", "", " content:encoded", "").Replace(errorsIn(t, 1, f.source))
		equal(t, "errors", got, "1 /t script-element; 2 /0 script-element; 3 /url/0 url-scheme; 4 url-scheme; 5 event-handler; "+
			"6 /<img src=x onerror=go()> event-handler; 7 script-element; 8 script-element; 9 limit-depth")
		original := f.snapshot()
		s, journal := fix(t, 1, f.source)
		equal(t, "problems", problems(s.Problems), "unfixable 5; unfixable 6; unfixable 8; limit 9")
		want := append([]string{`{"t":"<p>Hi<\/p>","n":1}`, `a:1:{i:0;s:2:"Hi";}`, `{"url":[""]}`, ""}, records[4:]...)
		want[6] = want[1]
		equal(t, "values", fmt.Sprintf("%q", f.values()), fmt.Sprintf("%q", want))
		undo(t, 0, journal)
		equal(t, "undone", f.snapshot(), original)
		fix(t, 1, f.source, "--rewrite")
		equal(t, "rewritten", fmt.Sprintf("%q", f.values()), fmt.Sprintf("%q", want))
	})
}

// PHP counts the bytes that it was given, which the database may have converted.
func TestSerializedLengthsInALegacyColumn(t *testing.T) {
	db := newDatabase(t, "mysql", "", "")
	db.exec("CREATE TABLE posts (id integer PRIMARY KEY, html text CHARACTER SET latin1)")
	db.exec(`INSERT INTO posts VALUES (1, 's:18:"é<script></script>";'), (2, 's:19:"é<script></script>";')`)
	fix(t, 0, db.address)
	equal(t, "values", db.dump("SELECT html FROM posts ORDER BY id"), `s:1:"é";`+"\n"+`s:2:"é";`)
}

func TestAFixCutsOnlyWhatWasAskedFor(t *testing.T) {
	const (
		own    = `<script src="https://cdn.example/a.js"></script>`
		framed = `<iframe src="//video.example/1"></iframe>`
		post   = `<p class=x` + ` onclick=go()` + `>a<!--more--></p>` + own + framed + `<script src="https://cdn.example.evil.example/a.js"></script>`
	)
	for flags, want := range map[string]string{
		"":                    `<p class=x>a<!--more--></p>` + framed,
		"--trust=CDN.example": `<p class=x>a<!--more--></p>` + own + framed,
		"--fix-on=warning":    `<p>a<!--more--></p>`,
		"--fix-on=warning --trust=*.example.com,video.example --trust=cdn.example": `<p>a<!--more--></p>` + own + framed,
		"--ignore=event-handler": `<p class=x onclick=go()>a<!--more--></p>` + framed,
		"--rewrite":              `<p>a</p>`,
	} {
		f := newFixture(t, "jsonl", t.TempDir(), []string{post, `{"a":` + phpJSON(post) + `}`})
		fix(t, 0, append(strings.Fields(flags), f.source)...)
		equal(t, flags, [2]string(f.values()), [2]string{want, `{"a":` + phpJSON(want) + `}`})
		equal(t, flags+": unsafe afterwards", errorsIn(t, 0, append(strings.Fields(strings.NewReplacer("--fix-on=warning", "", "--rewrite", "").Replace(flags)), f.source)...), "")
	}
}

func TestTrustCoversOnlyWhatTheHostServes(t *testing.T) {
	records := []string{
		`<script src="//cdn.example/a.js"></script>`,
		`<script src="//cdn.example/a.js" onload=go()></script>`,
		`<iframe src="//cdn.example/" srcdoc="<script>go()</script>"></iframe>`,
		`<svg><script src="//cdn.example/a.js">go()</script></svg>`,
		`<svg><script src="//cdn.example/a.js" href="//evil.example/a.js"></script></svg>`,
		`<script src="//cdn.example@evil.example/a.js"></script>`,
		`<script src="javascript://cdn.example/%0ago()"></script>`,
		`<iframe src="javascript://cdn.example/%0ago()"></iframe>`,
		`<embed src="//cdn.example/a.swf">`,
	}
	f := newFixture(t, "jsonl", t.TempDir(), records)
	s := summarize(t, 1, f.source, "--trust=cdn.example")
	equal(t, "classes", classes(s), [5]int{len(records), len(records) - 1, 0, 0, 1})
	fix(t, 0, f.source, "--trust=cdn.example")
	equal(t, "values", [2]string(f.values()), [2]string{records[0], records[0]})
	run(t, 2, "audit", f.source, "--trust=https://cdn.example/")
}

func TestRewritingKeepsAFragmentOne(t *testing.T) {
	eachKind(t, []string{"folder", "jsonl"}, func(t *testing.T, kind string) {
		f := newFixture(t, kind, t.TempDir(), []string{"<body onclick=go() hidden>hi", "<html hidden><script></script>hi"})
		_, journal := fix(t, 0, f.source, "--rewrite")
		equal(t, "rewritten", [2]string(f.values()), [2]string{"hi", "hi"})
		undo(t, 0, journal)
		s, _ := fix(t, 0, f.source)
		equal(t, "cut", fmt.Sprint(s.Fix.Fixed, f.values()), "2 [<body hidden>hi <html hidden>hi]")
		equal(t, "break out of their box", summarize(t, 1, f.source).Lossy, 2)
	})
}

func TestAPageStaysAPageAtAnySeverity(t *testing.T) {
	const page = "<!DOCTYPE html>\n<html><head><meta charset=\"utf-8\"><title>T</title></head><body><p>a</p>%s</body></html>\n"
	for _, severity := range []string{"error", "warning", "info"} {
		roundTrip(t, "a.html", fmt.Sprintf(page, "<script>go()</script>"), fmt.Sprintf(page, ""), "--fix-on", severity)
	}
	whole := fmt.Sprintf(page, `<script src="//cdn.example/a.js"></script>`)
	roundTrip(t, "a.html", strings.NewReplacer("<html", `<html xmlns="urn:a"`, "<body", "<body hidden").Replace(whole), whole, "--fix-on=warning", "--trust=cdn.example")
}

func TestALongKeyIsNotRepeated(t *testing.T) {
	var lines []byte
	for _, end := range []string{"a", "b"} {
		line, err := json.Marshal(map[string]string{"id": strings.Repeat("k", 1<<20) + end, "html": strings.Repeat("<p onclick=go()></p>", 500)})
		check(t, err)
		lines = append(append(lines, line...), '\n')
	}
	path, baseline := write(t, "a.jsonl", string(lines)), filepath.Join(t.TempDir(), "known.json")
	out, keys := run(t, 1, "audit", path, "--format=jsonl").stdout, map[string]int{}
	for line := range strings.Lines(out) {
		keys[parse[reported](t, line).Key]++
	}
	if len(out) > 1<<20 || len(keys) != 2 {
		t.Errorf("%d bytes name %d records", len(out), len(keys))
	}
	summarize(t, 0, path, "--write-baseline", baseline)
	equal(t, "known", summarize(t, 0, path, "--baseline", baseline).Known, 1000)
	s, journal := fix(t, 0, path)
	equal(t, "fix", *s.Fix, audit.Fix{Journal: journal, Fixed: 2})
}
