package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

func TestEveryVerbHasAnExample(t *testing.T) {
	parser, err := newParser("", &Env{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, verb := range parser.Model.Leaves(true) {
		var path []string
		for n := verb; n.Type == kong.CommandNode; n = n.Parent {
			path = slices.Insert(path, 0, n.Name)
		}
		var out strings.Builder
		code := Run(append(path, "--help"), &Env{Stdout: &out, Stderr: &out})
		if _, examples, _ := strings.Cut(out.String(), "Example"); code != 0 || !strings.Contains(examples, "htmlsieve "+strings.Join(path, " ")) {
			t.Errorf("%s: exit %d, and no example in\n%s", path, code, &out)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestFailedWritesExit2(t *testing.T) {
	for _, args := range []string{"clean", "clean --jsonl", "lint", "lint -f json", "diff", "diff -w", "rules", "url a"} {
		var stderr strings.Builder
		env := &Env{Stdin: strings.NewReader(`{"html":"<script>"}`), Stdout: fullDisk{}, Stderr: &stderr}
		if code := Run(strings.Fields(args), env); code != 2 || !strings.Contains(stderr.String(), "short write") {
			t.Errorf("%s: exit %d, %q", args, code, &stderr)
		}
	}
}

func FuzzRecord(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{}],"html":"<b>"}`, `{"text":1,"HTML":null,"text":2}`, `{"html":1}`, `{"a"}`, `{`} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, line string, text bool) {
		format := recordFormat{field: "html", text: text, sanitizer: sanitize.Default()}
		b := format.cleanBatch([]input.Row{{Data: []byte(strings.ReplaceAll(line, "\n", " "))}})
		for out := range strings.Lines(string(b.out)) {
			var record map[string]json.RawMessage
			if err := json.Unmarshal([]byte(out), &record); err != nil {
				t.Fatalf("%q gives %q: %v", line, out, err)
			}
			for key, value := range record {
				if strings.EqualFold(key, "html") && !slices.Contains([]string{`"clean"`, `""`, "null"}, string(value)) {
					t.Fatalf("%q gives %q", line, out)
				}
			}
		}
	})
}

// BenchmarkVerbs runs each verb in process on a file. The library's rows show
// what the command adds.
func BenchmarkVerbs(b *testing.B) {
	for _, script := range [][2]string{
		{"ascii", "Some ordinary words, and then a few more of them. "},
		{"cjk", "これは普通の文章で、少し続きます。"},
	} {
		unit := `<p>` + script[1] + `<a href="/a" onclick="go()">link</a></p>` + "\n"
		record, _ := json.Marshal(map[string]string{"id": "1", "html": unit})
		for _, size := range []int{100, 10_000, 1_000_000, 15_000_000} {
			src := strings.Repeat(unit, max(1, size/len(unit)))
			html, jsonl := writeTemp(b, src), writeTemp(b, strings.Repeat(string(record)+"\n", len(src)/len(unit)))
			bench := func(name string, run func() error) {
				b.Run(fmt.Sprint(name, "/", script[0], "/", size), func(b *testing.B) {
					b.SetBytes(int64(len(src)))
					b.ReportAllocs()
					for b.Loop() {
						if err := run(); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
			verb := func(want exitCode, args ...string) func() error {
				return func() error {
					if code := Run(args, &Env{Stdout: io.Discard, Stderr: io.Discard, Version: "0"}); code != int(want) {
						return exitCode(code)
					}
					return nil
				}
			}
			s, err := sanitize.New(sanitize.Config{})
			if err != nil {
				b.Fatal(err)
			}
			bench("library-html", func() error { _, err := s.HTML(src); return err })
			bench("library-lint", func() error { _, err := s.Lint(src); return err })
			bench("clean", verb(0, "clean", html))
			bench("clean-jsonl", verb(0, "clean", "--jsonl", jsonl))
			bench("lint", verb(errFound, "lint", html))
			bench("diff", verb(errFound, "diff", html))
			bench("diff-words", verb(errFound, "diff", "--words", html))
		}
	}
}

func writeTemp(b *testing.B, data string) string {
	path := filepath.Join(b.TempDir(), "input")
	if err := os.WriteFile(path, []byte(data), 0o644); err != nil {
		b.Fatal(err)
	}
	return path
}
