package cli

type serveVerbs struct{}
