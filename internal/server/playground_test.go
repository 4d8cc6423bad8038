package server

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// A view is what the playground shows.
type view struct {
	Output, Problem, Marked, Before, After, Preview, Title string
	Marks, Selections                                      []string
	// Overflow is how far the textarea's text runs past the marked copy, in pixels.
	Overflow int
}

// look makes the changes as a user would, waits for the answer, and clicks each finding.
const look = `async (changes) => {
	const $ = (id) => document.getElementById(id), all = (query) => [...document.querySelectorAll(query)];
	const idle = async () => { while (document.body.ariaBusy !== "false") await new Promise((r) => setTimeout(r, 10)); };
	await idle();
	for (const [id, value] of Object.entries(changes ?? {})) {
		$(id).value = value;
		$(id).dispatchEvent(new Event(id === "source" ? "input" : "change", { bubbles: true }));
	}
	await idle();
	const side = (other) => [...$("diff").childNodes].filter((n) => n.localName !== other).map((n) => n.textContent).join("");
	const source = $("source");
	return {
		Output: $("output").textContent, Problem: $("problem").textContent, Marked: $("marked").textContent,
		Before: side("ins"), After: side("del"), Preview: $("preview").srcdoc, Title: document.title,
		Marks: all("mark.error").map((m) => m.textContent), Overflow: source.scrollHeight - source.clientHeight,
		Selections: all("#findings button").map((b) => (b.click(), source.value.slice(source.selectionStart, source.selectionEnd))),
	};
}`

type tab struct {
	t *testing.T
	*testenv.Tab
}

func (b tab) look(changes map[string]string) (v view) {
	b.t.Helper()
	b.Eval(look, changes, &v)
	return v
}

// shoot saves a screenshot where go test -artifacts keeps it.
func (b tab) shoot(name string) {
	b.t.Helper()
	b.Eval("() => new Promise((r) => setTimeout(r, 300))", nil, nil)
	if err := os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), b.Screenshot(), 0o644); err != nil {
		b.t.Fatal(err)
	}
}

// bystander listens as another site would, and counts the connections that it gets.
func bystander(t *testing.T) (url string, connections *atomic.Int32) {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	connections = new(atomic.Int32)
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			connections.Add(1)
			conn.Close()
		}
	}()
	return "http://" + l.Addr().String(), connections
}

func TestPlaygroundInChromium(t *testing.T) {
	b := tab{t, testenv.Browser(t)}
	embeds := policy.UGC()
	embeds.Iframes.Hosts = []string{"127.0.0.1"}
	s := start(t, Config{Policies: []Policy{{"embeds", embeds}}})
	b.Resize(1280, 800)
	b.Open("http://" + s.addr + "/")
	if v := b.look(nil); !strings.Contains(v.Output, "<b>espresso</b>") || len(v.Marks) == 0 {
		t.Errorf("it opens with %+v", v)
	}
	b.shoot("start")

	// Each kind of character has another length in UTF-8 than in UTF-16.
	src := "\uFEFF" + strings.Repeat("é 語 😀 مرحبا\t", 150) + "\n" +
		`<a href="javascript:語😀()">😀</a><img src=x onerror="document.title='ran'"></textarea><script>document.title='ran'</script>` + "\n"
	want, err := sanitize.Default().Lint(src)
	if err != nil {
		t.Fatal(err)
	}
	var spans []string
	for _, f := range want.Findings {
		spans = append(spans, src[f.Start:f.End])
	}
	v := b.look(map[string]string{"source": src})
	if !slices.Equal(v.Selections, spans) || !slices.Contains(v.Marks, "javascript:語😀()") || !strings.HasPrefix(v.Marked, src) || v.Overflow != 0 {
		t.Errorf("marks %q, selections %q, overflow %d, want %q", v.Marks, v.Selections, v.Overflow, spans)
	}
	if v.Output != want.HTML || v.Before != src || v.After != want.HTML || !strings.HasSuffix(v.Preview, want.HTML) || v.Title == "ran" {
		t.Errorf("got %+v", v)
	}
	b.shoot("scripts")

	if v := b.look(map[string]string{"source": strings.Repeat("<div>", 500)}); !strings.Contains(v.Problem, "depth limit") || v.Output != "" {
		t.Errorf("past a limit: %+v", v)
	}
	b.shoot("limit")
	if v := b.look(map[string]string{"source": "<b>a</b>", "policy": "strict"}); v.Output != "a" || v.Problem != "" {
		t.Errorf("with strict: %+v", v)
	}

	other, connections := bystander(t)
	remote := strings.ReplaceAll(`<a href="URL/link" target="_self" style="display:block;height:90px;color:white;background:teal">A link</a>`+
		`<img src="URL/img" srcset="URL/srcset 2x" alt="remote"><video src="URL/video" poster="URL/poster"></video>`+
		`<table background="URL/table"><tr><td style="background-image:url(URL/css)">cell</table>`, "URL", other)
	remote += `<iframe src="` + strings.Replace(other, "http", "https", 1) + `/frame"></iframe>`
	for _, c := range [][2]string{{"embeds", "/frame"}, {"rich", "/video"}, {"email", "/css"}} {
		if v := b.look(map[string]string{"source": remote, "policy": c[0]}); !strings.Contains(v.Preview, c[1]) {
			t.Errorf("%s leaves the preview no %s to load: %s", c[0], c[1], v.Preview)
		}
		b.shoot(c[0])
	}
	var link [2]float64
	b.Eval(`() => { const box = document.getElementById("preview").getBoundingClientRect(); return [box.x + 50, box.y + 50]; }`, nil, &link)
	b.Click(int(link[0]), int(link[1]))
	b.shoot("clicked")
	if n := connections.Load(); n != 0 {
		t.Errorf("the preview made %d connections", n)
	}

	b.Resize(390, 800)
	b.look(map[string]string{"source": "<tr><td onclick=go()>a<td>b", "place": "context=tbody"})
	b.Eval(`() => document.getElementById("preview").scrollIntoView()`, nil, nil)
	b.shoot("phone")
	if err := s.stop(); err != nil {
		t.Fatal(err)
	}
	if v := b.look(map[string]string{"source": "a"}); !strings.Contains(v.Problem, "did not answer") {
		t.Errorf("with no service: %+v", v)
	}
}

// A form on any site can make a browser show the answer to a POST as a page.
func TestAnswerIsNoPageOfTheOrigin(t *testing.T) {
	b := tab{t, testenv.Browser(t)}
	s := start(t, Config{})
	other, connections := bystander(t)
	b.Eval(`([action, name]) => {
		const form = Object.assign(document.createElement("form"), { action, method: "post", enctype: "text/plain" });
		form.append(Object.assign(document.createElement("input"), { name }));
		document.body.append(form);
		form.submit();
	}`, []string{"http://" + s.addr + "/v1/clean", "<img src=" + other + "/img>"}, nil)
	for url := "about:blank"; url == "about:blank"; {
		b.Do("/url", nil, &url)
	}
	var got []any
	b.Eval(`async () => { await document.images[0].decode().catch(() => {}); return [origin, location.pathname]; }`, nil, &got)
	if !slices.Equal(got, []any{"null", "/v1/clean"}) || connections.Load() != 0 {
		t.Errorf("the page is %v, and made %d connections", got, connections.Load())
	}
}
