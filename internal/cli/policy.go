package cli

import (
	"fmt"

	"github.com/htmlsieve/htmlsieve/internal/policylint"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

type policyCmd struct {
	Show  policyShowCmd  `cmd:"" help:"Print the effective policy, in a form that loads again, and warn of likely typos."`
	Infer policyInferCmd `cmd:"" help:"Print the smallest policy that keeps the harmless markup of stored HTML."`
}

type policyShowCmd struct {
	Policy string `arg:"" optional:"" default:"ugc" name:"name|file" help:"A preset (strict, basic, ugc, rich, email) or a policy file. Default: ugc."`
	RemoteImageFlag
}

func (*policyShowCmd) Help() string {
	return `Examples:

    htmlsieve policy show basic > mine.yaml
    htmlsieve policy show mine.yaml`
}

func (c *policyShowCmd) Run(env *Env) error {
	file, err := policy.Load(c.Policy)
	if err != nil {
		return err
	}
	for _, warning := range policylint.Warnings(file) {
		env.fail(fmt.Errorf("warning: %w", warning))
	}
	if c.BlockRemoteImages {
		file.Policy.BlockRemoteImages()
	}
	data, err := file.Policy.YAML()
	if err != nil {
		return err
	}
	return env.print(string(data))
}
