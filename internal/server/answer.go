package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

const (
	htmlType = "text/html; charset=utf-8"
	textType = "text/plain; charset=utf-8"
	jsonType = "application/json"
)

// inertCSP gives a response that is opened as a page an origin of its own, no
// script and no requests.
const inertCSP = "sandbox; default-src 'none'"

// An answer is a whole response.
type answer struct {
	status      int
	contentType string
	body        string
	// cut says that an excerpt left something out.
	cut bool
	// csp replaces inertCSP.
	csp     string
	refusal *refusal
}

func success(contentType, body string) answer {
	return answer{status: http.StatusOK, contentType: contentType, body: body}
}

// A refusal is an error as clients see it.
type refusal struct {
	status  int
	Code    string `json:"code"`
	Message string `json:"message"`
	// These repeat a *limits.Error. A body that is refused unread has no place.
	Limit  string `json:"limit,omitempty"`
	Value  int    `json:"value,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// findings are those of a lint that broke a limit.
	findings []sanitize.Finding
}

func refuse(status int, code, format string, args ...any) *refusal {
	return &refusal{status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

func overLimit(e *limits.Error) *refusal {
	r := refuse(http.StatusUnprocessableEntity, "limit_exceeded", "%v", e)
	r.Limit, r.Value, r.Line, r.Column = e.Limit.String(), e.Value, e.Line, e.Column
	if e.Limit == limits.InputBytes {
		r.status = http.StatusRequestEntityTooLarge
	}
	return r
}

func tooLarge(limit int) *refusal {
	r := overLimit(&limits.Error{Limit: limits.InputBytes, Value: limit})
	r.Message = fmt.Sprintf("input limit of %d bytes exceeded", limit)
	return r
}

// tooCostly is for a request that would not fit in an idle service.
func tooCostly() *refusal {
	return refuse(http.StatusRequestEntityTooLarge, "too_costly",
		"this input could need more memory than the service has for one request: send less, or raise --max-memory")
}

func busy() *refusal {
	return refuse(http.StatusServiceUnavailable, "busy", "the service has too many bytes in flight: try again shortly")
}

func (r *refusal) answer() answer {
	body := toJSON(struct {
		Error    *refusal           `json:"error"`
		Findings []sanitize.Finding `json:"findings,omitempty"`
	}{r, r.findings})
	return answer{status: r.status, contentType: jsonType, body: body, refusal: r}
}

func toJSON(v any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err) // Our types hold nothing that JSON lacks.
	}
	return out.String()
}
