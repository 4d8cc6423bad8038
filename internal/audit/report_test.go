package audit_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// hostile returns markup that must stay text: the attack corpus, every rule's
// example, and ways out of each place in which the report quotes a record.
func hostile() (records []string) {
	for _, c := range corpus.Cases() {
		if c.Generate == nil {
			records = append(records, c.Input)
		}
	}
	records = slices.Compact(records)
	for _, rule := range sanitize.Rules() {
		records = append(records, rule.Example)
	}
	for _, escape := range []string{``, `">`, `'>`, `</pre>`, `</del>`, `</code></summary>`, `</title>`, `</script>`, `</style>`, `-->`, `<a href="//a'b&quot;">`, "\u202e"} {
		records = append(records, escape+`<img src=/fetched onerror=mark()><script>mark()</script>`)
	}
	return records
}

// reportOn returns the report on records that are also their own keys, after a number.
func reportOn(t *testing.T, records []string, flags ...string) string {
	var lines strings.Builder
	for i, record := range records {
		// The first line has a finding for certain, and the second is unreadable.
		for _, value := range []any{record + "<script>", 1} {
			check(t, json.NewEncoder(&lines).Encode(map[string]any{"id": fmt.Sprint(i, " ", record), "html": value}))
		}
	}
	path := filepath.Join(t.TempDir(), "report.html")
	run(t, 2, append([]string{"audit", write(t, "a.jsonl", lines.String()), "--report", path}, flags...)...)
	return read(t, path)
}

// vocabulary returns the elements and attributes that a page uses.
func vocabulary(t *testing.T, page string) (names []string) {
	root, err := html.Parse(strings.NewReader(page))
	check(t, err)
	scripts := 0
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		if names = append(names, n.Data); n.Data == "script" || n.Data == "style" {
			scripts++
		}
		for _, a := range n.Attr {
			names = append(names, a.Key)
		}
	}
	equal(t, "script and style elements", scripts, 2)
	return names
}

func TestReportQuotesRecordsAsText(t *testing.T) {
	own := vocabulary(t, reportOn(t, []string{strings.Repeat("a ", 500) + "<b>&#147;<center>b</center>", `<script src=//a>` + strings.Repeat("a ", 500) + "</script>"}, "--against=strict"))
	for records := range slices.Chunk(hostile(), 100) {
		for _, name := range vocabulary(t, reportOn(t, records, "--against=strict")) {
			if !slices.Contains(own, name) {
				t.Fatalf("a record put %q into the report", name)
			}
		}
	}
}

func TestReportIsBounded(t *testing.T) {
	page := reportOn(t, append(slices.Repeat([]string{unsafeHTML}, 300), "<center>"+strings.Repeat("<i onclick=a>x</i>", 5000)+"<b onclick=a>"))
	if n := strings.Count(page, `class="record `); n > 101 || len(page) > 400<<10 {
		t.Errorf("%d records in %d bytes", n, len(page))
	}
}

func TestReportInChromium(t *testing.T) {
	tab := testenv.Browser(t)
	var page atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" && r.URL.Path != "/favicon.ico" {
			t.Errorf("the report fetched %s", r.URL)
		}
		fmt.Fprint(w, page.Load())
	}))
	defer server.Close()
	open := func(text string) {
		page.Store(text)
		tab.Open(server.URL)
	}

	for records := range slices.Chunk(hostile(), 100) {
		// Under --rewrite, a record is shown whole in place of its cuts.
		text := reportOn(t, records, "--fix", "--rewrite", "--journal", filepath.Join(t.TempDir(), "journal"))
		// Without its policy, and with a marker to call, the page must be just as inert.
		bare := strings.Replace(text, `<meta http-equiv="Content-Security-Policy"`, `<script>function mark() { window.marked = true }</script><meta`, 1)
		open(bare)
		var seen struct {
			Marked bool
			Before map[string]string
		}
		tab.Eval(`async () => {
			const before = {};
			for (const record of document.querySelectorAll(".record")) {
				record.open = true;
				const pre = record.querySelector(":scope > pre")?.cloneNode(true);
				for (const ins of pre?.querySelectorAll("ins") ?? []) ins.remove();
				if (pre && !pre.querySelector(".gap")) before[parseInt(record.querySelector("code").textContent)] = pre.textContent;
			}
			for (const element of document.querySelectorAll("main *"))
				for (const type of ["mouseover", "focus", "click"]) element.dispatchEvent(new Event(type));
			await new Promise((done) => setTimeout(done, 50));
			return {marked: window.marked === true, before};
		}`, nil, &seen)
		equal(t, "script ran", seen.Marked, false)
		if len(seen.Before) < len(records)/2 {
			t.Errorf("only %d of %d records are shown whole", len(seen.Before), len(records))
		}
		for i, record := range records {
			if got, ok := seen.Before[fmt.Sprint(i)]; ok {
				want := strings.ReplaceAll(strings.ToValidUTF8(record, "\uFFFD"), "\r\n", "\n") + "<script>"
				equal(t, "text shown", got, report.EscapeLines(want))
			}
		}
	}

	open(strings.Replace(reportOn(t, mixed()), "<main>", `<main><script>window.marked = true</script><img src=/fetched>`, 1))
	var got string
	tab.Eval(`() => window.marked + " " + getComputedStyle(document.querySelector(".classes")).display`, nil, &got)
	equal(t, "under the policy, a script's mark and the page's style", got, "undefined grid")
}
