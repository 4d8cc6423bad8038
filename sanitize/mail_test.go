package sanitize

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func TestEmailIsForWebmail(t *testing.T) {
	check(t, Config{Policy: policy.Email()},
		`<img src="/logout" alt="a"><p style="background:url(/logout)">b</p>`, `<img alt="a"><p>b</p>`,
		`<base href="https://example.com/"><img src="/a">`, `<img src="https://example.com/a">`,
		`<div class="gmail_quote"><blockquote type="cite">a</blockquote></div><div class="moz-cite-prefix">b</div>`, same,
	)
	result, _ := mustNew(t, Config{Policy: policy.Email().BlockRemoteImages()}).Lint(`<img src="https://example.com/a" alt="a">`)
	if len(result.Findings) != 1 || result.Findings[0].Rule != "remote-image" {
		t.Errorf("got %+v", result.Findings)
	}
}

// readLooks writes a page into a frame in which no script runs. It returns, for
// each element that a selector finds, how each visible word of it looks.
const readLooks = `({page, width, roots}) => {
	document.body.innerHTML = '<iframe sandbox="allow-same-origin" style="border:0;height:900px"></iframe>';
	const frame = document.body.firstChild, doc = frame.contentDocument;
	frame.style.width = width + 'px';
	doc.open();
	doc.write(page);
	doc.close();
	const style = e => doc.defaultView.getComputedStyle(e);
	return [...doc.querySelectorAll(roots)].map(root => {
		const words = [], texts = doc.createTreeWalker(root, NodeFilter.SHOW_TEXT);
		while (texts.nextNode()) {
			const parent = texts.currentNode.parentElement, own = style(parent);
			if (!parent.checkVisibility({visibilityProperty: true, opacityProperty: true})) continue;
			let ground = parent, block = parent;
			while (ground && style(ground).backgroundColor == 'rgba(0, 0, 0, 0)') ground = ground.parentElement;
			while (style(block).display == 'inline') block = block.parentElement;
			const paint = [own.color, ground ? style(ground).backgroundColor : 'rgb(255, 255, 255)', own.fontFamily, own.fontSize, own.fontWeight, own.fontStyle].join();
			for (const word of texts.currentNode.data.match(/[\p{L}\p{N}]+/gu) ?? []) words.push({word, paint, width: block.offsetWidth});
		}
		return words;
	});
}`

type look struct {
	Word, Paint string
	Width       int
}

func looks(tab *testenv.Tab, page string, width int, roots string) (all [][]look) {
	tab.Eval(readLooks, map[string]any{"page": page, "width": width, "roots": roots}, &all)
	return all
}

// likeness returns the share of words that have the same colour, background and font, in a block of the same width to 2%.
func likeness(sent, shown []look) float64 {
	byWord := map[string][]look{}
	for _, l := range shown {
		byWord[l.Word] = append(byWord[l.Word], l)
	}
	alike := 0
	for _, l := range sent {
		if next := byWord[l.Word]; len(next) > 0 {
			if byWord[l.Word] = next[1:]; next[0].Paint == l.Paint && 50*max(next[0].Width-l.Width, l.Width-next[0].Width) <= l.Width {
				alike++
			}
		}
	}
	return float64(alike+1) / float64(max(len(sent), len(shown))+1)
}

// hostPage has the classes that mails often use, with rules that would show.
func hostPage(fragments ...string) string {
	return `<!DOCTYPE html><style>body{margin:0} .container,.content,.header,.footer,.button,.MsoNormal{color:lime!important;width:9px!important}</style>` +
		`<p class="host container">Inbox <a href="/">link</a></p><section>` + strings.Join(fragments, "</section><section>") + `</section>` +
		`<table class="host"><tr><td class="content"><h1>End</h1></table>`
}

func TestMailLooksAsItWasSent(t *testing.T) {
	tab, mails := testenv.Browser(t), testenv.Real(t, "email")
	asDocument, asFragment := mustNew(t, Config{Policy: policy.Email(), Document: true}), mustNew(t, Config{Policy: policy.Email()})
	noSheets := policy.Email()
	noSheets.StyleSheets = false
	control, unlikeControls := mustNew(t, Config{Policy: noSheets, Document: true}), 0
	unlikeDocuments, unlikeFragments := map[string]float64{}, map[string]float64{}
	for _, width := range []int{800, 375} {
		var fragments []string
		var alone [][]look
		for _, mail := range mails {
			document, _ := asDocument.HTML(mail.HTML)
			fragment, _ := asFragment.HTML(mail.HTML)
			sent, shown := looks(tab, mail.HTML, width, "body")[0], looks(tab, hostPage(fragment), width, "body>section")[0]
			if share := likeness(sent, looks(tab, document, width, "body")[0]); share < 0.98 {
				unlikeDocuments[mail.Name] = share
			}
			if bare, _ := control.HTML(mail.HTML); likeness(sent, looks(tab, bare, width, "body")[0]) < 0.98 {
				unlikeControls++
			}
			if !strings.Contains(fragment, "<hs-body") {
				// Without a sheet, the margin around a mail is the page's.
				sent = looks(tab, mail.HTML+"<style>body{margin:0}</style>", width, "body")[0]
			}
			if share := likeness(sent, shown); share < 0.98 {
				unlikeFragments[mail.Name] = share
			}
			fragments, alone = append(fragments, fragment), append(alone, shown)
		}
		for i, together := range looks(tab, hostPage(fragments...), width, "body>section") {
			if !slices.Equal(together, alone[i]) {
				t.Errorf("%s looks different among the other mails", mails[i].Name)
			}
		}
		if empty := looks(tab, hostPage(), width, ".host"); !reflect.DeepEqual(empty, looks(tab, hostPage(fragments...), width, ".host")) || len(empty) != 2 {
			t.Error("the mails change the page")
		}
	}
	t.Logf("of %d mails, these differ as documents: %v; as fragments: %v; without sheets, %d views differ", len(mails), unlikeDocuments, unlikeFragments, unlikeControls)
	if len(unlikeDocuments) > 1 || len(unlikeFragments) > 1 || unlikeControls < 20 {
		t.Fail()
	}
}

func TestQuirksMailGainsNoGapUnderImages(t *testing.T) {
	out, _ := mustNew(t, Config{Policy: policy.Email()}).HTML(`<html><table cellpadding=0 cellspacing=0><tr><td><img width=50 height=50></table>`)
	testenv.InBothBrowsers(t, func(t *testing.T, tab *testenv.Tab) {
		var height int
		tab.Eval(`html => (document.body.innerHTML = html, document.querySelector('table').offsetHeight)`, out, &height)
		if height != 50 {
			t.Errorf("%s is %d high", out, height)
		}
	})
}

func TestBlockedMailLoadsNothing(t *testing.T) {
	var page atomic.Value
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if r.URL.Path == "/page" {
			fmt.Fprint(w, `<!DOCTYPE html><link rel="icon" href="data:,">`, page.Load())
		} else {
			requests.Add(1)
		}
	}))
	defer server.Close()
	tab, origin := testenv.Browser(t), regexp.MustCompile(`(?i)(https?:)?//[\w.-]+\.\w+`)
	load := func(p *policy.Policy) int32 {
		s, all := mustNew(t, Config{Policy: p}), ""
		for _, mail := range testenv.Real(t, "email") {
			out, _ := s.HTML(origin.ReplaceAllString(mail.HTML, server.URL))
			all += out
		}
		page.Store(all)
		tab.Open(server.URL + "/page")
		tab.Eval(`() => new Promise(done => setTimeout(done, 300))`, nil, nil)
		return requests.Swap(0)
	}
	if blocked, allowed := load(policy.Email().BlockRemoteImages()), load(policy.Email()); blocked != 0 || allowed < 20 {
		t.Errorf("%d requests with the switch, and %d without", blocked, allowed)
	}
}
