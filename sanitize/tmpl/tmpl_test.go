package tmpl_test

import (
	"errors"
	"html/template"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/tmpl"
)

func render(t *testing.T, page, src string) (string, error) {
	t.Helper()
	s, err := sanitize.New(sanitize.Config{Limits: limits.Limits{Depth: 2}})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err = template.Must(template.New("").Funcs(tmpl.Funcs(s)).Parse(page)).Execute(&out, src)
	return out.String(), err
}

func TestPastALimit(t *testing.T) {
	const deep = "<b><i><u>x"
	out, err := render(t, "<div>{{sanitize .}}</div>", deep)
	if limit, ok := errors.AsType[*limits.Error](err); !ok || limit.Limit != limits.Depth || out != "<div>" {
		t.Errorf("sanitize gives %q, %v", out, err)
	}
	out, err = render(t, "<div>{{sanitizeOrEscape .}}</div>", deep)
	if err != nil || out != "<div>&lt;b&gt;&lt;i&gt;&lt;u&gt;x</div>" {
		t.Errorf("sanitizeOrEscape gives %q, %v", out, err)
	}
}

func TestOtherPlacesStillEscape(t *testing.T) {
	for page, want := range map[string]string{
		`<p title="{{sanitize .}}">`:          `<p title="&#34;x">`,
		`<textarea>{{sanitize .}}</textarea>`: `<textarea>&lt;b&gt;&#34;x&lt;/b&gt;</textarea>`,
		`<script>a = {{sanitize .}}</script>`: `<script>a = "\u003cb\u003e\"x\u003c/b\u003e"</script>`,
	} {
		if got, err := render(t, page, `<b>"x`); got != want || err != nil {
			t.Errorf("%s gives %q, %v", page, got, err)
		}
	}
}
