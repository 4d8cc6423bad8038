package cli

import (
	"errors"
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/parallel"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

type cleanCmd struct {
	Files     []string `arg:"" optional:"" name:"file" help:"Files to clean. None, or -, means standard input."`
	Text      bool     `help:"Write plain text, not HTML."`
	Annotate  bool     `help:"With --text, add link targets, alt text and quote marks."`
	JSONL     bool     `name:"jsonl" help:"Read one JSON object a line, and clean its html key."`
	Field     string   `placeholder:"KEY" help:"With --jsonl, the key to clean. Default: html."`
	BaseField string   `placeholder:"KEY" help:"With --jsonl, the key that holds each record's own --base."`
	SanitizerFlags
	DocumentFlags
	InputFlags
}

func (*cleanCmd) Help() string {
	return `The output is UTF-8. Files are never changed.

Examples:

    htmlsieve clean comment.html
    htmlsieve clean --policy email --document message.eml
    htmlsieve clean --jsonl posts.jsonl > clean.jsonl`
}

func (c *cleanCmd) Validate() error {
	switch {
	case c.Field != "" && !c.JSONL:
		return errors.New("--field needs --jsonl")
	case c.BaseField != "" && !c.JSONL:
		return errors.New("--base-field needs --jsonl")
	case c.JSONL && c.InputFormat == "mail":
		return errors.New("--jsonl and --input-format mail cannot be used together")
	case c.Annotate && !c.Text:
		return errors.New("--annotate needs --text")
	}
	return nil
}

func (c *cleanCmd) Run(env *Env) error {
	s, err := c.with(c.sanitizer())
	if err == nil {
		s, err = s.With(sanitize.Options{Annotate: c.Annotate})
	}
	if err != nil {
		return err
	}
	if c.JSONL {
		return c.runJSONL(env, s)
	}

	type result struct {
		text string
		err  error
	}
	var code exitCode
	for r := range parallel.InOrder(slices.Values(orStdin(c.Files)), func(path string) (r result) {
		src, err := c.loadHTML(env, path, s.Limits())
		if err == nil {
			r.text, _, err = cleanAs(s, c.Text, src)
		}
		if err != nil {
			r.err = inFile(path, err)
		}
		return r
	}) {
		if r.err != nil {
			env.fail(r.err)
			code = max(code, codeOf(r.err))
		} else if err := env.print(r.text); err != nil {
			return err
		}
	}
	return code.orNil()
}

func cleanAs(s *sanitize.Sanitizer, text bool, src string) (out string, cut bool, err error) {
	if text {
		return s.TextExcerpt(src)
	}
	return s.HTMLExcerpt(src)
}
