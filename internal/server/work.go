package server

import (
	"errors"

	"github.com/htmlsieve/htmlsieve/internal/diff"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

type verb uint8

const (
	clean verb = iota
	text
	lint
)

// A job is what a request asks to have done with its body.
type job struct {
	verb      verb
	policy    string
	sanitizer *sanitize.Sanitizer
	diff      bool
}

// lintReport is the answer of /v1/lint.
type lintReport struct {
	Version int `json:"version"`
	sanitize.Result
	Diff []diff.Edit `json:"diff,omitempty"`
}

// work takes a request through its stages: check, read, wait for a lane, run.
func (s *Server) work(x *exchange, v verb) (answer, *refusal) {
	j, refused := s.catalog.job(v, x.r.URL.RawQuery)
	if refused != nil {
		return answer{}, refused
	}
	x.policy = j.policy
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

	cost := workCost(body, j.sanitizer.Limits(), j)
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
	a := j.run(src)
	// The answer moves from the lane's account to the client's, so a slow reader holds up no work.
	if int64(len(a.body)) > s.clients.largest() {
		return answer{}, tooCostly()
	}
	if !x.client.hold(len(a.body)) {
		return answer{}, busy()
	}
	return a, nil
}

func (j job) run(src string) answer {
	var result sanitize.Result
	var err error
	a := success(htmlType, "")
	switch j.verb {
	case clean:
		a.body, err = j.sanitizer.HTML(src)
	case text:
		a.contentType = textType
		a.body, err = j.sanitizer.Text(src)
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
	report := lintReport{Version: 1, Result: result}
	if j.diff {
		report.Diff = diff.Words(src, result.HTML)
	}
	return success(jsonType, toJSON(report))
}
