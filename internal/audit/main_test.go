package audit_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/audit"
	"github.com/htmlsieve/htmlsieve/internal/cli"
)

const childVariable = "AUDIT_TEST_CHILD"

// These run around the command in a child process.
var childBefore, childAfter = func() {}, func() {}

// TestMain lets this binary stand in for htmlsieve.
func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	childBefore()
	code := cli.Run(os.Args[1:], &cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
	childAfter()
	os.Exit(code)
}

// process returns the command as a process of its own.
func process(tb testing.TB, args ...string) *exec.Cmd {
	tb.Helper()
	self, err := os.Executable()
	check(tb, err)
	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), childVariable+"=1", "GORACE=atexit_sleep_ms=0")
	return cmd
}

// effort returns full where no test may be skipped, and quick elsewhere.
func effort(quick, full int) int {
	if os.Getenv("HTMLSIEVE_REQUIRE") == "1" {
		return full
	}
	return quick
}

type output struct {
	code           int
	stdout, stderr string
}

func command(args ...string) output {
	var stdout, stderr bytes.Buffer
	code := cli.Run(args, &cli.Env{Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr})
	return output{code, stdout.String(), stderr.String()}
}

// run runs the command, which must exit with the code.
func run(t *testing.T, code int, args ...string) output {
	t.Helper()
	out := command(args...)
	if out.code != code {
		t.Fatalf("%q exits with %d, want %d\n%.2000s%.2000s", args, out.code, code, out.stdout, out.stderr)
	}
	return out
}

func parse[T any](tb testing.TB, text string) (v T) {
	tb.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		tb.Fatalf("%v in %.500q", err, text)
	}
	return v
}

func summarize(t *testing.T, code int, args ...string) audit.Summary {
	t.Helper()
	return parse[audit.Summary](t, run(t, code, append([]string{"audit", "--format=json"}, args...)...).stdout)
}

// fix fixes a source with a new journal.
func fix(t *testing.T, code int, args ...string) (audit.Summary, string) {
	t.Helper()
	journal := filepath.Join(t.TempDir(), "journal")
	return summarize(t, code, append([]string{"--fix", "--fail-on=error", "--journal", journal}, args...)...), journal
}

func undo(t *testing.T, code int, args ...string) audit.Undone {
	t.Helper()
	return parse[audit.Undone](t, run(t, code, append([]string{"undo", "--format=json"}, args...)...).stdout)
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %.600q\nwant %.600q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func read(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	check(tb, err)
	return string(data)
}

// write makes a file in a new folder.
func write(t *testing.T, name, data string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(data), 0o640))
	return path
}

func overwrite(t *testing.T, path, data string) {
	t.Helper()
	check(t, os.WriteFile(path, []byte(data), 0o640))
}

// classes returns the numbers of records, and of unsafe, lossy, normalized and clean ones.
func classes(s audit.Summary) [5]int {
	return [5]int{s.Records, s.Unsafe, s.Lossy, s.Normalized, s.Clean}
}

// problems returns "kind key" for each problem.
func problems(p audit.Problems) string {
	var list []string
	for _, problem := range p.List {
		if problem.Key == "" && problem.Path != "" {
			problem.Key = strings.TrimSuffix(filepath.Base(problem.Path), ".html")
		}
		list = append(list, string(problem.Kind)+" "+problem.Key)
	}
	return strings.Join(list, "; ")
}
