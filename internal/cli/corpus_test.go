package cli_test

import (
	"strings"
	"testing"
	"time"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/internal/cli"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

func TestDefaultSanitizerPassesTheCorpus(t *testing.T) {
	corpus.Run(t, sanitize.HTML)
}

func TestPresetsPassTheCorpus(t *testing.T) {
	for judge, path := range map[string]func(testing.TB) string{"static": nil, "chromium": testenv.Chromium, "firefox": testenv.Firefox} {
		for _, flags := range []string{
			"--policy strict", "--policy basic", "--policy ugc", "--policy rich", "--policy email",
			"--policy email --document", "--policy rich --context td",
		} {
			t.Run(judge+"/"+flags, func(t *testing.T) {
				// Speed is for benchmarks; the timeout here only ends a hang.
				args := append(strings.Fields("corpus run "+flags), "--timeout", time.Minute.String())
				if path != nil {
					args = append(args, "--browser", judge, "--browser-path", path(t))
				}
				var out, errs strings.Builder
				if code := cli.Run(args, &cli.Env{Stdout: &out, Stderr: &errs}); code != 0 {
					t.Errorf("exit %d\n%s%s", code, &out, &errs)
				}
			})
		}
	}
}
