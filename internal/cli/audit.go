package cli

type auditVerbs struct{}
