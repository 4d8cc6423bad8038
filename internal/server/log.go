package server

import (
	"bufio"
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

// logDelay is the longest that a line is held back.
const logDelay = 50 * time.Millisecond

// A logBuffer joins lines, because a write for each would cost as much as cleaning a comment.
type logBuffer struct {
	mu  sync.Mutex
	to  io.Writer
	buf *bufio.Writer
}

func newLogBuffer(w io.Writer) *logBuffer {
	return &logBuffer{to: w, buf: bufio.NewWriterSize(w, 32<<10)}
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(line) > b.buf.Available() {
		b.flushLocked() // so that no line is split
	}
	if b.buf.Buffered() == 0 {
		time.AfterFunc(logDelay, b.flush)
	}
	return b.buf.Write(line)
}

func (b *logBuffer) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.flushLocked()
}

func (b *logBuffer) flushLocked() {
	if b.buf.Flush() != nil {
		b.buf.Reset(b.to) // A full disk loses these lines, not all later ones.
	}
}
