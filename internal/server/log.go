package server

import (
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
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
	if level < s.logLevel {
		return
	}
	// These are the bytes that slog would write, which would add 4% to a comment's cost.
	line := append(make([]byte, 0, 256), `{"time":"`...)
	line = x.answered.AppendFormat(line, time.RFC3339Nano)
	line = append(line, `","level":"`+level.String()+`","msg":"request","route":"`...)
	line = append(append(line, x.route...), '"')
	number := func(key string, n int) { line = strconv.AppendInt(append(line, key...), int64(n), 10) }
	word := func(key, value string) {
		if value != "" {
			line, _ = jsontext.AppendQuote(append(line, key...), value) // Invalid bytes become U+FFFD.
		}
	}
	number(`,"status":`, a.status)
	number(`,"in":`, x.read)
	number(`,"out":`, len(a.body))
	number(`,"micros":`, int(x.answered.Sub(x.start).Microseconds()))
	word(`,"policy":`, x.policy)
	if a.refusal != nil {
		word(`,"error":`, a.refusal.Code)
		word(`,"limit":`, a.refusal.Limit)
	}
	_, _ = s.logQueue.Write(append(line, "}\n"...)) // It never fails.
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
