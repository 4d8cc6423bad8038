package audit_test

import (
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/audit"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

// reportOf audits, and returns the report and the text summary.
func reportOf(t *testing.T, code int, args ...string) (page, text string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	out := run(t, code, append([]string{"audit", "--report", path}, args...)...)
	return read(t, path), out.stdout
}

// texts returns what the first group of a pattern matches in a page, joined by "|".
func texts(page, pattern string) string {
	var list []string
	for _, match := range regexp.MustCompile("(?s)"+pattern).FindAllStringSubmatch(page, -1) {
		list = append(list, html.UnescapeString(match[1]))
	}
	return strings.Join(list, "|")
}

func TestAnswerAndNextStep(t *testing.T) {
	const two = `{"html":"<p onclick=a>"}` + "\n" + `{"html":"<script src=//cdn.example></script><marquee>"}` + "\n"
	const fix = " --fix --journal fix.journal|htmlsieve undo fix.journal"
	for _, c := range []struct {
		data, flags      string
		code             int
		answer, commands string
	}{
		{two, "-pbasic -f text --exclude a,b --exclude it's --max-input 1KB --document", 1, "2 of 2 records are unsafe.",
			`htmlsieve audit a.jsonl --policy=basic --exclude=a,b '--exclude=it'\''s' --max-input=1000 --document` + fix},
		{two, "--fix --journal j", 1, "Fixed 2 records. 0 of 2 records are still unsafe.", "htmlsieve undo j"},
		{two, "--ignore event-handler", 1, "1 of 2 records is unsafe, not counting what --ignore covers (event-handler).",
			"htmlsieve audit a.jsonl --ignore=event-handler" + fix},
		{two, "--trust cdn.example --ignore event-handler", 1,
			"0 of 2 records are unsafe, not counting what --ignore covers (event-handler) and 1 finding on trusted hosts.",
			"htmlsieve audit a.jsonl --trust=cdn.example --ignore=event-handler --format jsonl"},
		{`{"html":"<p onclick=a></p>"}`, "--write-baseline b", 0, "0 of 1 record is unsafe, not counting 1 finding in the baseline.", ""},
		{two, "--max-input 5", 1, "2 of 2 records are unsafe.", ""},
		{`{"html":"a"}` + strings.Repeat("\n{\"html\":1}", 500), "", 2, "500 of 501 records could not be read. 0 of the 1 record read is unsafe.", ""},
		{two, "user:secret@tcp(db)/a", 2, "The run is incomplete. 2 of the 2 records read are unsafe.",
			"htmlsieve audit a.jsonl DATABASE-URL" + fix},
	} {
		t.Chdir(filepath.Dir(write(t, "a.jsonl", c.data)))
		page, text := reportOf(t, c.code, append([]string{"a.jsonl"}, strings.Fields(c.flags)...)...)
		header, _, _ := strings.Cut(page, "</header>")
		equal(t, c.flags+": answer", texts(header, "<h1>(.*)</h1>"), c.answer)
		equal(t, c.flags+": commands", texts(header, `<pre class="command">(.*?)</pre>`), c.commands)
		if !strings.Contains(text, "\n"+c.answer+"\n") || strings.Contains(page+text, "secret") {
			t.Errorf("%s: the answer is missing, or a password is shown:\n%s", c.flags, text)
		}
	}
}

func TestReportShowsWhatAFixCuts(t *testing.T) {
	const kept = `<script src="//cdn.example/a"></script>`
	classes := strings.Repeat(`<p class="a">b</p>`, 1500)
	f := newFixture(t, "jsonl", t.TempDir(), []string{classes + kept + `<i onclick="go()">c</i><script>d</script>`, `{"e":"<p onload=f>"}`})
	page, _ := reportOf(t, 1, f.source, "--trust=cdn.example")
	cuts := texts(page, "<del>(.*?)</del>")
	equal(t, "cuts", cuts, ` onclick="go()"|<script>d</script>| onload=f`)
	equal(t, "context", texts(page, "</del>(&gt;c.*?)</pre>"), ">c</i>")

	want := strings.Join(f.values(), "\n")
	for cut := range strings.SplitSeq(cuts, "|") {
		want = strings.Replace(want, cut, "", 1)
	}
	fix(t, 0, f.source, "--trust=cdn.example")
	equal(t, "the fix cut just that", strings.Join(f.values(), "\n"), want)

	page, _ = reportOf(t, 1, write(t, "a.csv", "id,code\n1,<script>a</script>\n"))
	equal(t, "a column that is passed over", texts(page, "leaves this record: (.{24})")+texts(page, "(<del>)"), "it holds no other markup")
}

func TestAgainstSumsUp(t *testing.T) {
	source := newFixture(t, "jsonl", t.TempDir(), []string{`<h2 title=a>b</h2><h2>c</h2>`, `<h2>d</h2>`, "e"}).source
	for _, c := range [][3]string{{"ugc", "basic", "{h2 2 3 0 0} {title 1 1 0 0}"}, {"basic", "ugc", "{h2 2 0 3 0} {title 1 0 1 0}"}} {
		a := summarize(t, 1, source, "--policy", c[0], "--against", c[1]).Against
		h2 := a.Elements[slices.IndexFunc(a.Elements, func(d *audit.Difference) bool { return d.Name == "h2" })]
		equal(t, c[1], fmt.Sprint(*h2, *a.Attributes[0]), c[2])
	}
}

func TestReportFiltersBackAndPrint(t *testing.T) {
	// The host and the last rule of the first record come after many other findings.
	records := []string{strings.Repeat(`<p onclick=a class=b>c</p>`, 20) + `<p hidden style="display:none"><a href=//spam.example>d</a>`, lossyHTML, cleanHTML}
	records = append(records, slices.Repeat([]string{`<script src=//evil.example></script><a href=//not.spam.example>e</a>`}, 120)...)
	dir := t.TempDir()
	t.Chdir(dir)
	newFixture(t, "jsonl", dir, records)
	run(t, 1, "audit", "posts.jsonl", "--report=r.html")

	testenv.InBothBrowsers(t, func(t *testing.T, tab *testenv.Tab) {
		tab.Resize(390, 800)
		tab.Open("file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") + "/r.html")
		eval := func(fn string) (got string) {
			tab.Eval(fn, nil, &got)
			return got
		}
		// A state is the controls, the number of visible records, the status and the command that lists all.
		expect := func(what, want string) {
			t.Helper()
			equal(t, what, eval(`() => [
				...[...document.querySelectorAll(".filters :is(select, input)")].map((control) => control.value),
				[...document.querySelectorAll(".record")].filter((record) => record.checkVisibility()).length,
				shown.textContent, rest.hidden ? "" : rest.lastChild.textContent].join("|")`), want)
		}
		focus := func() string { return eval(`() => document.activeElement.textContent`) }
		const list = "htmlsieve audit posts.jsonl --format jsonl"
		const start = "|||101|Showing 101 of 123 records.|" + list
		const byHost = "||evil.example|99|Showing 99 of 120 records.|" + list + ` --hosts | grep -F '"host":"evil.example"'`
		none := map[string]any{}
		expect("at first", start)

		tab.ClickOn(`a[href="#text=evil.example"]`)
		expect("by host", byHost)
		equal(t, "focus after a link", focus(), "Sample of records")
		tab.ClickOn(`#class [value=warning]`)
		expect("by host and class", "warning||evil.example|0|Showing 0 of 101 in the sample. Records and text that the sample leaves out were not searched.|"+
			list+` --hosts | grep -F '"host":"evil.example"'`)
		tab.Do("/back", none, nil)
		expect("after Back", byHost)
		tab.Do("/back", none, nil)
		expect("after Back again", start)
		equal(t, "focus after Back", focus(), "evil.example")

		tab.ClickOn("#text")
		tab.Type("Spam.example")
		expect("by a typed host", "||Spam.example|1|Showing 1 of 1 record.|")
		tab.Do("/back", none, nil)
		expect("one Back for a whole search", start)

		const byRule = "|hidden-link||1|Showing 1 of 1 record.|"
		tab.ClickOn(`a[href="#rule=hidden-link"]`)
		expect("by rule", byRule)
		tab.Do("/refresh", none, nil)
		expect("after a reload", byRule)
		tab.Open("about:blank")
		tab.Do("/back", none, nil)
		expect("after Back from another page", byRule)
		tab.ClickOn(".record summary")
		equal(t, "findings, and overflow", eval(`() => [...document.querySelectorAll(".record ul")].filter((list) => list.checkVisibility())
			.map((list) => list.querySelector(".severity").textContent) + " " + (document.documentElement.scrollWidth > innerWidth)`), "info[hidden-link] false")

		tab.ClickOn(`#rule option`)
		tab.ClickOn(`#class [value=warning]`)
		eval(`() => addEventListener("beforeprint", () => {
			const del = document.querySelector(".record:not([hidden]) del"), pre = del.parentNode;
			window.printed = [del.checkVisibility(), getComputedStyle(del).textDecorationLine, pre.scrollHeight > pre.clientHeight].join();
		})`)
		tab.Do("/print", none, nil)
		equal(t, "in print: visible, marked, clipped; and open afterwards",
			eval(`() => window.printed + "," + document.querySelector(".record:not([hidden])").open`), "true,line-through,false,false")
	})
}
