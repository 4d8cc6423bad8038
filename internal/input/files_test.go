package input

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range strings.Fields("s/b.HTM s/a.html s/c.txt s/d/e.xhtml s/d/f/g.html s/[x].html none/n.txt s/d/.git/h.html s/node_modules/p/i.html") {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, nil, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.Symlink("s/d", "link"), os.Symlink("..", "s/d/f/loop.html")); err != nil {
		t.Skip(err)
	}
	for _, c := range []struct{ args, exclude, want string }{
		{"s", "", "s/[x].html s/a.html s/b.HTM s/d/e.xhtml s/d/f/g.html"},
		{"s/c.txt - s/[x].html", "", "s/c.txt - s/[x].html"},
		{"link", "", "link/e.xhtml link/f/g.html"},
		{"s/d/f/g.html s/d ./s/d/e.xhtml", "", "s/d/f/g.html s/d/e.xhtml"},
		{"**/*.txt", "", "none/n.txt s/c.txt"},
		{"s/d/**", "", "s/d/e.xhtml s/d/f/g.html"},
		{"**/[hi].html", "", "NONE"},
		{"s/node_modules s/d/.git/*", "", "s/node_modules/p/i.html s/d/.git/h.html"},
		{"**/node_modules/**/*.html", "", "s/node_modules/p/i.html"},
		{"**/f", "", "s/d/f/g.html"},
		{"./s/*", "[[]* f", "s/a.html s/b.HTM s/d/e.xhtml"},
		{"s", "./s/d/ *.html", "s/b.HTM"},
		{"s/a.html s/b.HTM", "a.*", "s/b.HTM"},
		{"s", "s", "NONE"},
		{"none *.htm missing s/a.html", "", "NONE NONE ERROR s/a.html"},
		{"s/[", "", "ERROR"},
	} {
		var got []string
		finder := Finder{Exclude: strings.Fields(c.exclude)}
		for name, err := range finder.Files(strings.Fields(c.args)) {
			if errors.Is(err, ErrNoInput) {
				name = "NONE"
			} else if err != nil {
				name = "ERROR"
			}
			got = append(got, filepath.ToSlash(name))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s without %q: got %s, want %s", c.args, c.exclude, got, c.want)
		}
		for range finder.Files(strings.Fields(c.args)) {
			break // the runtime panics if the search goes on
		}
	}
	if (Finder{Exclude: []string{"["}}).Validate() == nil {
		t.Error("a malformed exclusion passes")
	}
}
