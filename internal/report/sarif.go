package report

import (
	"crypto/sha256"
	"fmt"
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

// SARIF is the Static Analysis Results Interchange Format, version 2.1.0.
type SARIF struct {
	// Version is that of htmlsieve.
	Version string
	Rules   []sanitize.Rule
	// All lifts the limit of maxSARIFResults.
	All bool

	// held has the results of each severity, since which ones stay is known only at the end.
	held [sanitize.Error + 1][]sarifResult
}

// maxSARIFResults is the most results in a run that GitHub accepts.
const maxSARIFResults = 25_000

type sarifMessage struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID       string           `json:"ruleId"`
	RuleIndex    int              `json:"ruleIndex"`
	Level        string           `json:"level"`
	Message      sarifMessage     `json:"message"`
	Locations    [1]sarifLocation `json:"locations"`
	Fingerprints struct {
		V1 string `json:"htmlsieve/v1"`
		// LineHash is the only one that GitHub reads. Results that share it become one alert.
		LineHash string `json:"primaryLocationLineHash"`
	} `json:"partialFingerprints"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

type sarifRule struct {
	ID      string       `json:"id"`
	Short   sarifMessage `json:"shortDescription"`
	Full    sarifMessage `json:"fullDescription"`
	Help    sarifMessage `json:"help"`
	Default struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   string       `json:"level"`
	Message sarifMessage `json:"message"`
}

func (s *SARIF) limit() int {
	if s.All {
		return math.MaxInt
	}
	return maxSARIFResults
}

// CutNote says how many results a run with these totals leaves out, or is "".
func (s *SARIF) CutNote(sum Summary) string {
	total := sum.Errors + sum.Warnings + sum.Infos
	if total <= s.limit() {
		return ""
	}
	return fmt.Sprintf("only the %d most severe of %d findings are listed, as GitHub refuses more; --all lists each", s.limit(), total)
}

// Render implements [Format].
func (*SARIF) Render(File) ([]byte, error) { return nil, nil }

func (s *SARIF) hold(file File) {
	uri, seen := fileURI(file.Path), map[string]int{}
	for i := range file.Findings {
		f := &file.Findings[i]
		if len(s.held[f.Severity]) == s.limit() {
			continue
		}
		r := sarifResult{RuleID: f.Rule, Level: sarifLevel(f.Severity), Message: sarifText(sentence(f))}
		r.RuleIndex = slices.IndexFunc(s.Rules, func(rule sanitize.Rule) bool { return rule.Name == f.Rule })
		r.Locations[0].Physical.Artifact.URI = uri
		r.Locations[0].Physical.Region = sarifRegion{f.Line, f.Column, f.EndLine, f.EndColumn}
		v1 := fingerprint(file.Source, f)
		seen[v1]++
		r.Fingerprints.V1, r.Fingerprints.LineHash = v1, fmt.Sprintf("%.8x:%d", sha256.Sum256([]byte(v1+uri)), seen[v1])
		s.held[f.Severity] = append(s.held[f.Severity], r)
	}
}

func (*SARIF) frame() (head, separator string) {
	return `{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0",` +
		`"runs":[{"columnKind":"unicodeCodePoints","results":[`, ""
}

func (s *SARIF) tail(sum Summary) (out []byte, err error) {
	results := slices.Concat(s.held[sanitize.Error], s.held[sanitize.Warning], s.held[sanitize.Info])
	for i := range min(len(results), s.limit()) {
		if out, err = appendElement(out, &results[i]); err != nil {
			return nil, err
		}
	}
	driver := sarifDriver{Name: "htmlsieve", Version: s.Version, Rules: make([]sarifRule, len(s.Rules))}
	for i, rule := range s.Rules {
		explanation := sarifText(rule.Explanation)
		driver.Rules[i] = sarifRule{ID: rule.Name, Short: sarifText(rule.Summary), Full: explanation, Help: explanation}
		driver.Rules[i].Default.Level = sarifLevel(rule.Severity)
	}
	run := sarifInvocation{Successful: len(sum.Failures) == 0}
	for _, failure := range sum.Failures {
		run.Notifications = append(run.Notifications, sarifNotification{"error", sarifText(Escape(failure))})
	}
	if sum.Omitted > 0 {
		run.Notifications = append(run.Notifications, sarifNotification{"note", sarifText(omittedNote(sum.Omitted))})
	}
	if note := s.CutNote(sum); note != "" {
		run.Notifications = append(run.Notifications, sarifNotification{"warning", sarifText(note)})
	}
	if out, err = AppendJSON(append(out, "\n],\"tool\":{\"driver\":"...), driver); err != nil {
		return nil, err
	}
	out, err = AppendJSON(append(out, "},\n\"invocations\":["...), run)
	return append(out, "]}]}\n"...), err
}

func sarifLevel(s sanitize.Severity) string {
	if s == sanitize.Info {
		return "note"
	}
	return s.String()
}

// In a message, braces are placeholders and brackets are links.
var sarifEscaper = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`, `\`, `\\`)
})

func sarifText(s string) sarifMessage { return sarifMessage{sarifEscaper().Replace(s)} }

func fileURI(path string) string {
	u := url.URL{Path: portablePath(path)}
	if filepath.IsAbs(u.Path) {
		u.Scheme, u.Path = "file", "/"+strings.TrimPrefix(u.Path, "/")
	}
	return u.String()
}
