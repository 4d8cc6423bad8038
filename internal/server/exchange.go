package server

import (
	"cmp"
	"io"
	"net/http"
	"strconv"
	"time"
)

// maxDiscarded is the most of a refused body that is read, to no end but that
// its client gets to see the answer.
const maxDiscarded = 256 << 20

// An exchange is one request in hand.
type exchange struct {
	w      http.ResponseWriter
	r      *http.Request
	client *client
	// start is when the headers had come, and answered when the answer was ready.
	start, answered time.Time
	// unread says that the body has not been read to its end.
	unread bool

	// These are for the log.
	route, policy string
	read          int
}

func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	x := &exchange{w: w, r: r, client: clientOf(r), start: time.Now(), unread: r.ContentLength != 0}
	x.client.attend()
	defer x.client.hold(0)
	a := s.dispatch(x)
	x.send(&a, s.timeout)
	s.logExchange(x, &a)
	if x.unread {
		x.client.hold(0)
		x.discardBody()
	}
}

// send writes a, for which the client holds room unless it is small or shared.
func (x *exchange) send(a *answer, timeout time.Duration) {
	// One allocation serves all the values.
	values := []string{a.contentType, strconv.Itoa(len(a.body)), cmp.Or(a.csp, inertCSP), "nosniff"}
	h := x.w.Header()
	h["Content-Type"], h["Content-Length"] = values[0:1:1], values[1:2:2]
	h["Content-Security-Policy"], h["X-Content-Type-Options"] = values[2:3:3], values[3:4:4]
	if a.cut {
		h.Set("Excerpt-Cut", "true")
	}
	if a.status == http.StatusServiceUnavailable {
		h.Set("Retry-After", "1")
	}
	if x.unread || x.client.dropped.Load() {
		h.Set("Connection", "close")
	}
	x.answered = time.Now()
	x.client.await(x.answered)
	_ = x.client.conn.SetWriteDeadline(x.answered.Add(timeout)) // If it fails, so does the write.
	x.w.WriteHeader(a.status)
	// A string would be copied to the socket through a 2 KB buffer, a system call each time.
	buf := bufferFor(len(a.body))
	defer buf.release()
	for rest := a.body; ; x.client.await(time.Now()) {
		n := copy(buf.bytes, rest)
		if _, err := x.w.Write(buf.bytes[:n]); err != nil || n == len(rest) {
			return
		}
		rest = rest[n:]
	}
}

// discardBody reads on after an early answer. Many clients read nothing until
// they have sent everything, and would see a broken pipe in place of the cause.
func (x *exchange) discardBody() {
	control := http.NewResponseController(x.w)
	if control.EnableFullDuplex() == nil && control.Flush() == nil {
		_, _ = io.CopyN(io.Discard, x.r.Body, maxDiscarded) // The connection closes either way.
	}
}
