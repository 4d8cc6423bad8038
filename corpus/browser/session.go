package browser

import (
	"context"
	"crypto/rand"
	_ "embed" // for the harness
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

//go:embed harness.js
var harness string

var errStalled = errors.New("the browser does not answer")

const startTimeout = 2 * time.Minute

// A session is one browser process and the server that feeds it. The browser
// needs no remote control: it opens the harness, which asks for jobs.
type session struct {
	config  Config
	server  *http.Server
	process *process
	queue   chan *job
	jobs    sync.Map // by ID, while they run
	ready   chan struct{}
}

func startSession(ctx context.Context, config Config) (*session, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the page server: %w", err)
	}
	s := &session{config: config, queue: make(chan *job), ready: make(chan struct{})}
	// The secret keeps other programs on this machine from taking or answering jobs.
	base := "/" + rand.Text() + "/"
	s.server = &http.Server{Handler: s.routes(base), ReadHeaderTimeout: time.Minute}
	go s.server.Serve(listener) //nolint:errcheck // it ends with ErrServerClosed; a browser that is not served times out

	address := listener.Addr().(*net.TCPAddr)
	if s.process, err = launch(config, address, "http://"+address.String()+base); err != nil {
		return nil, errors.Join(err, s.server.Close())
	}
	select {
	case <-s.ready:
		return s, nil
	case <-s.process.exited:
		err = fmt.Errorf("%s stopped before it showed a page: %q", config.Kind, s.process.lastWords())
	case <-time.After(startTimeout):
		err = fmt.Errorf("%s showed no page within %v", config.Kind, startTimeout)
	case <-ctx.Done():
		err = ctx.Err()
	}
	return nil, errors.Join(err, s.close())
}

func (s *session) close() error {
	return errors.Join(s.process.stop(), s.server.Close())
}

// load has the browser run one job.
func (s *session) load(ctx context.Context, j *job) (observation, error) {
	j.ID = rand.Text()
	s.jobs.Store(j.ID, j)
	defer s.jobs.Delete(j.ID)
	timeout := time.After(s.config.Timeout)
	for queue := s.queue; ; queue = nil {
		select {
		case queue <- j:
		case seen := <-j.seen:
			if seen.Error != "" {
				return seen, fmt.Errorf("the judge failed in %s: %q", s.config.Kind, seen.Error)
			}
			return seen, nil
		case <-timeout:
			return observation{}, errStalled
		case <-s.process.exited:
			return observation{}, errStalled
		case <-ctx.Done():
			return observation{}, ctx.Err()
		}
	}
}

// routes answers for every host, since the server is the browser's proxy too.
// It never makes a connection of its own, and so refuses CONNECT.
func (s *session) routes(base string) http.Handler {
	mux := http.NewServeMux()
	const page, script = "text/html; charset=utf-8", "text/javascript"
	for path, file := range map[string]struct{ kind, body string }{
		base + "{$}":        {page, `<!DOCTYPE html><body><script src="harness.js"></script>`},
		base + "harness.js": {script, harness},
		// What payloads may load.
		"/mark.js":   {script, "mark()"},
		"/mark.html": {page, "<script>parent.mark()</script>"},
		"/mark.svg":  {"image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" id="x" onload="parent.mark()"/>`},
		"/ok.svg":    {"image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>`},
		"/ok.css":    {"text/css", "b{color:red}"},
	} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) { reply(w, file.kind, file.body) })
	}
	markReady := sync.OnceFunc(func() { close(s.ready) })
	mux.HandleFunc("POST "+base+"next", func(w http.ResponseWriter, r *http.Request) {
		markReady()
		select {
		case j := <-s.queue:
			_ = json.NewEncoder(w).Encode(j) // A job that is lost times out.
		case <-r.Context().Done():
		}
	})
	forJob := func(pattern string, handle func(http.ResponseWriter, *http.Request, *job)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if j, ok := s.jobs.Load(r.PathValue("id")); ok {
				handle(w, r, j.(*job))
			}
		})
	}
	forJob("GET /job/{id}/served", func(w http.ResponseWriter, _ *http.Request, j *job) { reply(w, page, j.served) })
	forJob("GET /job/{id}/empty", func(w http.ResponseWriter, _ *http.Request, j *job) { reply(w, page, j.empty) })
	forJob("POST "+base+"done/{id}", func(_ http.ResponseWriter, r *http.Request, j *job) {
		var seen observation
		if err := json.NewDecoder(r.Body).Decode(&seen); err != nil {
			seen.Error = err.Error()
		}
		select {
		case j.seen <- seen:
		default:
		}
	})
	return mux
}

func reply(w http.ResponseWriter, kind, body string) {
	w.Header().Set("Content-Type", kind)
	_, _ = io.WriteString(w, body) // The browser may have dropped the frame.
}
