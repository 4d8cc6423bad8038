// Command comments is a small web app: a comment form whose Markdown is
// rendered and cleaned on the way in.
//
//	go run ./examples/comments
package main

import (
	_ "embed"
	"errors"
	"flag"
	"html/template"
	"log"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/htmlsieve/htmlsieve/sanitize/tmpl"
)

//go:embed page.html
var pageSource string

// maxForm is well above maxMarkdown, so that most drafts that are too long can be handed back.
const maxForm = 1 << 20

// maxComments bounds the memory that stands in for a database.
const maxComments = 200

type app struct {
	converter *converter
	page      *template.Template

	mu       sync.Mutex
	comments []string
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
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { a.show(w, http.StatusOK, "", "") })
	mux.HandleFunc("POST /{$}", a.post)
	return http.NewCrossOriginProtection().Handler(mux), nil
}

func (a *app) post(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	err := r.ParseForm()
	// A browser sends each line end as two bytes, where its author counts one.
	draft := strings.ReplaceAll(r.PostForm.Get("comment"), "\r\n", "\n")
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = tooLong()
	} else if err != nil {
		err = &refusal{http.StatusBadRequest, "The form arrived damaged. Please send it again."}
	} else {
		err = a.add(draft)
	}

	if refused, ok := errors.AsType[*refusal](err); ok {
		a.show(w, refused.status, refused.advice, draft)
	} else if err != nil {
		log.Print(err)
		a.show(w, http.StatusInternalServerError, "We could not save your comment. Please try again.", draft)
	} else {
		http.Redirect(w, r, "/", http.StatusSeeOther)
	}
}

func (a *app) add(draft string) error {
	cleaned, err := a.converter.convert(draft)
	if err != nil {
		return err
	}
	if strings.TrimSpace(cleaned) == "" {
		return unusable("Your comment would show nothing. To show a tag as text, put it in `backticks`.")
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.comments = append(a.comments[max(0, len(a.comments)+1-maxComments):], cleaned)
	return nil
}

// show writes the page. A refused draft goes back into the form, so that it is not lost.
func (a *app) show(w http.ResponseWriter, status int, advice, draft string) {
	a.mu.Lock()
	comments := slices.Clone(a.comments)
	a.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	err := a.page.Execute(w, struct {
		Comments      []string
		Advice, Draft string
	}{comments, advice, draft})
	if err != nil {
		log.Print(err)
	}
}
