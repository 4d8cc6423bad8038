// Package testenv gives tests the things that live outside the repository:
// real documents, browsers and databases. Each is named by an environment
// variable. A test that needs a missing one is skipped, or fails when
// HTMLSIEVE_REQUIRE=1.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Require returns the value of the environment variable. If it is empty, the
// test is skipped, or fails when HTMLSIEVE_REQUIRE=1.
func Require(tb testing.TB, name string) string {
	tb.Helper()
	value := os.Getenv(name)
	if value == "" {
		if os.Getenv("HTMLSIEVE_REQUIRE") == "1" {
			tb.Fatalf("%s is not set, and HTMLSIEVE_REQUIRE=1 forbids skipping", name)
		}
		tb.Skipf("set %s to run this test", name)
	}
	return value
}

// Shared returns a path under $HTMLSIEVE_SHARED, the directory that holds real/
// and spec/.
func Shared(tb testing.TB, elem ...string) string {
	tb.Helper()
	return filepath.Join(Require(tb, "HTMLSIEVE_SHARED"), filepath.Join(elem...))
}

// Chromium returns the path in $HTMLSIEVE_CHROMIUM.
func Chromium(tb testing.TB) string {
	tb.Helper()
	return Require(tb, "HTMLSIEVE_CHROMIUM")
}

// Firefox returns the path in $HTMLSIEVE_FIREFOX.
func Firefox(tb testing.TB) string {
	tb.Helper()
	return Require(tb, "HTMLSIEVE_FIREFOX")
}

var xnetDir = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "golang.org/x/net").Output()
})

// XNet returns a path in the golang.org/x/net module, which ships the html5lib
// tests under html/testdata.
func XNet(tb testing.TB, elem ...string) string {
	tb.Helper()
	out, err := xnetDir()
	if err != nil {
		tb.Fatalf("go list -m golang.org/x/net: %v", err)
	}
	dir := strings.TrimSpace(string(out))
	if dir == "" {
		tb.Fatal("golang.org/x/net is not in the module cache: run go mod download")
	}
	return filepath.Join(dir, filepath.Join(elem...))
}
