// Package server is the HTTP service and its playground.
//
// Its memory is one budget in fixed shares: for connections, for the bodies and
// answers in flight (clients.go), and for the work on them (lanes.go).
package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"time"

	"github.com/htmlsieve/htmlsieve/limits"
)

// The defaults of [Config], and the least memory that the shares make sense of.
const (
	DefaultMemory  = 2 << 30
	DefaultTimeout = 30 * time.Second
	MinMemory      = 128 << 20
)

const (
	maxBallast     = 24 << 20
	maxHeaderBytes = 8 << 10
	headerTimeout  = 10 * time.Second
	// idleTimeout outlasts that of common clients and proxies, so that they close first.
	idleTimeout = 2 * time.Minute
	// maxQueued is the longest that a request waits for its turn.
	maxQueued = 10 * time.Second
	// stopGrace is how long a stalled client can hold up the exit.
	stopGrace = 5 * time.Second
)

// Config sets up a [Server].
type Config struct {
	// Policies are what requests can pick from. The first is the default.
	Policies []Policy
	// Limits override those of every policy.
	Limits limits.Limits
	// Memory is the budget in bytes. Zero means [DefaultMemory].
	Memory int64
	// Timeout is the time that a client has to send a request, and again to
	// take the answer. Zero means [DefaultTimeout].
	Timeout time.Duration
	// Log receives a JSON object a line, from LogLevel up. Nil means no log.
	Log      io.Writer
	LogLevel slog.Level
}

// A Server cleans HTML over HTTP.
type Server struct {
	catalog   *catalog
	clients   *clients
	lanes     lanes
	routes    map[string]route
	memory    int64
	timeout   time.Duration
	stopGrace time.Duration
	log       *slog.Logger
	logQueue  *logQueue
	logOutput io.Writer
	logLevel  slog.Level
	// ballast is never touched, so it counts as heap and takes no memory.
	ballast []byte
}

// New returns a Server, or says what is wrong with c.
func New(c Config) (*Server, error) {
	memory := cmp.Or(c.Memory, DefaultMemory)
	if memory < MinMemory {
		return nil, fmt.Errorf("the service needs at least %dMiB of memory", MinMemory>>20)
	}
	if c.Timeout < 0 {
		return nil, fmt.Errorf("a timeout of %s is negative", c.Timeout)
	}
	catalog, err := newCatalog(c.Policies, c.Limits)
	if err != nil {
		return nil, err
	}
	share := memory / 32
	s := &Server{
		catalog:   catalog,
		clients:   newClients(2*share, 6*share),
		lanes:     newLanes(share, 3*share, 20*share),
		memory:    memory,
		timeout:   cmp.Or(c.Timeout, DefaultTimeout),
		stopGrace: stopGrace,
		logQueue:  newLogQueue(),
		logLevel:  c.LogLevel,
		logOutput: cmp.Or(c.Log, io.Discard),
	}
	s.log = slog.New(slog.NewJSONHandler(s.logQueue, &slog.HandlerOptions{Level: c.LogLevel}))
	s.routes = s.newRoutes()
	return s, nil
}

// TuneRuntime fits the garbage collector to a process that runs only s, unless
// the environment does.
func (s *Server) TuneRuntime() {
	// The budget counts memory in use, so garbage must be kept within it too.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(s.memory)
	}
	// With only comments the heap is so small that it would be collected every few hundred requests.
	if os.Getenv("GOGC") == "" {
		s.ballast = make([]byte, min(s.memory/32, maxBallast))
	}
}

// Serve answers on l until ctx ends. It then finishes the requests in hand and returns nil.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	stopLog := s.logQueue.copyTo(s.logOutput)
	defer stopLog()
	srv := &http.Server{
		Handler:           http.HandlerFunc(s.handle),
		ReadHeaderTimeout: min(headerTimeout, s.timeout),
		ReadTimeout:       s.timeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ConnContext:       s.clients.admit,
		ConnState:         s.clients.track,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelError),
	}
	s.log.Info("listening", "url", "http://"+l.Addr().String()+"/", "policies", s.catalog.names)
	failed := make(chan error, 1)
	go func() { failed <- srv.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	s.log.Info("stopping")
	stopped := make(chan error, 1)
	go func() { stopped <- srv.Shutdown(context.WithoutCancel(ctx)) }()
	for wait := s.stopGrace; ; wait = s.stopGrace / 10 {
		select {
		case err := <-stopped:
			s.log.Info("stopped")
			return err
		case <-time.After(wait):
			s.clients.dropStalled(s.stopGrace)
		}
	}
}
