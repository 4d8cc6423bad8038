package server

import (
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

const megabyte = 1 << 20

func roomFor(bytes int64) func(*Server) { return func(s *Server) { s.clients.maxBytes = bytes } }

// age makes it seem that each client we wait for began to keep us waiting d earlier.
func (r running) age(d time.Duration) {
	r.clients.mu.Lock()
	defer r.clients.mu.Unlock()
	for _, c := range r.clients.all {
		if since := c.since.Load(); since != 0 {
			c.since.CompareAndSwap(since, since-int64(d))
		}
	}
}

func TestAnnouncedBytesTakeNoRoom(t *testing.T) {
	s := start(t, Config{})
	for _, size := range []int{30 * megabyte, -1} {
		s.dial(t, head("POST /v1/clean", size, "Expect: 100-continue")).hear(t)
	}
	if held := s.inFlight(); held != 0 {
		t.Errorf("%d bytes are charged", held)
	}
}

func TestStalledSenderGivesWay(t *testing.T) {
	s := start(t, Config{}, roomFor(4*megabyte))
	body := strings.Repeat("a", 2*megabyte)
	stalled := s.dial(t, head("POST /v1/clean", len(body))+body[:megabyte+1])
	eventually(t, "the body is charged", func() bool { return s.inFlight() > 2*megabyte })

	s.age(-patience)
	r := s.ask(t, "POST /v1/clean", body)
	if r.wantRefusal(t, 503, "busy"); r.header.Get("Retry-After") != "1" {
		t.Errorf("no Retry-After in %v", r.header)
	}
	s.ask(t, "POST /v1/clean", body[:megabyte-1]).want(t, body[:megabyte-1])

	s.age(patience + stallTime)
	s.ask(t, "POST /v1/clean", body).want(t, body)
	stalled.hear(t).wantRefusal(t, 408, "timeout")
}

func TestStalledReaderGivesWay(t *testing.T) {
	s := start(t, Config{}, roomFor(28*megabyte))
	body := strings.Repeat("&", 4*megabyte) // The answer outgrows the sockets' buffers.
	stalled := s.dial(t, head("POST /v1/clean", len(body))+body)
	if _, err := stalled.in.Peek(1); err != nil || s.inFlight() != 20*megabyte {
		t.Fatalf("%d bytes are charged, %v", s.inFlight(), err)
	}
	body = strings.Repeat("a", 2*megabyte)
	eventually(t, "another gets the room", func() bool {
		s.age(stallTime)
		return s.ask(t, "POST /v1/clean", body).body == body
	})
	if _, err := stalled.receive(); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("the stalled client gets %v", err)
	}
}

func TestIdleConnectionsGiveWay(t *testing.T) {
	s := start(t, Config{}, func(s *Server) { s.clients.maxConns = 4 })
	oldest := s.dial(t, "POST /v1/cl")
	for range 10 {
		s.dial(t, head("POST /v1/clean", 10, "Expect: 100-continue")).hear(t)
	}
	s.ask(t, "POST /v1/clean", "<b>a").want(t, "<b>a</b>")
	if _, err := oldest.in.ReadByte(); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the oldest connection is open: %v", err)
	}
}

func TestSlowBodyTimesOut(t *testing.T) {
	s := start(t, Config{Timeout: 500 * time.Millisecond})
	s.dial(t, head("POST /v1/clean", 10)+"half").hear(t).wantRefusal(t, 408, "timeout")
}

func TestFullLaneHoldsUpNoOther(t *testing.T) {
	s := start(t, Config{Timeout: 500 * time.Millisecond})
	if medium := &s.lanes[1]; !medium.enter(t.Context(), medium.memory, 0) {
		t.Fatal("the lane is not free")
	}
	s.ask(t, "POST /v1/clean", strings.Repeat("a", 2*smallBytes)).wantRefusal(t, 503, "busy")
	s.ask(t, "POST /v1/clean", "<b>a").want(t, "<b>a</b>")
}

func TestOversizedBodyIsRefusedAudibly(t *testing.T) {
	s := start(t, Config{Limits: limits.Limits{InputBytes: 1000}})
	s.ask(t, "POST /v1/clean", strings.Repeat("a", 20*megabyte)).wantRefusal(t, 413, "limit_exceeded")
	s.dial(t, head("POST /v1/clean", 1001, "Expect: 100-continue")).hear(t).wantRefusal(t, 413, "limit_exceeded")
}

func TestMarkupCostsMoreThanText(t *testing.T) {
	s := start(t, Config{Memory: MinMemory})
	plain := strings.Repeat("text", megabyte/2)
	s.ask(t, "POST /v1/clean", plain).want(t, plain)
	s.ask(t, "POST /v1/clean", strings.Repeat("<p>x", megabyte/2)).wantRefusal(t, 413, "too_costly")
}

func TestDefaultsAffordAllThatTheLibraryTakes(t *testing.T) {
	s, l := start(t, Config{}), limits.Default()
	// Tags, bytes that are converted, and bytes that JSON escapes each raise the charge.
	for _, unit := range []string{"<p>x", "<\xff\x01\x01"} {
		body := []byte(strings.Repeat(unit, l.InputBytes/len(unit)))
		for _, j := range jobs(sanitize.Default()) {
			if cost := workCost(body, j, s.clients.largest()); s.lanes.pick(len(body), cost) == nil {
				t.Errorf("%q, %s, diff %t: no lane affords %d MiB", unit, j.verb, j.diff, cost>>20)
			}
		}
	}
	if s.clients.largest() < 6*int64(l.OutputBytes) {
		t.Error("the longest output does not fit as JSON")
	}
}

func jobs(s *sanitize.Sanitizer) []job {
	return []job{{clean, options{}, s}, {lint, options{}, s}, {lint, options{diff: true}, s}}
}

func TestLargeBodiesAreAnswered(t *testing.T) {
	s := start(t, Config{})
	words := strings.Repeat("a", 31*megabyte)
	s.ask(t, "POST /v1/clean", words+"\xe9", "Content-Type: text/html; charset=windows-1252").want(t, words+"é")
	words = words[:8*megabyte]
	r := s.ask(t, "POST /v1/lint?diff", words+"<!---->")
	if !strings.HasSuffix(r.body, `"diff":[{"op":"equal","text":"`+words+`"},{"op":"delete","text":"<!---->"}]}`+"\n") {
		t.Errorf("got %d %.200q", r.status, r.body)
	}
}

func TestDiffStopsAtTheLargestAnswer(t *testing.T) {
	s := start(t, Config{}, roomFor(megabyte))
	s.ask(t, "POST /v1/lint?diff", strings.Repeat("\r\n", 50_000)).wantRefusal(t, 413, "too_costly")
}

func TestWorkCostCoversCostlyShapes(t *testing.T) {
	shapes := corpus.Generators()
	for _, unit := range []string{"<p>x", "<table><td>x</table>", "<p a b c d e f g h i j k l m n o p>", "&", "\xff", "\x01", "a ", "\r,"} {
		shapes = append(shapes, corpus.Generator{Name: unit, Make: func(size int) string { return strings.Repeat(unit, size/len(unit)) }})
	}
	s, err := sanitize.New(sanitize.Config{Policy: policy.Rich()})
	if err != nil {
		t.Fatal(err)
	}
	for _, shape := range shapes {
		src := shape.Make(64 << 10)
		for _, j := range jobs(s) {
			runtime.GC()
			runtime.GC() // Two empty the pools.
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			j.run(src, DefaultMemory)
			runtime.ReadMemStats(&after)
			// A slice that grows leaves at least as much garbage as it ends up holding.
			if spent, cost := int64(after.TotalAlloc-before.TotalAlloc), workCost([]byte(src), j, DefaultMemory); spent > 2*cost {
				t.Errorf("%q, %s, diff %t: allocated %d KiB, and was charged %d", shape.Name, j.verb, j.diff, spent>>10, cost>>10)
			}
		}
	}
}
