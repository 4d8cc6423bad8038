package server

import (
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"
)

// logExchange writes the line of one request. Each value is a number or a word
// of our own: no path, query, header or message, since those can quote the client.
func (s *Server) logExchange(x *exchange, a *answer) {
	level := slog.LevelInfo
	switch {
	case a.status >= http.StatusBadRequest:
		level = slog.LevelWarn
	case x.r.Method != http.MethodPost:
		level = slog.LevelDebug // health checks would drown the rest
	}
	ctx := x.r.Context()
	if !s.log.Enabled(ctx, level) {
		return
	}
	record := slog.NewRecord(x.answered, level, "request", 0)
	record.AddAttrs(
		slog.String("route", x.route), slog.Int("status", a.status),
		slog.Int("in", x.read), slog.Int("out", len(a.body)), slog.Int64("micros", x.answered.Sub(x.start).Microseconds()))
	if x.policy != "" {
		record.AddAttrs(slog.String("policy", x.policy))
	}
	if a.refusal != nil {
		record.AddAttrs(slog.String("error", a.refusal.Code))
		if a.refusal.Limit != "" {
			record.AddAttrs(slog.String("limit", a.refusal.Limit))
		}
	}
	_ = s.log.Handler().Handle(ctx, record) // A log that fails must not fail requests.
}

const (
	// maxPendingLog bounds the bytes that wait for the log's reader.
	maxPendingLog = 4 << 20
	// logPause lets lines gather, as a write for each costs a third as much as cleaning a comment.
	logPause = 10 * time.Millisecond
	// logGrace is how long the log's reader can hold up the exit.
	logGrace = time.Second
)

// A logQueue takes lines without ever waiting for the log's reader. Those that
// find it full are dropped, and counted in the log once it is read again.
type logQueue struct {
	mu      sync.Mutex
	pending []byte
	dropped int
	ready   chan struct{}
}

func newLogQueue() *logQueue { return &logQueue{ready: make(chan struct{}, 1)} }

func (q *logQueue) Write(line []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.pending) == 0 {
		select {
		case q.ready <- struct{}{}:
		default:
		}
	}
	if len(q.pending) < maxPendingLog {
		q.pending = append(q.pending, line...)
	} else {
		q.dropped++
	}
	return len(line), nil
}

// copyTo starts to write the lines to w. stop writes the last, if w takes them in time.
func (q *logQueue) copyTo(w io.Writer) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		var batch []byte
		for last := false; !last; time.Sleep(logPause) {
			select {
			case <-q.ready:
			case <-stopping:
				last = true
			}
			q.mu.Lock()
			dropped := q.dropped
			batch, q.pending, q.dropped = q.pending, batch[:0], 0
			q.mu.Unlock()
			_, _ = w.Write(batch) // A full disk loses these lines, not all later ones.
			if dropped > 0 {
				slog.New(slog.NewJSONHandler(w, nil)).Error("log lines dropped", "count", dropped)
			}
		}
	}()
	return func() {
		close(stopping)
		select {
		case <-stopped:
		case <-time.After(logGrace):
		}
	}
}
