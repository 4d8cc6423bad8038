package policy_test

import (
	"testing"

	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func BenchmarkPreset(b *testing.B) {
	for _, name := range []string{"ugc", "rich", "email"} {
		p := must(policy.Preset(name))
		for _, step := range []struct {
			name string
			run  func()
		}{
			{"make", func() { must(policy.Preset(name)) }},
			{"Validate", func() { _ = p.Validate() }},
			{"Clone", func() { p.Clone() }},
		} {
			b.Run(name+"/"+step.name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					step.run()
				}
			})
		}
	}
}
