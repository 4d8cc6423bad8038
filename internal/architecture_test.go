package internal

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/htmlsieve/htmlsieve/"

func goList(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = "..", t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(out), module, "")
}

// TestImportOrder holds the code to the table of packages in docs/architecture.md.
func TestImportOrder(t *testing.T) {
	page, err := os.ReadFile("../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## Packages")
	section, _, _ = strings.Cut(section, "\n## ")
	rows, unseen := map[string]int{}, map[string]bool{}
	for i, row := range regexp.MustCompile("(?m)^\\| (`.*?) \\|").FindAllStringSubmatch(section, -1) {
		for name := range strings.SplitSeq(strings.ReplaceAll(row[1], "`", ""), ", ") {
			rows[name], unseen[name] = i, true
		}
	}
	// A package that the table does not name counts as the one that it is inside.
	listed := func(path string) string {
		for _, ok := rows[path]; !ok && path != ""; _, ok = rows[path] {
			path = path[:max(0, strings.LastIndexByte(path, '/'))]
		}
		return path
	}
	for line := range strings.Lines(goList(t, "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "./...")) {
		paths := strings.Fields(line)
		from := listed(paths[0])
		if delete(unseen, from); from == "" {
			t.Errorf("the table lacks %s", paths[0])
		}
		for _, path := range paths[1:] {
			if to := listed(path); to != "" && to != from && rows[to] <= rows[from] {
				t.Errorf("%s imports %s, which is not below it", paths[0], path)
			}
		}
	}
	if len(unseen) > 0 {
		t.Errorf("the table has packages that do not exist: %v", unseen)
	}
}

// go mod tidy downloads what the tests of each imported package need, too.
func TestLibraryNeedsFewModules(t *testing.T) {
	own := strings.Fields(goList(t, "-deps", "-f", "{{if and .Module .Module.Main}}./{{.ImportPath}}{{end}}", "./sanitize/..."))
	allowed := regexp.MustCompile(`htmlsieve$|^golang.org/x/|/(bluemonday|douceur|css|parse/v2|yaml/v4|uniseg|go-edlib|cascadia)$`)
	for path := range strings.FieldsSeq(goList(t, append([]string{"-deps", "-test", "-f", "{{with .Module}}{{.Path}}{{end}}"}, own...)...)) {
		if !allowed.MatchString(path) {
			t.Fatalf("the library or its tests need %s", path)
		}
	}
}
