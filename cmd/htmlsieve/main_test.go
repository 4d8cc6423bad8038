package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// TestMain puts this binary on the PATH as htmlsieve.
func TestMain(m *testing.M) {
	// The race detector would otherwise make each process sleep for a second.
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	testscript.Main(m, map[string]func(){"htmlsieve": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "write": write},
		Setup: func(env *testscript.Env) error {
			for _, v := range os.Environ() {
				if strings.HasPrefix(v, "HTMLSIEVE_") {
					env.Vars = append(env.Vars, v)
				}
			}
			return nil
		},
	})
}

// exits is the script command "exits CODE PROGRAM ARG...".
func exits(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// write is the script command "write FILE TEXT [COUNT]". The text takes the
// escapes of a Go string, and gets no newline.
func write(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: write FILE TEXT [COUNT]")
	}
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	ts.Check(err)
	count, err := strconv.Atoi(append(args, "1")[2])
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Repeat(text, count)), 0o644))
}

// htmlsieve runs the command, and fails the test unless it exits with code.
func htmlsieve(t *testing.T, code int, stdin string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("htmlsieve", args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != code {
		t.Fatalf("htmlsieve %q: %v, want exit code %d\n%s", args, err, code, &stderr)
	}
	return string(out)
}

// TestCases runs inputs on which sanitizers commonly fail their users. The expectations are model-labelled.
func TestCases(t *testing.T) {
	for _, file := range []string{"cases.jsonl", "reported.jsonl"} {
		data, err := os.ReadFile("../../testdata/" + file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var c struct {
				About, Input, Want, Policy string
				Args, Keep, Lose           []string
			}
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatal(err)
			}
			if c.Policy != "" {
				path := filepath.Join(t.TempDir(), "policy.yaml")
				if err := os.WriteFile(path, []byte(c.Policy), 0o600); err != nil {
					t.Fatal(err)
				}
				c.Args = append(c.Args, "--policy", path)
			}
			got := htmlsieve(t, 0, c.Input, append([]string{"clean"}, c.Args...)...)
			holds := func(part string) bool { return strings.Contains(got, part) }
			if got != c.Want || slices.ContainsFunc(c.Lose, holds) || len(slices.DeleteFunc(c.Keep, holds)) > 0 {
				t.Errorf("%s: got %q, want %q", c.About, got, c.Want)
			}
		}
	}
}

func TestRulesPageIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../docs/rules.md")
	if err != nil || string(page) != htmlsieve(t, 0, "", "rules", "--format", "markdown") {
		t.Errorf("run: go run ./cmd/htmlsieve rules --format markdown > docs/rules.md (%v)", err)
	}
}

func TestRuleExamplesRunAsPrinted(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples are for a POSIX shell")
	}
	for _, rule := range sanitize.Rules() {
		_, command, _ := strings.Cut(htmlsieve(t, 0, "", "rules", rule.Name), "\nExample:\n")
		out, _ := exec.Command("sh", "-c", command).CombinedOutput()
		if !strings.Contains(string(out), "["+rule.Name+"]: ") {
			t.Errorf("%s does not show %s:\n%s", command, rule.Name, out)
		}
	}
}

func TestSARIFMeetsItsSchema(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(testenv.Require(t, "HTMLSIEVE_SARIF_SCHEMA"))
	if err != nil {
		t.Fatal(err)
	}
	odd := filepath.Join(t.TempDir(), "é [a] #1.html")
	if err := os.WriteFile(odd, []byte("<script>a</script>\n<b><font>&#147;\x1b<x><x><x><x>"), 0o644); err != nil {
		t.Fatal(err)
	}
	for code, args := range [][]string{{"-"}, {odd}, {odd, "missing.html", "--max-findings=2"}} {
		out := htmlsieve(t, code, "fine", append([]string{"lint", "--format=sarif"}, args...)...)
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(out))
		if err == nil {
			err = schema.Validate(log)
		}
		if err != nil {
			t.Errorf("%q: %v", args, err)
		}
	}
}

func TestJSONLKeepsOrder(t *testing.T) {
	var in, want strings.Builder
	for i := range 20_000 {
		text := fmt.Sprint(i)
		if i%5000 == 1 {
			text = strings.Repeat("語", 100_000)
		}
		fmt.Fprintf(&in, "{\"n\":%d,\"html\":\"<i>%s\"}\n", i, text)
		fmt.Fprintf(&want, "{\"n\":%d,\"html\":\"<i>%s</i>\"}\n", i, text)
	}
	if htmlsieve(t, 0, in.String(), "clean", "--jsonl") != want.String() {
		t.Error("the output differs")
	}
}

func TestJSONLPassesOverHugeLines(t *testing.T) {
	in := `{"html":"a"}` + "\n" + strings.Repeat("x", 17<<20) + "\n" + `{"html":"b"}`
	got := strings.Split(htmlsieve(t, 1, in, "clean", "--jsonl", "--max-input=10"), "\n")
	if len(got) != 4 || got[0] != `{"html":"a"}` || !strings.Contains(got[1], "input limit") || got[2] != `{"html":"b"}` {
		t.Errorf("got %.200q", got)
	}
}

func TestJSONLAnswersEachLineAtOnce(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "htmlsieve", "clean", "--jsonl")
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	answers := bufio.NewReader(stdout)
	for range 3 {
		if _, err := io.WriteString(stdin, `{"html":"<b>a"}`+"\n"); err != nil {
			t.Fatal(err)
		}
		if got, err := answers.ReadString('\n'); got != `{"html":"<b>a</b>"}`+"\n" {
			t.Fatalf("got %q, %v", got, err)
		}
	}
	if err := errors.Join(stdin.Close(), cmd.Wait()); err != nil {
		t.Error(err)
	}
}

func TestLegacyFilesCleanOnce(t *testing.T) {
	for _, doc := range testenv.Real(t, "legacy") {
		for _, mode := range []string{"--document", "--context=div"} {
			once := htmlsieve(t, 0, doc.HTML, "clean", mode, "--encoding", strings.Split(doc.Name, ".")[1])
			if strings.Contains(once, "\uFFFD") || htmlsieve(t, 0, once, "clean", mode) != once {
				t.Errorf("%s %s is garbled, or changes when cleaned again", doc.Name, mode)
			}
		}
	}
}
