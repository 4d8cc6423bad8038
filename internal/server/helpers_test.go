package server

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// patience turns a hang into a failure.
const patience = 30 * time.Second

// A running is a Server on a loopback port.
type running struct {
	*Server
	addr string
	// stop ends the Server and returns what Serve did.
	stop func() error
}

func withPresets(c Config) Config {
	c.Policies = append(c.Policies, Policy{"ugc", policy.UGC()}, Policy{"strict", policy.Strict()}, Policy{"rich", policy.Rich()}, Policy{"email", policy.Email()})
	return c
}

func start(tb testing.TB, c Config, adjust ...func(*Server)) running {
	tb.Helper()
	s, err := New(withPresets(c))
	if err != nil {
		tb.Fatal(err)
	}
	s.stopGrace = 100 * time.Millisecond
	for _, f := range adjust {
		f(s)
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- s.Serve(ctx, l) }()
	r := running{s, l.Addr().String(), sync.OnceValue(func() error { cancel(); return <-done })}
	tb.Cleanup(func() {
		if err := r.stop(); err != nil {
			tb.Error(err)
		}
		if held := r.inFlight(); held != 0 {
			tb.Errorf("%d bytes are still charged", held)
		}
	})
	return r
}

func (r running) inFlight() int64 {
	r.clients.mu.Lock()
	defer r.clients.mu.Unlock()
	return r.clients.bytes
}

// A wire is a connection on which a test writes HTTP by hand. Like many real
// clients, it sends all of a request before it reads.
type wire struct {
	net.Conn
	in *bufio.Reader
}

func connect(addr string) (*wire, error) {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return nil, err
	}
	return &wire{conn, bufio.NewReader(conn)}, conn.SetDeadline(time.Now().Add(patience))
}

func (r running) dial(tb testing.TB, first string) *wire {
	tb.Helper()
	w, err := connect(r.addr)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { w.Close() })
	w.say(tb, first)
	return w
}

func (w *wire) say(tb testing.TB, text string) {
	tb.Helper()
	if _, err := io.WriteString(w, text); err != nil {
		tb.Fatal(err)
	}
}

type reply struct {
	status int
	header http.Header
	body   string
	closes bool
}

func (w *wire) receive() (reply, error) {
	response, err := http.ReadResponse(w.in, nil)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(body), response.Close}, err
}

func (w *wire) hear(tb testing.TB) reply {
	tb.Helper()
	r, err := w.receive()
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

// refusal returns the error in r, or the zero one.
func (r reply) refusal() refusal {
	var body struct{ Error refusal }
	_ = json.Unmarshal([]byte(r.body), &body)
	return body.Error
}

func (r reply) want(tb testing.TB, body string) {
	tb.Helper()
	if r.status != http.StatusOK || r.body != body {
		tb.Errorf("got %d %.200q, want %.200q", r.status, r.body, body)
	}
}

func (r reply) wantRefusal(tb testing.TB, status int, code string) {
	tb.Helper()
	if r.status != status || r.refusal().Code != code {
		tb.Errorf("got %d %.200q, want %d %s", r.status, r.body, status, code)
	}
}

// head returns the start of a request, such as "POST /v1/clean", that announces size bytes, or chunks if size is -1.
func head(target string, size int, headers ...string) string {
	framing := fmt.Sprint("Content-Length: ", size)
	if size < 0 {
		framing = "Transfer-Encoding: chunked"
	}
	return strings.Join(append([]string{target + " HTTP/1.1", "Host: localhost", framing}, headers...), "\r\n") + "\r\n\r\n"
}

func chunk(data string) string { return fmt.Sprintf("%x\r\n%s\r\n", len(data), data) }

func (r running) ask(tb testing.TB, target, body string, headers ...string) reply {
	tb.Helper()
	w := r.dial(tb, head(target, len(body), headers...)+body)
	defer w.Close()
	return w.hear(tb)
}

func eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatal("gave up waiting until ", what)
		}
	}
}

func cleaned(tb testing.TB, src string) string {
	tb.Helper()
	out, err := sanitize.HTML(src)
	if err != nil {
		tb.Fatal(err)
	}
	return out
}
