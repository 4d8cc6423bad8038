package corpus_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/htmlsieve/htmlsieve/corpus"
)

func TestCommand(t *testing.T) {
	needShell(t)
	lastLines := ""
	for n := 951; n <= 1000; n++ {
		lastLines += fmt.Sprintln(n)
	}
	lastLines = strings.TrimSpace(lastLines[1:])
	for line, want := range map[string]string{
		"cat; echo":            "a <nil>",
		"exit 1":               " refused",
		"echo b; exit 1":       " exit status 1",
		"echo b >&2; exit 3":   " exit status 3: b",
		"seq 1000 >&2; exit 1": " refused: " + lastLines,
		"exit 127":             " the sanitizer cannot be run: exit status 127",
		"yes | cat":            " more than 1000 bytes of output",
	} {
		output, err := corpus.Command(line, 1000)(t.Context(), "a")
		if got := fmt.Sprint(output, " ", err); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := corpus.Command("sleep 600 | cat", 1000)(ctx, "a"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func needShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
}

func TestLineCommandAnswers(t *testing.T) {
	needShell(t)
	answer := func(line string) string { return "read -r _; printf '%s\\n' '" + line + "'; read -r _" }
	for line, want := range map[string]string{
		"cat": "<a>\n\"é <nil>",
		`read -r _; printf '\357\273\277{"html":"b"}\r\n\r\n'; read -r _`: "b <nil>",
		answer(`{"html": ""}`):                                  " <nil>",
		answer(`{"html": "b", "error": null}`):                  "b <nil>",
		answer(`{"html": "", "error": "too deep"}`):             " refused: too deep",
		answer(`{"output": "b"}`):                               ` want a line of JSON with "html" or "error", got "{\"output\": \"b\"}"`,
		answer("Ready."):                                        ` want a line of JSON with "html" or "error", got "Ready."`,
		answer(`{"html": "b"}` + "\n" + `{"html": "c"}`):        " more than one line in answer to one input",
		"read -r _; echo crash >&2; exit 1":                     " the command ended with no answer: exit status 1: crash",
		"exit 127":                                              " the sanitizer cannot be run: exit status 127",
		"yes | tr -d '\\n'":                                     " more than 1000 bytes of output",
		answer(`{"html": "` + strings.Repeat("b", 1001) + `"}`): " more than 1000 bytes of output",
	} {
		clean, stop := corpus.LineCommand(line, 1000)
		output, err := clean(t.Context(), "<a>\n\"é")
		stop()
		if got := fmt.Sprint(output, " ", err); got != want {
			t.Errorf("%.80s: got %q, want %q", line, got, want)
		}
	}
}

func TestLineCommandKeepsItsProcessUntilItFails(t *testing.T) {
	needShell(t)
	clean, stop := corpus.LineCommand(`n=0; while read -r line; do
		case $line in *hang*) sleep 600;; *crash*) exit 3;; *refuse*) echo '{"error":"no"}'; continue;; esac
		n=$((n+1)); echo "{\"html\":\"$n\"}"
	done`, 1000)
	defer stop()
	var got []string
	for _, input := range strings.Fields("a a refuse a crash a a hang a") {
		limit := time.Minute
		if input == "hang" {
			limit = 10 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		output, _ := clean(ctx, input)
		cancel()
		got = append(got, cmp.Or(output, "-"))
	}
	if want := "1 2 - 3 - 1 2 - 1"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestLineCommandTakesLargeInputsAtOnce(t *testing.T) {
	needShell(t)
	clean, stop := corpus.LineCommand("cat", 1<<20)
	defer stop()
	var calls sync.WaitGroup
	for _, letter := range []string{"a", "b", "c"} {
		calls.Go(func() {
			input := strings.Repeat(letter, 1<<20) // more than a pipe holds
			if output, err := clean(t.Context(), input); output != input {
				t.Errorf("got %.20q, %v", output, err)
			}
		})
	}
	calls.Wait()
}
