package server

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

const childVariable = "HTMLSIEVE_TEST_SERVER"

// TestMain lets a benchmark run a server in a process of its own, so that its
// memory and processor time are not mixed with those of the clients.
func TestMain(m *testing.M) {
	kind := os.Getenv(childVariable)
	if kind == "" {
		os.Exit(m.Run())
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(l.Addr())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // It ends when the parent does.
		os.Exit(0)
	}()
	s, err := New(withPresets(Config{Log: os.Stderr}))
	if err != nil {
		log.Fatal(err)
	}
	s.TuneRuntime() // for the other handlers too, so that only the handlers differ
	if kind == "service" {
		log.Fatal(s.Serve(context.Background(), l))
	}
	err = http.Serve(l, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := make([]byte, r.ContentLength)
		_, err := io.ReadFull(r.Body, body)
		if err == nil && kind == "bare" {
			body, err = sanitize.Default().HTMLBytes(body)
		}
		if err == nil {
			w.Header().Set("Content-Type", htmlType)
			_, _ = w.Write(body)
		}
	}))
	runtime.KeepAlive(s)
	log.Fatal(err)
}

// A child is a server in its own process, and a load for it.
type child struct {
	name, addr string
	cmd        *exec.Cmd
	stdin      io.Closer
	load       load
	seen       tally
}

func startChild(b *testing.B, name string, l load) *child {
	b.Helper()
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	c := &child{name: name, cmd: exec.CommandContext(b.Context(), os.Args[0]), load: l, seen: tally{others: map[int]int{}}}
	c.cmd.Env = append(os.Environ(), childVariable+"="+name)
	logFile, err := os.Create(filepath.Join(b.TempDir(), "log"))
	must(err)
	defer logFile.Close()
	c.cmd.Stderr = logFile
	c.stdin, err = c.cmd.StdinPipe()
	must(err)
	stdout, err := c.cmd.StdoutPipe()
	must(err)
	must(c.cmd.Start())
	_, err = fmt.Fscanln(bufio.NewReader(stdout), &c.addr)
	must(err)
	return c
}

// finish ends the process and reports its figures. Peak memory needs Linux.
func (c *child) finish(b *testing.B) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.cmd.Process.Pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes float64
	if _, err := fmt.Sscan(peak, &kilobytes); err == nil {
		b.ReportMetric(kilobytes/1024, c.name+"-peak-MiB")
	}
	c.stdin.Close()
	if err := c.cmd.Wait(); err != nil || b.Failed() {
		b.Fatal(c.name, " failed: ", err)
	}
	b.ReportMetric(c.seen.rate(), c.name+"-req/s")
	b.ReportMetric(c.seen.p99().Seconds()*1e3, c.name+"-p99-ms")
	if c.load.costly != nil {
		b.Log("answers to the bad traffic, by status:", c.seen.others)
	} else {
		cpu := c.cmd.ProcessState.UserTime() + c.cmd.ProcessState.SystemTime()
		b.ReportMetric(cpu.Seconds()*1e6/float64(len(c.seen.latencies)), c.name+"-cpu-µs/req")
	}
}

// BenchmarkLoad sends real comments on 64 connections, in turns, to an echo
// handler, to a bare one that only calls the library, and to the service; and then
// to the service among bad traffic. The service has its default settings and logs
// to a file. Every answer is checked.
func BenchmarkLoad(b *testing.B) {
	var comments []string
	for _, doc := range testenv.Real(b, "comments") {
		comments = append(comments, doc.HTML)
	}
	s := sanitize.Default()
	good := commentLoad(s, comments, 5000, time.Second/4)
	b.Run("comments", func(b *testing.B) {
		echoed := good
		echoed.comments = nil
		for i, c := range good.comments {
			echoed.comments = append(echoed.comments, call{c.request, http.StatusOK, comments[i]})
		}
		echo, bare, service := startChild(b, "echo", echoed), startChild(b, "bare", good), startChild(b, "service", good)
		children := []*child{echo, bare, service}
		for b.Loop() {
			for range 24 {
				for _, c := range children {
					c.load.run(b, c.addr, &c.seen)
				}
			}
		}
		for _, c := range children {
			c.finish(b)
		}
		b.ReportMetric(100*bare.seen.rate()/echo.seen.rate(), "bare-%-of-echo")
		b.ReportMetric(100*service.seen.rate()/echo.seen.rate(), "%-of-echo")
	})
	b.Run("mixed", func(b *testing.B) {
		mixed := good.withBadTraffic(s, 8<<10, 200<<10, 2<<20)
		mixed.time = 10 * time.Second
		service := startChild(b, "service", mixed)
		for b.Loop() {
			mixed.run(b, service.addr, &service.seen)
		}
		service.finish(b)
	})
}

// BenchmarkSizes times one request at a time over loopback, beside the library alone.
func BenchmarkSizes(b *testing.B) {
	s := start(b, Config{})
	for _, script := range [][2]string{{"ascii", strings.Repeat("plain words ", 5)}, {"cjk", strings.Repeat("普通の言葉", 4)}} {
		unit := `<p>` + script[1] + ` <a href="/a" onclick="go()">b</a></p>`
		for _, size := range []int{100, 10_000, 1_000_000, 15_000_000} {
			src := strings.Repeat(unit, max(1, size/len(unit)))
			for _, verb := range []string{"library", "clean", "text", "lint"} {
				b.Run(fmt.Sprint(verb, "/", script[0], "/", size), func(b *testing.B) {
					b.SetBytes(int64(len(src)))
					b.ReportAllocs()
					w, request := s.dial(b, ""), []byte(head("POST /v1/"+verb, len(src), "Content-Type: "+htmlType)+src)
					for b.Loop() {
						if verb == "library" {
							cleaned(b, src)
						} else if _, err := w.Write(request); err != nil {
							b.Fatal(err)
						} else if r := w.hear(b); r.status != http.StatusOK {
							b.Fatal(r.body)
						}
					}
				})
			}
		}
	}
}
