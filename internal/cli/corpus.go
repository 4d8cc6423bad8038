package cli

type corpusVerbs struct{}
