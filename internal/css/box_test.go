package css

import (
	"strings"
	"testing"
)

func TestEscapesBox(t *testing.T) {
	for want, style := range map[Problem]string{
		EscapesBox: `
			position:fixed; position:ABSOLUTE; position:sticky; position:-webkit-sticky; p\6fsition:f\69xed;
			position:inherit; position:var(--a); position:var(--a,fixed); -webkit-position:fixed; all:inherit;
			all:var(--a); position-anchor:--a; position-area:top; anchor-name:--a; view-transition-name:a;
			offset-path:path("M0 0L0 -999"); overlay:var(--a); -webkit-box-reflect:above 9px; z-index:999;
			top:-500px; top:-500; left:11em; right:1e9px; bottom:50%; inset:0 -100vw; inset-block-start:-2lh;
			top:var(--a); top:calc(100px + 100px); top:calc((1 + 1)*-100px); top:calc(1px/0); top:calc(1px/.001);
			top:calc(1px/(1 - .999)); top:calc(infinity*1px); top:min(0px,-999px); top:calc(var(--a)*0.00001);
			top:calc(1e30px/1e300*1e272); top:1e999px;
			margin:0 0 0 -9999px; margin-top:-50%; -webkit-margin-before:-99em; margin:calc(0px - 999px);
			text-indent:-9999px; letter-spacing:-999px; word-spacing:-99em;
			padding:2000px; border:999px solid; border-top-width:99em; border:var(--a); border-image-outset:99;
			border-image:linear-gradient(red,red) 1//100vmax; border-image:var(--a);
			box-shadow:0 0 0 100vmax red; text-shadow:0 -999px; outline:999px solid; outline-offset:999px;
			-webkit-text-stroke:999px; text-decoration:underline 999px; text-underline-offset:-999px;
			font-size:999px; font:bold 99em/0 a; font-size-adjust:99; zoom:9; zoom:900%; math-depth:-30;
			filter:drop-shadow(0 -999px red); filter:blur(60px) blur(60px); filter:url(#a); filter:var(--a);
			transform:translateY(-999px); transform:translate(99px) translate(99px); -webkit-transform:scale(9);
			transform:scale(1.2) scale(1.2); transform:scaleY(-1); transform:rotate(90deg); transform:skew(1.5rad);
			transform:matrix(1,0,0,1,0,-999); transform:perspective(1px); transform:translateZ(1px);
			transform:var(--a); transform:inherit; transform-origin:0 -9999px;
			transform:scale(-1); transform:scale(1,-1); transform:scaleX(-9); scale:-1; scale:-1 -1;
			padding-top:100%; padding-bottom:999%; border:solid var(--a); border-width:1px var(--a);
			border-inline-width:1px var(--a); border:999px var(--a); outline:solid var(--a); border:1px calc(var(--a));
			translate:0 -999px; translate:0 0 1px; scale:900%; scale:calc(9); rotate:.25turn; rotate:x 1deg`,
		None: `
			position:relative; position:static; position:initial; all:unset; z-index:1; z-index:-1;
			top:-3.063em; top:3.0pt; left:auto; top:0; top:calc(1em/2 + 2*3px); vertical-align:-3.821ex;
			margin:0 auto; margin-left:600px; margin-left:-.25in; margin-bottom:-0.549em; margin:inherit;
			text-indent:-18.0pt; text-indent:-1.5in; letter-spacing:-.02em; padding:40px 5%; padding-left:320px;
			border:1px solid rgb(200,200,200); border-radius:9999px; border-top-color:var(--a);
			border-image:url(a) 300/1px; border-image-outset:0; outline:transparent solid 1px;
			box-shadow:0 25px 50px -12px rgba(255,255,255,.25); text-shadow:0 1px 0 white;
			font:oblique 14deg 700 12px/1.4 a; font-size:clamp(1rem,2vw,3rem); font-size:300%; zoom:1;
			-webkit-text-size-adjust:100%; filter:drop-shadow(0 1px 2px rgb(255 0 0)) hue-rotate(180deg);
			transform:none; transform:translateY(-4px) scale(.5,1.1) rotate(-2deg); transform:translateZ(0);
			transform:scaleX(-1); transform:scale(-1,1); scale:-1 1; padding-bottom:56.25%; padding-bottom:177.78%;
			border:1px solid var(--a); border-left:thin var(--a) var(--b,red); outline:2px solid var(--a);
			transform-origin:100% top; scale:1; width:2048px; background-position:-999px 0; --top:-999px`,
	} {
		declarations := scan(style)
		if len(declarations) != strings.Count(style, ";")+1 {
			t.Fatalf("%v: read %d declarations", want, len(declarations))
		}
		for _, d := range declarations {
			if d.Problem != want {
				t.Errorf("%s: got %v, want %v", style[d.Start:d.End], d.Problem, want)
			}
		}
	}
}

func TestUnclips(t *testing.T) {
	for style, want := range map[string]bool{
		"overflow:visible": true, "overflow-y:auto": true, "overflow:var(--a)": true, "all:initial": true,
		"overflow:Hidden": false, "overflow-wrap:anywhere": false, "color:red": false,
	} {
		if d := scan(style)[0]; Unclips(d.Property, d.Value) != want {
			t.Errorf("%s: want %v", style, want)
		}
	}
}
