package sanitize

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/internal/box"
	"github.com/htmlsieve/htmlsieve/internal/soup"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func boxed(content string) string { return `<div style="` + box.Style + `">` + content + "</div>" }

// clickThief takes every click on the page above it, unless it is boxed.
const clickThief = `<a href="/x" style="display:block;position:relative;font-size:200px;margin:-10em 0 0 -10em;width:9000px;height:9000px" rel="nofollow">X</a>`

var escapes = []string{
	clickThief,
	strings.Repeat(`<div style="position:relative;top:-150px">`, 4) + "X" + strings.Repeat("</div>", 4),
	`<div style="display:flex;width:0;height:0;justify-content:center;align-items:center"><div style="min-width:900px;height:200px;background:red"></div></div>`,
	`<math><mpadded voffset="4em"><mi>x</mi></mpadded></math>`,
	`<ol start="1000000000"><li>a</li></ol>`,
	`<h1><div><h1><div><h1><ol><li>a</li></ol></h1></div></h1></div></h1>`,
	`<div style="height:0"><p>a</p><p>b</p><p>c</p></div>`,
}

func TestWhatNeedsTheBox(t *testing.T) {
	rich := Config{Policy: policy.Rich()}
	for _, src := range escapes {
		check(t, rich, src, boxed(src))
	}
	check(t, rich,
		`<p style="color:red;font-weight:bold;font-family:serif">a</p>`, same,
		`<b style="font-size:2em">a</b><li style="font-size:2em">`, `<b style="font-size:2em">a</b><ul><li style="font-size:2em"></li></ul>`,
		`<math><mpadded depth="0"></mpadded></math>`, boxed(`<math><mpadded depth="0"></mpadded></math>`),
		"<math><mi>a</mi></math><h2>b</h2>", same,
		"<math><mi><h2>a</h2></mi></math>", boxed("<math><mi><h2>a</h2></mi></math>"),
		`<p style="position:fixed">a</p>`, "<p>a</p>",
		// The wrapper is never doubled, kept without need, or closed early.
		boxed(boxed(clickThief))+clickThief, boxed(clickThief+"<br>"+clickThief),
		boxed("a"), "a",
		"</div>"+clickThief, boxed(clickThief),
	)
	theirs := bluemonday.NewPolicy().AllowElements("p").AllowStyles("margin-top").Globally()
	check(t, Config{Policy: policy.FromBluemonday(theirs)}, `<p style="margin-top: -9em">a</p>`, boxed(`<p style="margin-top: -9em">a</p>`))
	check(t, Config{Policy: policy.Rich(), Context: "ul"}, "<li><math><mi><li>a", "<li><math><mi>a</mi></math></li>")
	check(t, Config{Policy: policy.Rich(), PaintContained: true}, clickThief, same)
	check(t, Config{Policy: policy.Rich(), Context: "p"}, `<b style="color: red; margin: -9em">a</b>`, `<b style="color: red">a</b>`)
}

func TestBidiControlsEndWithInlineOutput(t *testing.T) {
	check(t, Config{Context: "span"},
		"a\u202Eb", "a\u202Eb\u202C",
		"\u2067a\u202Eb", "\u2067a\u202Eb\u202C\u2069",
		"\u202Ea\u202C", same,
	)
}

// stackOutputs puts each output in a plain div. Each div has its top, or else its bottom, on one line,
// and a cover hides their side of it. It returns the outputs that take a click on the other side or widen the page.
const stackOutputs = `({outputs, above}) => {
	document.documentElement.style.cssText = 'background:white;overflow:hidden';
	document.body.style.margin = 0;
	const edge = above ? 'top:300px' : 'bottom:calc(100% - 300px)';
	document.body.innerHTML = '';
	const page = document.body.appendChild(document.createElement('div'));
	page.style.cssText = 'position:relative;width:700px;height:600px';
	const slots = outputs.map(html => {
		const slot = page.appendChild(document.createElement('div'));
		slot.style.cssText = 'position:absolute;left:150px;width:400px;display:flow-root;' + edge;
		slot.appendChild(document.createElement('div')).innerHTML = html;
		return slot;
	});
	// Glyphs, borders and small paddings of plain inline content reach a little past their line.
	const cover = page.appendChild(document.createElement('div'));
	cover.style.cssText = 'position:absolute;z-index:2147483647;background:white;left:142px;width:416px;height:9000px;' + edge.replace('300px', above ? '292px' : '308px');
	const bad = new Set(slots.filter(slot => slot.scrollWidth > slot.clientWidth + 8));
	for (let x = 5; x < 700; x += 45) for (let y = 5; y < 600; y += 20) {
		const hit = document.elementFromPoint(x, y);
		if (hit != page && hit != cover) bad.add(slots.find(slot => slot.contains(hit)));
	}
	return slots.flatMap((slot, i) => bad.has(slot) ? [outputs[i]] : []);
}`

// leavers returns the outputs that paint, take a click or need room outside their div.
func leavers(t *testing.T, tab *testenv.Tab, outputs []string) (bad []string) {
	for _, above := range []bool{true, false} {
		if tab.Eval(stackOutputs, map[string]any{"outputs": outputs, "above": above}, &bad); len(bad) > 0 {
			return bad
		}
		if isBlank(screenshot(t, tab)) {
			continue
		} else if len(outputs) == 1 {
			return outputs
		}
		half := len(outputs) / 2
		return append(leavers(t, tab, outputs[:half]), leavers(t, tab, outputs[half:])...)
	}
	return nil
}

func screenshot(t *testing.T, tab *testenv.Tab) image.Image {
	picture, err := png.Decode(bytes.NewReader(tab.Screenshot()))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func isBlank(picture image.Image) bool {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); r&g&b != 0xffff {
				return false
			}
		}
	}
	return true
}

func TestStyledSoupsStayInTheirDiv(t *testing.T) {
	testenv.InBothBrowsers(t, func(t *testing.T, tab *testenv.Tab) {
		tab.Resize(700, 600)
		for _, src := range append(escapes, `<p style="box-shadow:0 0 0 40px red">a</p>`) {
			if len(leavers(t, tab, []string{src})) == 0 {
				t.Errorf("the test does not see that this leaves: %s", src)
			}
		}
		for _, preset := range []string{"rich", "email"} {
			s := mustNew(t, Config{Policy: mustPreset(t, preset)})
			sources := slices.Clone(escapes)
			for seed := range 5000 {
				sources = append(sources, soup.Styled(seed))
			}
			for batch := range slices.Chunk(sources, 500) {
				for i, src := range batch {
					batch[i], _ = s.HTML(src)
				}
				for _, out := range leavers(t, tab, batch) {
					t.Errorf("%s: %s", preset, out)
				}
			}
		}
	})
}

func TestResponsiveEmbedsKeepTheirSize(t *testing.T) {
	p := policy.Rich()
	p.Iframes.Hosts = []string{"video.example"}
	s := mustNew(t, Config{Policy: p})
	testenv.InBothBrowsers(t, func(t *testing.T, tab *testenv.Tab) {
		for padding, height := range map[string]int{"padding-bottom:56.25%;height:0": 225, "padding:75% 0 0 0": 300} {
			out, _ := s.HTML(`<div style="position:relative;` + padding + `"><iframe src="https://video.example/1" ` +
				`style="position:absolute;top:0;left:0;width:100%;height:100%;border:0"></iframe></div>`)
			var got [3]int
			tab.Eval(`html => {
				document.body.innerHTML = '<div style="width:400px">' + html.replace(' src=', ' title=') + '</div>';
				const frame = document.querySelector('iframe');
				return [frame.offsetWidth, frame.offsetHeight, document.body.offsetHeight];
			}`, out, &got)
			if got != [3]int{400, height, height} {
				t.Errorf("%s has the size %v", out, got)
			}
		}
	})
}
