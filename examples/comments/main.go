// Command comments is a small web app: a comment form whose Markdown is
// rendered and cleaned on the way in.
//
//	go run ./examples/comments
package main

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"errors"
	"flag"
	"html/template"
	"io"
	"log"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/htmlsieve/htmlsieve/sanitize/tmpl"
)

//go:embed page.html
var pageSource string

// maxForm is far above maxMarkdown, so that a draft that is too long can be handed back.
const maxForm = 16 << 20

// maxComments bounds the memory that stands in for a database.
const maxComments = 200

type app struct {
	converter *converter
	page      *template.Template

	mu       sync.Mutex
	comments []comment // newest first
}

type comment struct {
	HTML   string
	Posted time.Time
	// key tells a form that is sent twice from a new comment. In a database, give it a unique index.
	key [sha256.Size]byte
}

// A form is the state of the page's form. Its token is new each time that it is shown.
type form struct {
	Token, Draft, Advice string
}

func main() {
	listen := flag.String("listen", "127.0.0.1:8081", "the address to listen on")
	flag.Parse()
	handler, err := newApp()
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("open http://%s/", *listen)
	server := &http.Server{Addr: *listen, Handler: handler, ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second}
	log.Fatal(server.ListenAndServe())
}

func newApp() (http.Handler, error) {
	c, err := newConverter()
	if err != nil {
		return nil, err
	}
	page, err := template.New("page").Funcs(tmpl.Funcs(c.sanitizer)).Parse(pageSource)
	if err != nil {
		return nil, err
	}
	a := &app{converter: c, page: page}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { a.show(w, http.StatusOK, form{}, "") })
	mux.HandleFunc("GET "+mentionsPath("{name}"), func(w http.ResponseWriter, r *http.Request) {
		a.show(w, http.StatusOK, form{}, `<a href="`+mentionsPath(r.PathValue("name"))+`"`)
	})
	mux.HandleFunc("POST /{$}", a.post)
	return http.NewCrossOriginProtection().Handler(mux), nil
}

func (a *app) post(w http.ResponseWriter, r *http.Request) {
	f, err := readForm(r.Body)
	if err == nil {
		err = a.add(f)
	}
	if err == nil {
		http.Redirect(w, r, "/", http.StatusSeeOther)
		return
	}
	refused, ok := errors.AsType[*refusal](err)
	if !ok {
		log.Print(err)
		refused = &refusal{http.StatusInternalServerError, "We could not save your comment. Please try again."}
	}
	a.show(w, refused.status, form{Draft: f.Draft, Advice: refused.advice}, "")
}

// readForm returns what arrived of the draft even with an error, as Request.ParseForm does not.
func readForm(body io.Reader) (form, error) {
	data, err := io.ReadAll(io.LimitReader(body, maxForm))
	// A browser shows no answer until it has sent everything.
	excess, _ := io.Copy(io.Discard, body)
	if excess > 0 || err != nil {
		// The last two bytes can be part of an escape.
		if i := bytes.LastIndexByte(data, '%'); i >= 0 && i >= len(data)-2 {
			data = data[:i]
		}
	}
	values, queryErr := url.ParseQuery(string(data))
	// A browser sends each line end as two bytes, where its author counts one.
	draft := strings.ReplaceAll(values.Get("comment"), "\r\n", "\n")
	f := form{Token: values.Get("token"), Draft: strings.ToValidUTF8(draft, "\uFFFD")}
	switch {
	case excess > 0:
		return f, &refusal{http.StatusRequestEntityTooLarge, "Your comment is far too long, and only its start is below. Go back for all of it. Shorten it, or split it up."}
	case err != nil || queryErr != nil:
		return f, &refusal{http.StatusBadRequest, "Your comment did not arrive whole. Go back, and post it again."}
	}
	return f, nil
}

func (a *app) add(f form) error {
	cleaned, err := a.converter.convert(f.Draft)
	if err != nil {
		return err
	}
	// The draft is in the key, since after Back the same form can send another comment.
	c := comment{HTML: cleaned, Posted: time.Now().UTC(), key: sha256.Sum256([]byte(f.Token + " " + f.Draft))}
	a.mu.Lock()
	defer a.mu.Unlock()
	if !slices.ContainsFunc(a.comments, func(old comment) bool { return old.key == c.key }) {
		a.comments = append([]comment{c}, a.comments[:min(len(a.comments), maxComments-1)]...)
	}
	return nil
}

// show writes the page, with the comments that hold some HTML. A refused draft goes
// back into the form, so that it is not lost.
func (a *app) show(w http.ResponseWriter, status int, f form, holding string) {
	f.Token = rand.Text()
	a.mu.Lock()
	comments := slices.DeleteFunc(slices.Clone(a.comments), func(c comment) bool { return !strings.Contains(c.HTML, holding) })
	a.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	// A second line of defence. Comments may show images from anywhere.
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src * data:; base-uri 'none'; form-action 'self'")
	w.WriteHeader(status)
	err := a.page.Execute(w, struct {
		Form     form
		Comments []comment
	}{f, comments})
	if err != nil {
		log.Print(err)
	}
}
