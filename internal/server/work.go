package server

import (
	"errors"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/htmlsieve/htmlsieve/internal/diff"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// A verb is the last part of the path of a POST.
type verb string

const (
	clean verb = "clean"
	text  verb = "text"
	lint  verb = "lint"
)

func (v verb) path() string { return "/v1/" + string(v) }

// A job is what a request asks to have done with its body.
type job struct {
	verb verb
	options
	sanitizer *sanitize.Sanitizer
}

// work takes a request through its stages: check, read, wait for a lane, run.
func (s *Server) work(x *exchange, v verb) (answer, *refusal) {
	j, refused := s.catalog.job(v, x.r.URL.RawQuery)
	if refused != nil {
		return answer{}, refused
	}
	x.policy = s.catalog.names[j.policy]
	charset, refused := charsetOf(x.r.Header)
	if refused != nil {
		return answer{}, refused
	}
	buf := bufferFor(smallBytes)
	defer buf.release()
	body, refused := x.readBody(buf.bytes[:0], j.sanitizer.Limits().InputBytes)
	if refused != nil {
		return answer{}, refused
	}

	cost := workCost(body, j, s.clients.largest())
	lane := s.lanes.pick(len(body), cost)
	if lane == nil {
		return answer{}, tooCostly()
	}
	if !lane.enter(x.r.Context(), cost, min(maxQueued, s.timeout)) {
		return answer{}, busy()
	}
	defer lane.leave(cost)
	src, refused := decodeBody(body, charset)
	if refused != nil {
		return answer{}, refused
	}
	a := j.run(src, s.clients.largest())
	// The answer moves from the lane's account to the client's, so a slow reader holds up no work.
	if int64(len(a.body)) > s.clients.largest() {
		return answer{}, tooCostly()
	}
	if !x.client.hold(len(a.body)) {
		return answer{}, busy()
	}
	return a, nil
}

// run gives up on a diff that takes the answer past maxAnswer bytes.
func (j job) run(src string, maxAnswer int64) answer {
	var result sanitize.Result
	var err error
	a := success(htmlType, "")
	switch j.verb {
	case clean:
		a.body, a.cut, err = j.sanitizer.HTMLExcerpt(src)
	case text:
		a.contentType = textType
		a.body, a.cut, err = j.sanitizer.TextExcerpt(src)
	case lint:
		result, err = j.sanitizer.Lint(src)
	}
	if limit, ok := errors.AsType[*limits.Error](err); ok { // There is no other error.
		r := overLimit(limit)
		r.findings = result.Findings
		return r.answer()
	}
	if j.verb != lint {
		return a
	}
	report := toJSON(struct {
		Version int `json:"version"`
		sanitize.Result
	}{1, result})
	if !j.diff {
		return success(jsonType, report)
	}
	return withDiff(report, diff.WordsSeq(src, result.HTML), maxAnswer)
}

// withDiff adds edits to report. It encodes them as they come, since there can be
// more of them than the input has bytes.
func withDiff(report string, edits iter.Seq[diff.Edit], maxAnswer int64) answer {
	var out strings.Builder
	out.WriteString(strings.TrimSuffix(report, "}\n"))
	out.WriteString(`,"diff":[`)
	var item []byte
	separator := ""
	for edit := range edits {
		item = append(item[:0], separator+`{"op":"`+edit.Op.String()+`","text":`...)
		item, _ = jsontext.AppendQuote(item, edit.Text) // The error says that invalid bytes became U+FFFD.
		item = append(item, '}')
		if int64(out.Len()+len(item)) > maxAnswer {
			return tooCostly().answer()
		}
		out.Write(item)
		separator = ","
	}
	out.WriteString("]}\n")
	return success(jsonType, out.String())
}
