package policy_test

import (
	"os"
	"reflect"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// The YAML files in testdata/released were written by "htmlsieve policy show"
// of the first release: each preset, and every-key.yaml from testdata/v1.yaml.
// They never change. Presets do, so each is compared with its own text.
func TestReleasedFilesLoadWhole(t *testing.T) {
	for file, shown := range map[string]string{
		"strict.yaml": "strict.yaml", "basic.yaml": "basic.yaml", "ugc.yaml": "ugc.yaml", "rich.yaml": "rich.yaml",
		"email.yaml": "email.yaml", "every-key.yaml": "every-key.yaml", "lenient.txt": "lenient.yaml",
	} {
		t.Run(file, func(t *testing.T) {
			p := must(policy.Open("testdata/released/" + file))
			must(sanitize.New(sanitize.Config{Policy: p}))
			var got, want map[string]any
			if err := yaml.Load(must(p.YAML()), &got); err != nil {
				t.Fatal(err)
			}
			if err := yaml.Load(must(os.ReadFile("testdata/released/"+shown)), &want); err != nil || len(want) < 6 {
				t.Fatalf("%d keys, %v", len(want), err)
			}
			checkHolds(t, "", got, want)
		})
	}
}

// checkHolds lets got have settings that want lacks, but no more elements or rules for them.
func checkHolds(t *testing.T, path string, got, want any) {
	t.Helper()
	if settings, ok := want.(map[string]any); ok && path != ".elements" {
		have, _ := got.(map[string]any)
		for key := range settings {
			checkHolds(t, path+"."+key, have[key], settings[key])
		}
	} else if !reflect.DeepEqual(got, want) {
		t.Errorf("%s\n got %v\nwant %v", path, got, want)
	}
}
