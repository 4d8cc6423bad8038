package store

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
)

// An address says how to reach a database. Its errors never quote the URL.
type address struct {
	kind string
	// name is for messages.
	name string
	// location is for journals: a file's absolute path, or the URL without its passwords.
	location string
	env      string
	url      *url.URL
	// journaled says that the URL is from a journal, and may have parameters that are no longer taken.
	journaled bool
}

// IsAddress reports whether arg is meant as a database's address, and so may hold a password.
func IsAddress(arg string) bool {
	lower := strings.ToLower(arg)
	user, _, hasAt := strings.Cut(arg, "@")
	return strings.HasPrefix(arg, "env:") || strings.Contains(arg, "://") || strings.Contains(lower, "password=") ||
		strings.Contains(lower, "pwd=") || hasAt && strings.Contains(user[len(filepath.VolumeName(user)):], ":")
}

var errAddress = errors.New("the database address is not understood: write postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
	"the same with mysql://, or env:NAME, and percent-encode any of / ? # % and space in the password")

func fileAddress(path, abs string) address {
	return address{kind: SQLite, name: path, location: abs}
}

func parseAddress(arg string) (a address, err error) {
	if name, ok := strings.CutPrefix(arg, "env:"); ok {
		if strings.ContainsAny(name, ":/@= ") {
			return a, errors.New("env: takes the name of a variable, not its value")
		}
		if a.env, arg = name, strings.TrimSpace(os.Getenv(name)); arg == "" {
			return a, fmt.Errorf("the environment variable %s is not set", name)
		}
	}
	path, isFile := strings.CutPrefix(arg, "sqlite://")
	if isFile || isRegular(arg) {
		abs, err := filepath.Abs(path)
		return fileAddress(path, abs), err
	}
	u, err := url.Parse(arg)
	if err != nil {
		return a, errAddress
	}
	query, err := url.ParseQuery(u.RawQuery)
	// An unescaped delimiter would have left part of the password in another component.
	if err != nil || u.Opaque != "" || u.Fragment != "" || strings.Contains(u.EscapedPath(), "@") ||
		u.Path == "" && strings.Contains(u.RawQuery, "@") {
		return a, errAddress
	}
	// A scheme may name a client library, as in postgresql+psycopg.
	switch scheme, _, _ := strings.Cut(u.Scheme, "+"); scheme {
	case "postgres", "postgresql":
		a.kind = Postgres
	case "mysql", "mariadb", "mysql2":
		a.kind = MySQL
	default:
		return a, errAddress
	}
	u.Scheme = a.kind
	public := *u
	if u.User != nil {
		public.User = url.User(u.User.Username())
	}
	for name := range query {
		if strings.Contains(name, "@") {
			return a, errAddress
		}
		if isSecret(name) {
			query.Del(name)
		}
	}
	public.RawQuery = ""
	a.url, a.name = u, public.String()
	public.RawQuery = query.Encode()
	a.location = public.String()
	return a, nil
}

func isSecret(parameter string) bool {
	parameter = strings.ToLower(parameter)
	return strings.HasSuffix(parameter, "password") || parameter == "passwd" || parameter == "pwd"
}

// journalAddress returns where a journal's database is. given is what the user
// named, if anything.
func journalAddress(t journal.Target, given string) (address, error) {
	location := string(t.Location)
	if given != "" {
		a, err := parseAddress(given)
		if err == nil && a.kind != t.Kind {
			err = fmt.Errorf("%s is not a %s database, as %s was", a.name, t.Kind, location)
		}
		return a, err
	}
	if t.Kind == SQLite {
		return fileAddress(location, location), nil
	}
	// The variable may name another database by now.
	a, err := parseAddress("env:" + t.Env)
	if err != nil || a.location != location {
		a, err = parseAddress(location)
	}
	a.journaled = true
	return a, err
}

var passwordPatterns = sync.OnceValues(func() (inURL, parameter *regexp.Regexp) {
	return regexp.MustCompile(`(?i)((?:postgres|mysql|mariadb)[\w+]*:/+[^:/\s]*):\S*@`),
		regexp.MustCompile("(?i)(password|passwd|pwd)=[^&\\s`]*")
})

// HidePasswords returns a message without the password of any database address that it quotes.
func HidePasswords(message string) string {
	inURL, parameter := passwordPatterns()
	return parameter.ReplaceAllString(inURL.ReplaceAllString(message, "$1:PASSWORD@"), "$1=xxxxx")
}

// wrap names the database in err, and hides any password that a driver quoted.
func (a address) wrap(err error) error {
	if err == nil {
		return nil
	}
	if text := HidePasswords(err.Error()); text != err.Error() {
		err = errors.New(text)
	}
	return fmt.Errorf("%s: %w", a.name, err)
}

func (a address) sqliteDSN(write bool) string {
	// A read-only connection cannot remove the -wal and -shm files that it
	// creates, nor recover from a crash; a writable one would merge someone
	// else's -wal file. Neither mode creates a database.
	query := "mode=rw&_pragma=synchronous(FULL)"
	if !write {
		query = "mode=rw&_pragma=query_only(1)"
		if _, err := os.Stat(a.location + "-wal"); err == nil {
			query = "mode=ro"
		}
	}
	path := "/" + strings.TrimPrefix(filepath.ToSlash(a.location), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(10000)&" + query}).String()
}

func (a address) databaseName() string {
	if a.url == nil {
		return ""
	}
	return strings.TrimPrefix(a.url.Path, "/")
}

// parameters are those of a URL, with their names in lower case.
type parameters map[string]string

func (a address) parameters() parameters {
	p := parameters{}
	for name, values := range a.url.Query() {
		p[strings.ToLower(name)] = values[len(values)-1]
	}
	return p
}

// take removes the parameters, and returns the first value among them.
func (p parameters) take(names ...string) (value string) {
	for _, name := range names {
		value = cmp.Or(value, p[name])
		delete(p, name)
	}
	return value
}

func (p parameters) encode() string {
	query := url.Values{}
	for name, value := range p {
		query.Set(name, value)
	}
	return query.Encode()
}
