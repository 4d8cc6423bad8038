package urlcheck_test

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// A reading is a URL as JavaScript's URL class shows it.
type reading struct {
	Failure                                                              bool
	Protocol, Username, Password, Hostname, Port, Pathname, Search, Hash string
}

// place lists the decoded parts of r, so that encoding makes no difference
// but a decoded delimiter does.
func (r reading) place() []string {
	parts := []string{r.Protocol, r.Username, r.Password, r.Hostname, r.Port}
	parts = append(parts, strings.Split(r.Pathname, "/")...)
	parts = append(parts, strings.Split(r.Search, "&")...)
	parts = append(parts, r.Hash, strconv.FormatBool(r.Failure))
	for i := range parts {
		parts[i] = refDecode(parts[i])
	}
	return parts
}

// read shows an absolute u as a browser would.
func read(u urlcheck.URL) reading {
	r := reading{Protocol: u.Scheme() + ":", Hostname: u.Host(), Pathname: u.Path()}
	r.Username, r.Password, _ = strings.Cut(u.Userinfo(), ":")
	standard, special := map[string]int{"http": 80, "ws": 80, "https": 443, "wss": 443, "ftp": 21, "file": 0}[u.Scheme()]
	if port, ok := u.Port(); ok && (!special || int(port) != standard) {
		r.Port = strconv.Itoa(int(port))
	}
	if special && r.Pathname == "" {
		r.Pathname = "/"
	}
	if !strings.HasPrefix(u.String(), r.Protocol+"//") || u.Scheme() == "file" {
		if rest, ok := strings.CutPrefix(r.Pathname, "/.//"); ok {
			r.Pathname = "//" + rest
		}
	}
	if u.Query() != "" {
		r.Search = "?" + u.Query()
	}
	if u.Fragment() != "" {
		r.Hash = "#" + u.Fragment()
	}
	return r
}

type standardCase struct {
	Input  string
	Base   string
	Output *string // toascii.json
	reading
}

func standardCases(t *testing.T, name string) []standardCase {
	t.Helper()
	data, err := os.ReadFile(testenv.Shared(t, "spec", "url", name))
	if err != nil {
		t.Fatal(err)
	}
	var entries []json.RawMessage
	if err := json.Unmarshal(data, &entries); err != nil {
		t.Fatal(err)
	}
	var cases []standardCase
	for _, entry := range entries {
		if entry[0] == '"' { // a comment
			continue
		}
		var c standardCase
		if err := json.Unmarshal(entry, &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

// refusedByDesign reports whether err is one of the documented refusals of a
// URL that a browser reads.
func refusedByDesign(raw string, err error) bool {
	return errors.Is(err, urlcheck.Ambiguous) || errors.Is(err, urlcheck.BadDataType) || errors.Is(err, urlcheck.TooLong) ||
		errors.Is(err, urlcheck.BadHost) && strings.ContainsAny(refDecode(raw), "\"`{}*") ||
		errors.Is(err, urlcheck.BadHost) && urlcheck.Scheme(raw) == "app" && strings.Contains(raw, "🎉")
}

func TestWebPlatformURLs(t *testing.T) {
	compared := 0
	for _, c := range standardCases(t, "urltestdata.json") {
		checkParse(t, c.Input)
		base := mustParse(t, "")
		if c.Base != "" {
			var err error
			if base, err = urlcheck.Parse(c.Base); refusedByDesign(c.Base, err) {
				continue
			}
		}
		got, err := base.Parse(c.Input)
		switch {
		case strings.HasPrefix(c.Input, "data:") && strings.Contains(c.Input, "\n"):
			// Chromium keeps the newline, and so does Parse.
		case base.Scheme() == "file" || got.Scheme() == "file":
			// Drive letters and localhost have rules that Resolve leaves out.
		case err != nil:
			if !c.Failure && !refusedByDesign(c.Input, err) {
				t.Errorf("%q from %q: %v", c.Input, c.Base, err)
			}
		case !slices.Equal(read(got).place(), c.place()):
			t.Errorf("%q from %q = %q, want %+v", c.Input, c.Base, got, c.reading)
		default:
			compared++
		}
	}
	if t.Logf("%d accepted and equal", compared); compared < 400 {
		t.Error("too few")
	}
}

func TestWebPlatformHosts(t *testing.T) {
	for _, c := range standardCases(t, "toascii.json") {
		u, err := urlcheck.Parse("https://" + c.Input + "/x")
		switch {
		case err != nil && strings.ContainsAny(c.Input, "\u180e\u206b\u04c0\u2183\U0002f868"):
			// Allowed since Unicode 16; x/net/idna has older tables before Go 1.27.
		case err != nil && strings.ContainsAny(c.Input, "<>"):
			// Refused before a combining slash can absorb them.
		case c.Output == nil && err == nil:
			t.Errorf("%+q = %q, want an error", c.Input, u.Host())
		case c.Output != nil && u.Host() != *c.Output && !refusedByDesign(c.Input, err):
			t.Errorf("%+q = %q, %v; want %q", c.Input, u.Host(), err, *c.Output)
		}
	}
}
