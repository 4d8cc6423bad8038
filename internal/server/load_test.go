package server

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// A call is a request, and the answer that is right for it.
type call struct {
	request []byte
	status  int
	// body is the whole answer for status 200, and otherwise the limit that it names.
	body string
}

// callFor returns the call that cleans src as s does.
func callFor(s *sanitize.Sanitizer, src string, chunked bool) call {
	c := call{status: http.StatusOK}
	if chunked {
		c.request = []byte(head("POST /v1/clean", -1) + chunk(src) + chunk(""))
	} else {
		c.request = []byte(head("POST /v1/clean", len(src), "Content-Type: "+htmlType) + src)
	}
	var err error
	c.body, err = s.HTML(src)
	if limit, ok := errors.AsType[*limits.Error](err); ok {
		c.status, c.body = overLimit(limit).status, limit.Limit.String()
	}
	return c
}

// A load is 64 connections. With bad traffic, 8 of them send costly shapes, 4
// send oversized bodies and 4 stall; the rest send comments.
type load struct {
	comments, costly, oversized []call
	// stalls are what a client sends before it does nothing more.
	stalls [][]byte
	// The load ends after this many comments on each connection, or this time.
	count int
	time  time.Duration
}

func commentLoad(s *sanitize.Sanitizer, comments []string, count int, limit time.Duration) load {
	l := load{count: count, time: limit}
	for _, src := range comments {
		l.comments = append(l.comments, callFor(s, src, false))
	}
	return l
}

func (l load) withBadTraffic(s *sanitize.Sanitizer, sizes ...int) load {
	limit := s.Limits().InputBytes
	for i, shape := range corpus.Generators() {
		for _, size := range sizes {
			l.costly = append(l.costly, callFor(s, shape.Make(size), i%2 == 0))
		}
	}
	dense := strings.Repeat("<p>x", limit/4+1)
	l.costly = append(l.costly, callFor(s, dense[:limit/4], false))
	l.oversized = []call{callFor(s, dense, false), callFor(s, dense, true)}
	unread := strings.Repeat("&", limit/6)
	l.stalls = [][]byte{
		[]byte("POST /v1/cl"),
		[]byte(head("POST /v1/clean", limit) + dense[:limit-1]),
		[]byte(head("POST /v1/clean", -1) + chunk(dense[:limit/2])),
		[]byte(head("POST /v1/clean", len(unread)) + unread),
	}
	return l
}

// A tally is what a load saw.
type tally struct {
	mu sync.Mutex
	// latencies are those of comments.
	latencies []time.Duration
	elapsed   time.Duration
	// others counts the answers to the bad traffic by status.
	others map[int]int
}

func (t *tally) rate() float64 { return float64(len(t.latencies)) / t.elapsed.Seconds() }

func (t *tally) p99() time.Duration {
	slices.Sort(t.latencies)
	return t.latencies[len(t.latencies)*99/100]
}

// run adds one round to t, and fails tb for any answer that is neither right nor a clear refusal.
func (l load) run(tb testing.TB, addr string, t *tally) {
	var good, bad sync.WaitGroup
	done := make(chan struct{})
	begin, commenters := time.Now(), 64
	if l.costly != nil {
		commenters -= 16
		for i := range 12 {
			calls := l.costly
			if i < 4 {
				calls = l.oversized
			}
			bad.Go(func() {
				drive(tb, addr, calls, len(calls)-1+i*17, math.MaxInt, true, func(status int, _ time.Duration) bool {
					t.mu.Lock()
					defer t.mu.Unlock()
					t.others[status]++
					select {
					case <-done:
						return false
					default:
						return true
					}
				})
			})
		}
		for _, request := range l.stalls {
			bad.Go(func() {
				w, err := connect(addr)
				if err != nil {
					tb.Error(err)
					return
				}
				defer w.Close()
				_, _ = w.Write(request) // The service may drop it at any time.
				<-done
			})
		}
	}
	for i := range commenters {
		good.Go(func() {
			var latencies []time.Duration
			drive(tb, addr, l.comments, i*101, l.count, false, func(_ int, latency time.Duration) bool {
				latencies = append(latencies, latency)
				return time.Since(begin) < l.time
			})
			t.mu.Lock()
			defer t.mu.Unlock()
			t.latencies = append(t.latencies, latencies...)
		})
	}
	good.Wait()
	t.elapsed += time.Since(begin)
	close(done)
	bad.Wait()
}

// drive makes up to count calls in turn, from the one at first, for as long as seen says to go on.
func drive(tb testing.TB, addr string, calls []call, first, count int, mayRefuse bool, seen func(status int, latency time.Duration) bool) {
	var w *wire
	defer func() {
		if w != nil {
			w.Close()
		}
	}()
	for i := range count {
		c, begin := calls[(first+i)%len(calls)], time.Now()
		var r reply
		var err error
		if w == nil {
			w, err = connect(addr)
		}
		if err == nil {
			_, err = w.Write(c.request)
		}
		if err == nil {
			r, err = w.receive()
		}
		if err == nil {
			err = c.judge(r, mayRefuse)
		}
		if err != nil {
			tb.Errorf("%.150q: %v", c.request, err)
			return
		}
		if !seen(r.status, time.Since(begin)) {
			return
		}
		if r.closes {
			w.Close()
			w = nil
		}
	}
}

func (c call) judge(r reply, mayRefuse bool) error {
	switch {
	case r.status == c.status && (r.body == c.body || r.status != http.StatusOK && r.refusal().Limit == c.body):
	case mayRefuse && r.refusal().Code == "busy" && r.header.Get("Retry-After") != "":
	case mayRefuse && r.refusal().Code == "timeout":
	default:
		return fmt.Errorf("got %d %.150q, want %d %.150q", r.status, r.body, c.status, c.body)
	}
	return nil
}

func TestMixedLoad(t *testing.T) {
	s := start(t, Config{Memory: MinMemory, Limits: limits.Limits{InputBytes: megabyte}, Log: io.Discard}, roomFor(4*megabyte))
	var comments []string
	for i := range 100 {
		comments = append(comments, strings.Repeat(fmt.Sprintf(`<p onclick="go()">Comment %d, <a href="/語">語`, i), 1+i%9))
	}
	plain := s.catalog.plain[0]
	seen := tally{others: map[int]int{}}
	commentLoad(plain, comments, 100, patience).withBadTraffic(plain, 8<<10, 60<<10).run(t, s.addr, &seen)
	if len(seen.latencies) != 48*100 || len(seen.others) < 2 {
		t.Errorf("%d comments were answered, and of the rest %v", len(seen.latencies), seen.others)
	}
}
