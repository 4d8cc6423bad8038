package sanitize

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/corpus"
)

// stageShapes are costly for our own stages, and not for a parser. Each "N" repeats what stands between its brackets.
var stageShapes = []string{
	`<span title="N[&amp;]">N[<math></math>]</span><span aria-hidden=true>x</span>`,
	`<span class=a>N[<math></math>]</span><span aria-hidden="N[A]">`,
	`<math>N[<mfrac><mn>1</mn><mi>a</mi></mfrac>]`,
	`<base href="https://a.example/N[a]">N[<a href=b>c</a>]`,
	`<div align="N[&amp;]">N[<p style="text-align:left">a]`,
	`<span style="font-weight:bold;N[a:b;]">N[<i>a</i>]`,
	`<a href="https://a.example/N[a]">N[<b>www.a.example</b>]`,
	`N[1<sup>2</sup>]N[<!---->]N[<del></del>]`,
	`N[www.a.example/(((a@]`,
	`<img data-src="/N[a]">N[<noscript><img src=/b></noscript>]`,
	`<style>.a{display:none}</style><p class="N[a ]">N[<b class=a>c</b>]`,
	`<style>N[@media (1px<width<2px){a{top:0}}]</style>`,
	`<body bgcolor="N[a]" link=red>N[<body a>]`,
	`N[<p onclick=a><script>b</script>]`,
}

var repetition = regexp.MustCompile(`N\[(.*?)\]`)

// TestCostGrowsLinearly counts statements and allocated bytes, which no load on the machine can change.
func TestCostGrowsLinearly(t *testing.T) {
	program := filepath.Join(t.TempDir(), "work")
	goTool(t, "build", "-o", program, "-covermode=count",
		"-coverpkg=./testdata/work,../...,strings,bytes,slices,unicode/utf8,golang.org/x/net/html,github.com/microcosm-cc/bluemonday/...", "./testdata/work")
	cost := func(t *testing.T, src string) (statements, allocated float64) {
		dir := t.TempDir()
		cmd := exec.Command(program)
		cmd.Stdin, cmd.Env = strings.NewReader(src), append(os.Environ(), "GOCOVERDIR="+dir)
		out, err := cmd.Output()
		if _, scanErr := fmt.Sscan(string(out), &allocated); err != nil || scanErr != nil {
			t.Fatal(err, scanErr)
		}
		profile := filepath.Join(dir, "profile")
		goTool(t, "tool", "covdata", "textfmt", "-i", dir, "-o", profile)
		blocks, _ := os.ReadFile(profile)
		for line := range strings.Lines(string(blocks)) {
			if fields := strings.Fields(line); len(fields) == 3 {
				size, _ := strconv.ParseFloat(fields[1], 64)
				count, _ := strconv.ParseFloat(fields[2], 64)
				statements += size * count
			}
		}
		return statements, allocated
	}
	idle, _ := cost(t, "<p>")
	shapes := corpus.Generators()
	for _, shape := range stageShapes {
		shapes = append(shapes, corpus.Generator{Name: shape, Make: func(size int) string {
			share := size / strings.Count(shape, "N[")
			return repetition.ReplaceAllStringFunc(shape, func(unit string) string { return strings.Repeat(unit[2:len(unit)-1], share/(len(unit)-3)) })
		}})
	}
	for _, g := range shapes {
		t.Run(g.Name, func(t *testing.T) {
			t.Parallel()
			const size = 64_000
			small, _ := cost(t, g.Make(size))
			large, allocated := cost(t, g.Make(4*size))
			// A square would cost sixteen times as much. Pooling makes allocation jump, so that has a ceiling, for all six calls.
			if small <= idle || large-idle > 7*(small-idle) || allocated > 1000*4*size {
				t.Errorf("%.0f statements grow to %.0f, which allocate %.0f bytes", small-idle, large-idle, allocated)
			}
		})
	}
}

func goTool(t *testing.T, args ...string) {
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, out)
	}
}
