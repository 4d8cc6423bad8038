package diff

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func show(edits []Edit) string {
	var s strings.Builder
	for _, e := range edits {
		fmt.Fprintf(&s, [...]string{"%s", "[-%s-]", "{+%s+}"}[e.Op], e.Text)
	}
	return s.String()
}

func TestWords(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", ""},
		{"a", "", "[-a-]"},
		{`<p onclick="go()">Hi`, "<p>Hi</p>", `<p[- onclick="go()"-]>Hi{+</p>+}`},
		{"<p><font>a</font></p>", "<p>a</p>", "<p>[-<font>-]a[-</font>-]</p>"},
		{"caf&eacute; &#147;a", "caf é “a", "caf[-&eacute; &#147;-]{+ é “+}a"},
		{"日本<x>語</x>です", "日本語です", "日本[-<x>-]語[-</x>-]です"},
		{`<a id="b">`, `<a rel="c">`, `<a [-id="b-]{+rel="c+}">`},
		{"a\xff", "a\xfe", "a[-\xff-]{+\xfe+}"},
	} {
		if got := show(Words(c[0], c[1])); got != c[2] {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}

// pair returns a text and an edited copy, of few or of many distinct pieces.
func pair(rng *rand.Rand, pieces []string) (a, b string) {
	var sides [2]strings.Builder
	distinct, keep := 1<<rng.IntN(10), rng.Float64()
	for range rng.IntN(1 << rng.IntN(12)) {
		piece := pieces[rng.IntN(len(pieces))]
		if rng.IntN(3) == 0 {
			piece = fmt.Sprint(rng.IntN(distinct))
		}
		if rng.Float64() < keep {
			sides[0].WriteString(piece)
			sides[1].WriteString(piece)
		} else {
			sides[rng.IntN(2)].WriteString(strings.Repeat(piece, 1+rng.IntN(50)/49*200))
		}
	}
	return sides[0].String(), sides[1].String()
}

func TestEditsAreExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		a, b := pair(rng, []string{"<b", ">", ">", "</b>", " ", "\n", "\n", "é", "語", "&", "&#", ";"})
		for _, edits := range [][]Edit{Words(a, b), slices.Collect(edits(a, b, compare(a, b, lineLen)))} {
			var gotA, gotB strings.Builder
			for i, e := range edits {
				if e.Text == "" || !utf8.ValidString(e.Text) ||
					i > 0 && (edits[i-1].Op == e.Op || edits[i-1].Op == Insert && e.Op == Delete) {
					t.Fatalf("malformed edit %d of %s", i, show(edits))
				}
				if e.Op != Insert {
					gotA.WriteString(e.Text)
				}
				if e.Op != Delete {
					gotB.WriteString(e.Text)
				}
			}
			if gotA.String() != a || gotB.String() != b {
				t.Fatalf("%q to %q: %s", a, b, show(edits))
			}
		}
	}
}

func TestLargeRemovalsKeepTheTextAligned(t *testing.T) {
	script := "<script>" + strings.Repeat("x = f(a, b) + 1; ", 500) + "</script>"
	for name, c := range map[string][2]string{
		"no unique word": {"<p>One small step, again.</p>" + script, "<p>One small step, again.</p>"},
		"no anchor":      {"<br>x <br x>", "<br>x <br>"},
	} {
		for _, e := range Words(strings.Repeat(c[0], 200), strings.Repeat(c[1], 200)) {
			if e.Op == Insert {
				t.Errorf("%s: inserted %.40q", name, e.Text)
				break
			}
		}
	}
}

// Both sides draw on the same two tokens, so that there is no anchor and
// every window has much in common: the most work for go-diff.
func noise(seed uint64, n int) string {
	rng := rand.New(rand.NewPCG(seed, 0))
	s := make([]byte, n)
	for i := range s {
		s[i] = ".,"[rng.IntN(2)]
	}
	return string(s)
}

// The type of a problem bounds its size, and each that go-diff solves allocates.
// So allocations count the work.
func TestWorkIsLinear(t *testing.T) {
	allocations := func(seed uint64, n int) float64 {
		a, b := noise(seed, n), noise(seed+1, n)
		return testing.AllocsPerRun(1, func() { Words(a, b) })
	}
	var oneWindow float64
	for seed := range uint64(20) {
		oneWindow += allocations(seed, window) / 20
	}
	for _, n := range []int{5_000, 50_000} {
		if windows := allocations(1, n) / oneWindow; windows < 1 || windows > float64(4*n/window) {
			t.Errorf("%d tokens cost as much as %.0f windows", n, windows)
		}
	}
}

func TestManyChangesCostNoMemory(t *testing.T) {
	const n = 16 * maxAnchors
	a, b := strings.Repeat("\r\n", n), strings.Repeat("\n", n)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	var sizes [3]int
	for e := range WordsSeq(a, b) {
		sizes[e.Op] += len(e.Text)
	}
	runtime.ReadMemStats(&after)
	if sizes != [3]int{Equal: n, Delete: n} {
		t.Errorf("the bytes that are equal, deleted and inserted: %v", sizes)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > uint64(6*(len(a)+len(b))) {
		t.Errorf("%d bytes were allocated for %d", used, len(a)+len(b))
	}
	for e := range WordsSeq(a, b) {
		if e != (Edit{Delete, "\r"}) {
			t.Errorf("the first edit is %q", e)
		}
		break
	}
}

func TestUnified(t *testing.T) {
	var got strings.Builder
	const middle = "2\n3\n4\n5\n6\n7\n8\n"
	if err := Unified(&got, "a b.html", "1\n"+middle+"9", middle+"9\n"); err != nil {
		t.Fatal(err)
	}
	const want = "--- \"a b.html\"\n+++ \"a b.html\"\n@@ -1,4 +1,3 @@\n-1\n 2\n 3\n 4\n" +
		"@@ -6,4 +5,4 @@\n 6\n 7\n 8\n-9\n\\ No newline at end of file\n+9\n"
	if got.String() != want {
		t.Errorf("got\n%s", &got)
	}
}

func TestPatchGivesTheOutput(t *testing.T) {
	if _, err := exec.LookPath("patch"); err != nil && os.Getenv("HTMLSIEVE_REQUIRE") != "1" {
		t.Skip("install patch to run this test")
	}
	rng := rand.New(rand.NewPCG(2, 2))
	dir := t.TempDir()
	for i := range 300 {
		a, b := pair(rng, []string{"\n", "\n", "\n", "\r\n", "\r", "\uFEFF", "é", "\x00", "-- ", "++ ", "@@", "\\", " "})
		if a == b {
			continue
		}
		name := []string{"a.html", "é \"b\".html"}[i%2]
		var patch bytes.Buffer
		if err := Unified(&patch, name, a, b); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(a), 0o644); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("patch", "-p0", "--fuzz=0", "--force")
		cmd.Dir, cmd.Stdin = dir, &patch
		log, err := cmd.CombinedOutput()
		got, _ := os.ReadFile(filepath.Join(dir, name))
		if err != nil || string(got) != b || bytes.Contains(log, []byte("offset")) {
			t.Fatalf("%q to %q gives %q: %v\n%s", a, b, got, err, log)
		}
	}
}

func BenchmarkWords(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		for name, c := range map[string][2]string{
			"noise":    {noise(1, n), noise(2, n)},
			"repeated": {strings.Repeat("<p class=a>Some words", n/20), strings.Repeat("<p>Some words</p>", n/20)},
		} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				b.SetBytes(int64(len(c[0])))
				for b.Loop() {
					Words(c[0], c[1])
				}
			})
		}
	}
}
