package floor

import (
	"encoding/json"
	"math/bits"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// waivers wrap the functions of the floor, so that a variable turns one rule off.
const waivers = `package floor

import (
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

var Waived Rule

func Element(ns names.Namespace, name names.Name, text string) Rule { return realElement(ns, name, text) &^ Waived }
func Attribute(ns names.Namespace, name names.Name, text string) Rule { return realAttribute(ns, name, text) &^ Waived }
func ForbidsScheme(scheme string) bool { return Waived != ScriptURL && realForbidsScheme(scheme) }
func FrameURL(u urlcheck.URL) bool { return Waived == Frame || realFrameURL(u) }
func SandboxToken(token string) bool { return Waived == Sandbox || realSandboxToken(token) }
func KindOf(ns names.Namespace, element, attribute names.Name) (Kind, urlcheck.Use) {
	kind, use := realKindOf(ns, element, attribute)
	if kind == LocalURL && Waived == ExternalUse {
		kind = URL
	}
	return kind, use
}
`

// TestEachRuleIsNeeded tests the corpus: it builds a sanitizer with a hole in
// its floor, and expects some case to fall through.
func TestEachRuleIsNeeded(t *testing.T) {
	dir, files := t.TempDir(), map[string]string{"waivers.go": waivers}
	for _, name := range []string{"floor.go", "kind.go", "../serialize/mend.go"} {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(source)
		for _, wrapped := range strings.Fields("Element Attribute ForbidsScheme FrameURL SandboxToken KindOf") {
			files[name] = strings.Replace(files[name], "func "+wrapped+"(", "func real"+wrapped+"(", 1)
		}
	}
	// The serializer holds the other half of the rule on namespaces.
	files["../serialize/mend.go"] = strings.NewReplacer(
		"import (", `import ("github.com/htmlsieve/htmlsieve/internal/floor"`,
		"case namespaceUnder(", "case floor.Waived != floor.Namespace && namespaceUnder(",
	).Replace(files["../serialize/mend.go"])
	replace := map[string]string{}
	for name := range files {
		replace[name] = filepath.Join(dir, filepath.Base(name))
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": replace})
	files["overlay.json"] = string(overlay)
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, filepath.Base(name)), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	cmd := exec.Command("go", "run", "-overlay", filepath.Join(dir, "overlay.json"), "./testdata/waive")
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	failures := strings.Fields(string(out))
	if err != nil || len(failures) != 1+bits.Len32(uint32(Last)) || failures[0] != "0" {
		t.Fatalf("%v; failures with the whole floor, and then without each rule: %v", err, failures)
	}
	for i, count := range failures[1:] {
		if rule := Rule(1 << i); count == "0" {
			t.Errorf("no case needs rule %#x (it %s)", uint32(rule), rule)
		}
	}
}
