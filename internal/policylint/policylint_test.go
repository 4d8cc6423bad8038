package policylint

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func warnings(t *testing.T, text string) (list []string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("p", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := policy.Load("p")
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range Warnings(f) {
		list = append(list, w.Error())
	}
	return list
}

func TestWarnings(t *testing.T) {
	got := warnings(t, `version: 1
extends: email
elements:
  Tabel: {}
  a:
    attributes: [taget, herf]
    force: {rell: nofollow}
    require: [href, tilte]
    classes: [“note”]
drop: [fotter]
styles:
  - cursor
  - colour
`)
	want := []string{
		`p:4: elements.tabel: no standard has this element: did you mean "table"?`,
		`p:6: elements.a.attributes.herf: no standard has this attribute: did you mean "href"?`,
		`p:6: elements.a.attributes.taget: no standard has this attribute: did you mean "target"?`,
		`p:7: elements.a.force.rell: no standard has this attribute: did you mean "rel"?`,
		`p:8: elements.a.require.tilte: no standard has this attribute: did you mean "title"?`,
		`p:9: this line has a curly quote (U+201C): type " or ' (if it belongs to a value, put the value in plain quotes)`,
		`p:10: drop.fotter: no standard has this element: did you mean "footer"?`,
		`p:13: styles.colour: no standard has this CSS property: did you mean "color"?`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestPresetsHaveNoWarning(t *testing.T) {
	for _, name := range policy.Presets() {
		p, err := policy.Preset(name)
		if err != nil {
			t.Fatal(err)
		}
		text, err := p.YAML()
		if err != nil {
			t.Fatal(err)
		}
		if got := warnings(t, string(text)); got != nil {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestSuggestions(t *testing.T) {
	on := func(key string) func(string) string {
		return func(name string) string { return meantAttribute(key, name) }
	}
	for _, c := range []struct {
		meant func(string) string
		// names holds typed=meant, or a name that is in order.
		names string
	}{
		{meantElement, `tabel=table dvi=div spn=span strog=strong centre=center blockqoute=blockquote figcapton=figcaption
			svg:lineargradiant=svg:linearGradient svg:cirle=svg:circle math:mfarc=math:mfrac
			my-table ta-ble o:p v:shape * svg:* spoiler mention user url tag quote rtc xmp listing svg:tref math:mscarry`},
		{on("a"), `taget=target scr=src atl=alt clss=class colour=color bgcolour=bgcolor aria-labeledby=aria-labelledby rel:=rel
			dat-*=data-* arai-*=aria-* widht=width colspans=colspan
			data-taget data-* aria-* clss* x-data v-hidden ng-href hx-target ref key foo uid rev axis char lowsrc vlink
			bordercolorlight itemprop typeof xml:lang aria-description`},
		{on("*"), `veiwbox=viewbox viewBox fill`},
		{on("svg:path"), `veiwbox=viewBox stroke-witdh=stroke-width xlink:herf=xlink:href clss=class k1 in2 refX`},
		{on("math:mo"), `strechy=stretchy fence lspace rquote`},
		{meantProperty, `colour=color backround-colour=background-color Font-Wieght=font-weight marign=margin
			--colour -webkit-box-flex -moz-appearance mso-hide mso-bidi-font-size zoom speak src word-wrap tab-stops`},
	} {
		for pair := range strings.FieldsSeq(c.names) {
			typed, want, _ := strings.Cut(pair, "=")
			if got := c.meant(typed); got != want {
				t.Errorf("%s: got %q, want %q", typed, got, want)
			}
		}
	}
}

func TestSanitizeDoesNotLinkTheLists(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "../../sanitize").Output()
	if deps := string(out); err != nil || !strings.Contains(deps, "/sanitize/policy\n") || strings.Contains(deps, "policylint") {
		t.Errorf("go list: %v\n%s", err, out)
	}
}
