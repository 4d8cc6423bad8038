package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/htmlsieve/htmlsieve/internal/infer"
)

type policyInferCmd struct {
	SourceFlags
	MinRecords int `default:"1" placeholder:"N" help:"Leave out rules that fewer records need. Default: 1."`
	LimitFlags
}

func (*policyInferCmd) Help() string {
	return `Reads the sources that audit does, and writes to none. Markup that could be abused is only suggested, in comments. What the safety floor forbids is left out.

Examples:

    htmlsieve policy infer posts.csv --column body --min-records 3 > site.yaml
    htmlsieve audit posts.csv --column body --policy site.yaml`
}

func (c *policyInferCmd) Validate() error {
	if c.MinRecords < 1 {
		return errors.New("--min-records must be 1 or more")
	}
	return c.limits().Validate()
}

func (c *policyInferCmd) Run(env *Env) error {
	options, err := c.options(env)
	if err != nil {
		return err
	}
	bar := newProgress(env, false)
	result := infer.Run(context.Background(), infer.Config{
		Sources: orStdin(c.Sources), Options: options, Limits: c.limits(), MinRecords: c.MinRecords,
		Progress: bar.update,
		Problem:  func(err error) { bar.clear(); env.fail(err) },
	})
	bar.clear()
	if err := env.print(string(result.YAML)); err != nil {
		return err
	}
	for _, note := range result.Notes {
		fmt.Fprintln(env.Stderr, "htmlsieve:", note)
	}
	switch {
	case result.Unreadable > 0:
		return errIncomplete
	case result.Refused > 0:
		return errFound
	}
	return nil
}
