package server

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func TestAnswers(t *testing.T) {
	s := start(t, Config{})
	for _, c := range [][3]string{
		{"/v1/clean", `<b onclick="go()">a&b`, "<b>a&amp;b</b>"},
		{"/v1/clean", "", ""},
		{"/v1/clean?policy=STRICT", "<b>a</b>", "a"},
		{"/v1/clean?context=tbody", "<tr><td>a", "<tr><td>a</td></tr>"},
		{"/v1/clean?escape", "<T>", "&lt;T&gt;"},
		{"/v1/clean?escape=false", "<T>", ""},
		{"/v1/clean?document=true", "a", `<!DOCTYPE html><html><head><meta charset="utf-8"></head><body>a</body></html>`},
		{"/v1/text", "<b>a</b> &lt; b<script>c</script>", "a < b"},
		{"/v1/lint", "<b>a</b>", `{"version":1,"html":"<b>a</b>","findings":[],"omitted":0}` + "\n"},
		{"/v1/lint?diff", "", `{"version":1,"html":"","findings":[],"omitted":0,"diff":[]}` + "\n"},
		{"/v1/lint?diff", "\"a\r", `{"version":1,"html":"\"a\n","findings":[],"omitted":0,"diff":` +
			`[{"op":"equal","text":"\"a"},{"op":"delete","text":"\r"},{"op":"insert","text":"\n"}]}` + "\n"},
	} {
		s.ask(t, "POST "+c[0], c[1], "Content-Type: application/x-www-form-urlencoded").want(t, c[2])
	}
}

func TestLintIsTheLibrarys(t *testing.T) {
	const src = "\uFEFF語\r\n<a href='javascript:go()'>x</a></div>"
	want, err := sanitize.Default().Lint(src)
	var got sanitize.Result
	if err == nil {
		err = json.Unmarshal([]byte(start(t, Config{}).ask(t, "POST /v1/lint", src).body), &got)
	}
	if err != nil || len(got.Findings) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v, want %+v", got, err, want)
	}
}

func TestEncodings(t *testing.T) {
	s := start(t, Config{})
	for _, c := range [][3]string{
		{"text/html", "é", "é"},
		{"text/html", "\uFEFFé", "é"},
		{"text/html", "\xff\xfe\xe9\x00", "é"},
		{"text/html", "<meta charset=shift_jis>\x8c\xea", "語"},
		{"text/html", "<meta charset=shift_jis>語", "語"},
		{"text/html; charset=cp936", "\x94\x39\xfc\x36", "😀"},
		{"text/html", "<meta charset=iso-2022-jp>\x1b$B8l\x1b(B", "語"},
		{`Text/Plain; Charset="ISO-8859-1"`, "\xe9\x80", "é€"},
		{"text/html;charset=latin1", "\uFEFFé", "é"},
		{"text/html; charset=utf-16be", "\x00<\x00b\x00>\x8a\x9e", "<b>語</b>"},
		{"text/html; charset=utf-8", "a\xe9", "a\uFFFD"},
		{"text/html; charset=utf-8", "\xff\xfe\xe9\x00", "é"},
	} {
		s.ask(t, "POST /v1/clean", c[1], "Content-Type: "+c[0]).want(t, c[2])
	}
}

func TestBodiesOfEverySize(t *testing.T) {
	const limit = 5 * smallBytes
	s := start(t, Config{Limits: limits.Limits{InputBytes: limit}})
	w := s.dial(t, "")
	for _, size := range []int{1, smallBytes - 1, smallBytes, smallBytes + 1, 4 * smallBytes, limit - 1, limit} {
		body := strings.Repeat("0123456789", size)[:size]
		w.say(t, head("POST /v1/clean", size)+body)
		w.hear(t).want(t, body)
		w.say(t, head("POST /v1/clean", -1)+chunk(body)+chunk(""))
		w.hear(t).want(t, body)
	}
	w.say(t, head("POST /v1/clean", -1)+chunk(strings.Repeat("a", limit+1)))
	w.hear(t).wantRefusal(t, 413, "limit_exceeded")
}

// TestRefusals also holds each answer to the OpenAPI file.
func TestRefusals(t *testing.T) {
	s := start(t, Config{Limits: limits.Limits{InputBytes: 100, OutputBytes: 50, Depth: 3}})
	api := loadAPI(t, s)
	for _, c := range []struct {
		target, body, header string
		status               int
		code, says           string
	}{
		{"POST /v1/clean?policy=../x.yaml", "a", "", 400, "unknown_policy", "ugc, strict"},
		{"POST /v1/clean?policy=", "a", "", 400, "unknown_policy", "ugc, strict"},
		{"POST /v1/clean?polcy=strict", "a", "", 400, "bad_query", "polcy"},
		{"POST /v1/clean?policy=strict&policy=rich", "a", "", 400, "bad_query", "twice"},
		{"POST /v1/clean?policy=strict;escape", "a", "", 400, "bad_query", "malformed"},
		{"POST /v1/clean?escape=maybe", "a", "", 400, "bad_query", "true or false"},
		{"POST /v1/clean?diff", "a", "", 400, "bad_query", "diff is not for /v1/clean"},
		{"POST /v1/clean?context=script", "a", "", 400, "bad_query", "raw text"},
		{"POST /v1/text?context=td&document", "a", "", 400, "bad_query", "no context"},
		{"POST /v1/clean", `{"html":"a"}`, "Content-Type: application/json", 415, "unsupported_media_type", "HTML itself"},
		{"POST /v1/clean", "a", "Content-Type: multipart/form-data; boundary=a", 415, "unsupported_media_type", "HTML itself"},
		{"POST /v1/clean", "a", "Content-Type: text/html; charset=utf-7", 415, "unsupported_media_type", "utf-7"},
		{"POST /v1/clean", "a", "Content-Type: text/html; charset", 415, "unsupported_media_type", "malformed"},
		{"POST /v1/clean", "a", "Content-Encoding: gzip", 415, "unsupported_media_type", "uncompressed"},
		{"POST /v1/clean", "caf\xe9 noir", "", 415, "unknown_encoding", "charset=windows-1252"},
		{"POST /v1/clean", strings.Repeat("a", 101), "", 413, "limit_exceeded", "input limit of 100"},
		{"POST /v1/clean", strings.Repeat("&", 20), "", 422, "limit_exceeded", "output limit of 50"},
		{"POST /v1/lint", "\n<b><i><u><s>", "", 422, "limit_exceeded", "depth limit of 3 exceeded at 2:10"},
		{"GET /v1/clean", "", "", 405, "method_not_allowed", "POST"},
		{"POST /v2/clean", "a", "", 404, "not_found", "/v1/clean"},
	} {
		t.Run(c.target, func(t *testing.T) {
			r := s.ask(t, c.target, c.body, strings.FieldsFunc(c.header, func(r rune) bool { return r == '\n' })...)
			if r.wantRefusal(t, c.status, c.code); !strings.Contains(r.refusal().Message, c.says) {
				t.Errorf("%s does not say %q", r.body, c.says)
			}
			api.check(t, "Refusal", r)
			if path, _, _ := strings.Cut(strings.Fields(c.target)[1], "?"); c.status != 404 && c.status != 405 {
				if api.Paths[path]["post"].Responses[fmt.Sprint(c.status)] == nil {
					t.Errorf("the OpenAPI file lacks %d", c.status)
				}
			}
		})
	}
}

func TestBrokenBodyIsNotCleaned(t *testing.T) {
	s := start(t, Config{})
	s.dial(t, head("POST /v1/clean", -1)+chunk("a")+"zz\r\n").hear(t).wantRefusal(t, 400, "bad_body")
	w := s.dial(t, head("POST /v1/clean", 10)+"half")
	if err := w.Conn.(*net.TCPConn).CloseWrite(); err != nil {
		t.Fatal(err)
	}
	w.hear(t).wantRefusal(t, 400, "bad_body")
}

type api struct {
	Paths map[string]map[string]struct {
		Responses  map[string]any
		Parameters []struct {
			Name string
			Ref  string `json:"$ref"`
		}
	}
	compiler *jsonschema.Compiler
}

func loadAPI(t *testing.T, s running) api {
	t.Helper()
	text := s.ask(t, "GET /openapi.json", "").body
	a := api{compiler: jsonschema.NewCompiler()}
	if err := json.Unmarshal([]byte(text), &a); err != nil {
		t.Fatal(err)
	}
	// Clients must allow new fields, but the file must list all that we send.
	text = strings.ReplaceAll(text, `"type":"object"`, `"type":"object", "additionalProperties": false`)
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err == nil {
		err = a.compiler.AddResource("openapi.json", doc)
	}
	if err != nil || !strings.Contains(text, "additionalProperties") {
		t.Fatalf("%v in %.200s", err, text)
	}
	return a
}

func (a api) check(t *testing.T, name string, r reply) {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(r.body))
	if err == nil {
		err = a.compiler.MustCompile("openapi.json#/components/schemas/" + name).Validate(value)
	}
	if err != nil || r.header.Get("Content-Type") != jsonType {
		t.Errorf("%s is no %s: %v", r.body, name, err)
	}
}

func TestOpenAPIDescribesTheService(t *testing.T) {
	s := start(t, Config{})
	api := loadAPI(t, s)
	for path, route := range s.routes {
		if _, described := api.Paths[path][strings.ToLower(route.method)]; described != (strings.HasPrefix(path, "/v1/") || path == "/healthz") {
			t.Errorf("%s: described is %t", path, described)
		}
	}
	for _, v := range everyVerb {
		var described []string
		for _, p := range api.Paths[v.path()]["post"].Parameters {
			described = append(described, p.Name+strings.TrimPrefix(p.Ref, "#/components/parameters/"))
		}
		if got := strings.Join(described, ", "); got != parameterNames(v) {
			t.Errorf("%s takes %s, and is described with %s", v.path(), parameterNames(v), got)
		}
	}
	api.check(t, "Report", s.ask(t, "POST /v1/lint?diff", "a\xff", "Content-Type: "+htmlType))
	api.check(t, "Report", s.ask(t, "POST /v1/lint?diff", `<a href="jav&#x61;script:a">b</a><img src="ftp://a.test/"><i>`))
	api.check(t, "Policies", s.ask(t, "GET /v1/policies", ""))
	api.check(t, "Health", s.ask(t, "GET /healthz", ""))
}

func TestOnlyThePlaygroundCanRun(t *testing.T) {
	s := start(t, Config{})
	for path := range s.routes {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			r, want := s.ask(t, method+" "+path, "a"), inertCSP
			if method == http.MethodGet && path == "/" {
				want = playgroundCSP
			}
			if r.header.Get("Content-Security-Policy") != want || r.header.Get("X-Content-Type-Options") != "nosniff" || r.body == "" {
				t.Errorf("%s %s: %v", method, path, r.header)
			}
		}
	}
}

func TestLogHoldsNothingOfTheClients(t *testing.T) {
	var log strings.Builder
	s := start(t, Config{Log: &log, LogLevel: slog.LevelDebug})
	targets := []string{
		"POST /v1/clean", "POST /v1/lint?context=secret", "POST /v1/text?policy=secret", "POST /v1/text?secret", "POST /secret", "secret /healthz",
	}
	for _, target := range targets {
		s.ask(t, target, "<secret>secret", "User-Agent: secret", "Content-Type: secret/secret")
	}
	s.ask(t, "POST /v1/lint", strings.Repeat("<secret>", 2500))
	if err := s.stop(); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(log.String()) {
		if !json.Valid([]byte(line)) || strings.Contains(line, "secret") {
			t.Errorf("logged %s", line)
		}
	}
	if got := log.String(); strings.Count(got, `"msg":"request"`) != len(targets)+1 || !strings.Contains(got, `"error":"limit_exceeded","limit":"depth"`) {
		t.Errorf("the log lacks lines:\n%s", got)
	}
}

func TestLogLines(t *testing.T) {
	var log strings.Builder
	s := start(t, Config{Log: &log, LogLevel: slog.LevelWarn, Policies: []Policy{{`"é"`, policy.Basic()}}, Limits: limits.Limits{Depth: 2}})
	s.ask(t, "POST /v1/clean", "a")
	r := s.ask(t, "POST /v1/clean", "<b><b><b>")
	if err := s.stop(); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Time   time.Time
		Micros int
	}
	err := json.Unmarshal([]byte(log.String()), &got)
	want := fmt.Sprintf(`{"time":%q,"level":"WARN","msg":"request","route":"/v1/clean","status":422,"in":9,"out":%d,"micros":%d,`+
		`"policy":"\"é\"","error":"limit_exceeded","limit":"depth"}`+"\n", got.Time.Format(time.RFC3339Nano), len(r.body), got.Micros)
	if err != nil || log.String() != want {
		t.Errorf("got %s, %v, want %s", &log, err, want)
	}
}

func TestUnreadLogHoldsUpNothing(t *testing.T) {
	unread, log := io.Pipe()
	defer unread.Close()
	s := start(t, Config{Log: log})
	w := s.dial(t, "")
	for range 1000 {
		w.say(t, head("POST /v1/clean", 4)+"<b>a")
		w.hear(t).want(t, "<b>a</b>")
	}
	if err := s.stop(); err != nil {
		t.Error(err)
	}
}

func TestDroppedLogLinesAreCounted(t *testing.T) {
	const line, fit = `{"msg":"hello"}` + "\n", maxPendingLog / 16
	q := newLogQueue()
	for range fit + 7 {
		_, _ = io.WriteString(q, line)
	}
	var log strings.Builder
	q.copyTo(&log)()
	rest, whole := strings.CutPrefix(log.String(), strings.Repeat(line, fit))
	if !whole || !json.Valid([]byte(rest)) || !strings.Contains(rest, `"msg":"log lines dropped","count":7}`) {
		t.Errorf("the log ends with %.200q", rest)
	}
}

func TestVariantsAreBounded(t *testing.T) {
	s := start(t, Config{})
	for i := range 2 * maxVariants {
		s.ask(t, fmt.Sprint("POST /v1/clean?policy=strict&context=x-", i), "a").want(t, "a")
	}
	if err := s.stop(); err != nil || len(s.catalog.variants) > maxVariants {
		t.Errorf("%d variants, %v", len(s.catalog.variants), err)
	}
}

func TestStopFinishesRequests(t *testing.T) {
	s := start(t, Config{}, func(s *Server) { s.stopGrace = patience })
	w := s.dial(t, head("POST /v1/clean", 4, "Expect: 100-continue"))
	if r := w.hear(t); r.status != http.StatusContinue {
		t.Fatalf("got %d", r.status)
	}
	stopped := make(chan error)
	go func() { stopped <- s.stop() }()
	eventually(t, "the port closes", func() bool {
		other, err := connect(s.addr)
		if err == nil {
			other.Close()
		}
		return err != nil
	})
	w.say(t, "<b>a")
	w.hear(t).want(t, "<b>a</b>")
	if _, err := w.in.ReadByte(); <-stopped != nil || err != io.EOF {
		t.Errorf("the connection ends with %v", err)
	}
}

func TestStopDoesNotWaitForStalledClients(t *testing.T) {
	s := start(t, Config{Timeout: 10 * patience})
	w := s.dial(t, head("POST /v1/clean", 4, "Expect: 100-continue"))
	w.hear(t)
	if err := s.stop(); err != nil {
		t.Error(err)
	}
	w.hear(t).wantRefusal(t, 408, "timeout")
}

func TestOptionsOfOneDocument(t *testing.T) {
	s := start(t, Config{})
	r := s.ask(t, "POST /v1/clean?base=https://example.com/a/&id-prefix=c-&excerpt=5", "<img src=b id=d>one two")
	r.want(t, `<img src="https://example.com/a/b" id="c-d">one…`)
	if whole := s.ask(t, "POST /v1/text?excerpt=7", "one two"); r.header.Get("Excerpt-Cut") != "true" || whole.header.Get("Excerpt-Cut") != "" {
		t.Errorf("the headers are %v and %v", r.header, whole.header)
	}
	for _, query := range []string{"base=https://ann@example.com/", "id-prefix=1", "excerpt=many", "excerpt=-1"} {
		s.ask(t, "POST /v1/clean?"+query, "a").wantRefusal(t, 400, "bad_query")
	}
}
