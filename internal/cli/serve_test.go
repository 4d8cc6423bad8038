package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestServeFinishesWhenInterrupted(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	file := filepath.Join(t.TempDir(), "blog.yaml")
	must(os.WriteFile(file, []byte("version: 1\nextends: basic\n"), 0o644))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	stderr, logged := io.Pipe()
	code := make(chan int, 1)
	go func() {
		defer logged.Close()
		env := &Env{Stderr: logged, Interrupt: func() context.Context { return ctx }}
		code <- Run([]string{"serve", "--listen", "0", "-p", file, "-p", "mail=email", "-p", "RICH"}, env)
	}()
	log := json.NewDecoder(stderr)
	var line struct {
		Msg, URL string
		Policies []string
	}
	must(log.Decode(&line))
	if got := strings.Join(line.Policies, " "); !strings.HasPrefix(line.URL, "http://127.0.0.1:") || got != "blog mail rich ugc strict basic email" {
		t.Fatalf("it starts with %+v", line)
	}

	conn, err := net.Dial("tcp", strings.Trim(strings.TrimPrefix(line.URL, "http:"), "/"))
	must(err)
	defer conn.Close()
	answers := bufio.NewReader(conn)
	exchange := func(text string) string {
		_, err := io.WriteString(conn, text)
		must(err)
		response, err := http.ReadResponse(answers, nil)
		must(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		must(err)
		return string(body)
	}
	exchange("POST /v1/clean HTTP/1.1\r\nHost: localhost\r\nContent-Length: 8\r\nExpect: 100-continue\r\n\r\n")
	interrupt()
	for line.Msg != "stopping" {
		must(log.Decode(&line))
	}
	if got := exchange("<h1><b>a"); got != "<b>a</b>" {
		t.Errorf("got %q", got)
	}
	for line.Msg != "stopped" {
		must(log.Decode(&line))
	}
	if code := <-code; code != 0 {
		t.Errorf("exit code %d", code)
	}
}
