package cli

type policyCmd struct {
	Show policyShowCmd `cmd:"" help:"Print the effective policy, in a form that loads again."`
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
	p, err := c.openPolicy(c.Policy)
	if err != nil {
		return err
	}
	data, err := p.YAML()
	if err != nil {
		return err
	}
	return env.print(string(data))
}
