package css

import (
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

func anyURL(raw string) (string, bool) { return raw, true }

func scan(style string) []Declaration {
	return slices.Collect(new(Scanner).Declarations(style, anyURL))
}

// join writes the declarations that have no problem.
func join(declarations []Declaration) string {
	var kept []string
	for _, d := range declarations {
		if d.Problem == None {
			kept = append(kept, string(d.AppendTo(nil)))
		}
	}
	return strings.Join(kept, Separator)
}

func TestCanonical(t *testing.T) {
	for _, tt := range []struct{ in, want string }{
		{"", ""},
		{" ; ;; ", ""},
		{"color: red !important", "color: red !important"},
		{"COLOR : Red!/**/ IMPORTANT ;", "color: Red !important"},
		{`color:red!\69mportant`, "color: red !important"},
		{"margin:0\r\n\t auto;padding:0", "margin: 0 auto; padding: 0"},
		{`font:12px/1.4 'A B',"C",宋体`, `font: 12px/1.4 'A B',"C",宋体`},
		{"--Brand:#FFF;color:var(--Brand, red)", "--Brand: #FFF; color: var(--Brand, red)"},
		{"width:calc((1px + 2%)*3)", "width: calc((1px + 2%)*3)"},
		{"grid-template-columns:[a] 1fr", "grid-template-columns: [a] 1fr"},

		// Escapes.
		{`\63olor:\72 e\d`, `color: re\d `},
		{`color:\72 \65 \000064`, "color: red"},
		{`color:#\66 ff`, "color: #fff"},
		{`color:\72gb(1,2,3)`, "color: rgb(1,2,3)"},
		{`width:1\70x`, "width: 1px"},
		{`a:1\65 3`, `a: 1\65 3`},
		{`a:1\65+3`, `a: 1e +3`},
		{`a:\75+1`, `a: u +1`},
		{`a:\31 x -\31 x \- x`, `a: \31 x -\31 x \2d  x`},
		{`a:b\;position\:fixed`, `a: b\3b position\3a fixed`},
		{`a:\0 \110000 \d800`, "a: \uFFFD\uFFFD\uFFFD"},
		{`a:"\41\"\\\a '"`, `a: "A\22 \5c \a '"`},
		{"a:'b\\\nc\x00'", "a: 'bc\uFFFD'"},

		// Comments separate tokens.
		{"/*a*/color/*b*/:/*;*/red/*c", "color: red"},
		{"width:1/**/px", "width: 1 px"},
		{"a://**/*", "a: / *"},

		// The end of the input closes everything.
		{"color:rgb(1,2,3", "color: rgb(1,2,3)"},
		{"a:calc((1;b:c", ""},
		{"a:[calc((1", "a: [calc((1))]"},
		{"a:'b;c:d", "a: 'b;c:d'"},
		{`a:"b\"`, `a: "b\22 "`},
		{`a:"b\`, `a: "b"`},
		{`a:"`, `a: ""`},

		// URLs.
		{"a:URL( b;c.png )", `a: url(b;c.png)`},
		{`fill:url("#b") url('/c.png?d=%20&e')`, `fill: url(#b) url(/c.png?d=%20&e)`},
		{`background:url(#b) red`, `background: none red`},
		{`a:url("b'") url(b{) url(é)`, `a: url("b'") url("b{") url("é")`},
		{`a:url( 'b")' ) url()`, `a: url("b\22 )") url("")`},
		{`a:u\72l(b/*c*/);d:e`, `a: url("b/*c*/"); d: e`},
		{`a:\url(\62\))`, `a: url("b)")`},
		{`a:url(b\  )`, `a: url("b ")`},
		{`a:url(b\)`, `a: url("b)")`},
		{`a:url("b`, `a: url(b)`},

		// A bad declaration ends where a browser ends it.
		{"a;color:red", "color: red"},
		{"a:{;b:c;};color:red", "color: red"},
		{"a:(];b:c);color:red", "color: red"},
		{"a:'b\n;color:red", "color: red"},
		{"opacity:0 url(a b');position:fixed;')", ""},
	} {
		if got := join(scan(tt.in)); got != tt.want {
			t.Errorf("%q: got %q, want %q", tt.in, got, tt.want)
		}
		checkInvariants(t, tt.in)
	}
}

func TestProblems(t *testing.T) {
	for want, styles := range map[Problem][]string{
		Malformed: {
			"color", "color:", ":red", "color red", "*zoom:1", "a:b:c", "a:b}", "a:b)", "a:(b)", "a:<!--", "a:@b",
			"a:!important", "a:b!", "a:b!ie", "a:b!important c", "a:b!important!important", "a:calc(1!important)",
			`a\:b:c`, `a:b\`, "a:b\x00", "a:url(b c)", "a:url(url(b))", "a:u+26", "@import 'a'",
		},
		Script: {
			"width:expression(go())", `width:e\78 pression(go())`, "a:calc(EXPRESSION(1))", "a b expression(1)",
			"behavior:url(a.htc)", "-ms-behavior:url(a)", "_behavior:url(a)", `-moz-b\69nding:url(a)`, "-o-link:'a'",
		},
		FunctionNotAllowed: {
			"a:image-set('b' 1x)", "a:-webkit-image-set('b' 1x)", "a:image('b')", "a:src('b')", "a:attr(b)",
			"a:-moz-element(#b)", "a:paint(b)", "top:anchor(top)", "a:if(b)", "a:var(--b, image-set('c'))",
			"--a:url(b)", "--a:image-set('b')", "a:calc(--b(1))", `a:calc(\2d-b(1))`, `a:\\url(b)`,
			"a:expr/**/ession(1)", "filter:progid:DXImageTransform.Microsoft.Alpha(opacity=1)",
		},
		TooLong: {
			"a:" + strings.Repeat("b", MaxLength+1), strings.Repeat("a", MaxLength+1) + ":b",
			"a:" + strings.Repeat("calc(", MaxDepth+1), "a:'" + strings.Repeat("\x01", MaxLength/2),
		},
		None: {
			"scroll-behavior:smooth", "a:'expression(1)'", "a:" + strings.Repeat("b", MaxLength),
			"a:" + strings.Repeat("calc(", MaxDepth), "a:url(" + strings.Repeat("b", 100*MaxLength) + ")",
		},
	} {
		for _, style := range styles {
			if got := scan(style); len(got) != 1 || got[0].Problem != want {
				t.Errorf("%.60q: got %.200v, want one that is %v", style, got, want)
			}
		}
	}
}

func TestOffsets(t *testing.T) {
	const style = " /*a*/ Color : red ! important /*b*/ ;; oops here ;a:u\\72l(b) "
	var got []string
	for _, d := range scan(style) {
		got = append(got, style[d.Start:d.End])
	}
	if want := []string{"Color : red ! important", "oops here", `a:u\72l(b)`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestURLFunc(t *testing.T) {
	var asked []string
	hook := func(raw string) (string, bool) {
		asked = append(asked, raw)
		return raw + "\");\n\\", raw != "no"
	}
	var s Scanner
	got := slices.Collect(s.Declarations(`a:url(\61) b url('c');d:url(no);e:url(unasked) attr(f)`, hook))
	if want := `url("a\22 );\a \5c ") b url("c\22 );\a \5c ")`; got[0].Value != want {
		t.Errorf("got %q, want %q", got[0].Value, want)
	}
	if got[1].Problem != URLRefused || got[1].Value != "" {
		t.Errorf("a refused URL gave %+v", got[1])
	}
	if want := []string{"a", "c", "no"}; !slices.Equal(asked, want) {
		t.Errorf("asked about %q, want %q", asked, want)
	}
	if _, problem := s.Value("", "url(a)", nil); problem != URLRefused {
		t.Errorf("a nil URLFunc gave %v", problem)
	}
}

func TestValue(t *testing.T) {
	var s Scanner
	for _, tt := range []struct {
		property, in, want string
		problem            Problem
	}{
		{"fill", " url(#g)  red ", `url(#g) red`, None},
		{"", "translate(900,0)scale(1,-1)", "translate(900,0)scale(1,-1)", None},
		{"transform", "translate(900,0)", "translate(900,0)", None},
		{"fill", "red;a:b", "", Malformed},
		{"fill", "red !important", "", Malformed},
		{"fill", "", "", Malformed},
		{"mask", "image-set('a')", "", FunctionNotAllowed},
	} {
		if got, problem := s.Value(tt.property, tt.in, anyURL); got != tt.want || problem != tt.problem {
			t.Errorf("%q: got %q, %v; want %q, %v", tt.in, got, problem, tt.want, tt.problem)
		}
	}
}

func TestReuse(t *testing.T) {
	var s Scanner
	for range s.Declarations("a:calc(;b:c", nil) {
		break
	}
	for _, size := range []int{1, 300, 2, 2 * maxKept, 3} {
		want := "a: url(" + strings.Repeat("b", size) + ")"
		if got := join(slices.Collect(s.Declarations(want, anyURL))); got != want {
			t.Errorf("size %d: got %.40q", size, got)
		}
	}
	if len(s.in.buf) > maxKept {
		t.Errorf("kept a buffer of %d bytes", len(s.in.buf))
	}
}

func TestOnlyTheLexerIsAllocated(t *testing.T) {
	const style = `color: #FFF !important; font: bold 12px/1.4 "Open Sans", Arial; margin:0 auto; position: relative`
	var s Scanner
	allocs := testing.AllocsPerRun(10, func() {
		for d := range s.Declarations(style, anyURL) {
			if d.Problem != None {
				t.Fatal(d)
			}
		}
	})
	if allocs > 3 {
		t.Errorf("%v allocations", allocs)
	}
}

func realStyles(tb testing.TB, kinds ...string) (styles []string) {
	for _, kind := range kinds {
		for _, doc := range testenv.Real(tb, kind) {
			styles = append(styles, doc.Styles()...)
		}
	}
	return styles
}

// TestRealStylesSurvive expects to lose only what is taken out of the flow.
func TestRealStylesSurvive(t *testing.T) {
	total := 0
	for _, style := range realStyles(t, "rich", "email", "paste") {
		checkInvariants(t, style)
		for _, d := range scan(style) {
			total++
			if d.Problem == Malformed && (d.Property == "" || style[d.End-1] == ':') {
				continue // a browser drops it too
			}
			if d.Problem != None && !strings.Contains(style, "absolute") {
				t.Errorf("%v: %s", d.Problem, style[d.Start:d.End])
			}
		}
	}
	t.Logf("%d declarations", total)
}

func TestProperties(t *testing.T) {
	names := Properties()
	if len(slices.Compact(slices.Clone(names))) != len(names) {
		t.Error("a property is listed twice")
	}
	for _, name := range names {
		if d := scan(name + ":initial")[0]; d.Property != name || d.Problem != None {
			t.Errorf("%s: %+v", name, d)
		}
	}
}

func BenchmarkReal(b *testing.B) {
	styles := realStyles(b, "rich", "email", "paste")
	b.SetBytes(int64(len(strings.Join(styles, ""))))
	b.ReportAllocs()
	var s Scanner
	for b.Loop() {
		for _, style := range styles {
			for d := range s.Declarations(style, anyURL) {
				_ = d
			}
		}
	}
}

// BenchmarkCostly shows linear time: each shape has the same speed at both sizes.
func BenchmarkCostly(b *testing.B) {
	for _, shape := range []struct{ name, head, unit string }{
		{"escapes", "color:", `\61 `},
		{"words", "font:", "a "},
		{"commas", "color:", ","},
		{"parentheses", "width:calc", "("},
		{"urls", "color:", "url("},
		{"escaped-urls", "color:", `u\72l(a)`},
		{"backslashes", "a:url(", `\\`},
		{"ranges", "a:", "u+aaaaaaa"},
		{"declarations", "", "top:0;"},
		{"calculations", "", "top:" + strings.Repeat("calc(", MaxDepth) + strings.Repeat("1 + ", 999) + strings.Repeat(")", MaxDepth) + ";"},
	} {
		for name, size := range map[string]int{"500KB": 500e3, "5MB": 5e6} {
			style := shape.head + strings.Repeat(shape.unit, size/len(shape.unit))
			b.Run(shape.name+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(style)))
				b.ReportAllocs()
				for b.Loop() {
					for d := range new(Scanner).Declarations(style, anyURL) {
						_ = d
					}
				}
			})
		}
	}
}
