package css

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

// The element stays out of the page, so that no URL is fetched.
const compareInChromium = `cases => {
	const element = document.createElement("div"), style = element.style;
	const list = () => [...style].map(p => p + ":" + style.getPropertyValue(p) + style.getPropertyPriority(p)).sort().join(";");
	const parse = text => { element.setAttribute("style", text); return list() };
	const faults = [];
	let understood = 0;
	for (const c of cases) {
		// No spill: the attribute means what its declarations mean one by one.
		const whole = parse(c.Output + "; order: 7");
		if (style.order != "7" || /fixed|absolute|sticky/.test(style.position)) faults.push("escaped: " + JSON.stringify(c));
		parse("order: 7");
		for (const important of [false, true])
			for (const d of c.Kept ?? [])
				if (d.Important == important) style.setProperty(d.Property, d.Value, important ? "important" : "");
		if (list() != whole) faults.push("spilled: " + JSON.stringify([c.Output, whole, list()]));

		// No change: each declaration means what the author's spelling meant.
		for (const d of c.Kept ?? []) {
			if (!d.Source) continue;
			const want = parse(d.Source), got = parse(d.Property + ": " + d.Value + (d.Important ? " !important" : ""));
			if (got != want) faults.push("changed: " + JSON.stringify([d, got, want]));
			if (want) understood++;
		}
	}
	return {faults, understood};
}`

func TestChromiumAgrees(t *testing.T) {
	tab := testenv.Browser(t)
	type kept struct {
		Declaration
		Source string
	}
	type testCase struct {
		Output string
		Kept   []kept
	}
	r := rand.New(rand.NewPCG(5, 6))
	cases := make([]testCase, 20000)
	for i := range cases {
		style := mix(r)
		declarations := scan(style)
		cases[i].Output = join(declarations)
		for _, d := range declarations {
			if d.Problem != None {
				continue
			}
			source := style[d.Start:d.End]
			// Chromium gives a custom property back as spelled, and in calc() a
			// comment that we make a space can mend "1px/**/+ 2px".
			if strings.HasPrefix(d.Property, "--") || strings.Contains(d.Value, "calc(") && strings.Contains(source, "/*") {
				source = ""
			}
			cases[i].Kept = append(cases[i].Kept, kept{d, source})
		}
	}
	var result struct {
		Faults     []string
		Understood int
	}
	tab.Eval(compareInChromium, cases, &result)
	for _, fault := range result.Faults[:min(len(result.Faults), 20)] {
		t.Error(fault)
	}
	t.Logf("%d faults; Chromium understood %d of the declarations compared", len(result.Faults), result.Understood)
	if result.Understood < len(cases)/4 {
		t.Error("too few of the mixes are valid CSS")
	}
}

func TestChromiumKnowsProperties(t *testing.T) {
	var unknown []string
	testenv.Browser(t).Eval(`names => names.filter(name => !CSS.supports(name, "initial"))`, Properties(), &unknown)
	for _, name := range unknown {
		if !strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "mso-") {
			t.Errorf("unknown property %s", name)
		}
	}
}
