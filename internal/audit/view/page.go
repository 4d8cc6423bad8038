package view

import (
	"crypto/sha256"
	_ "embed" // for the page's three files
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/audit"
	"github.com/htmlsieve/htmlsieve/internal/diff"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// Mark is near the start of every page, and tells it from other files.
const Mark = `<meta name="generator" content="htmlsieve audit">`

const pageRows = 10

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// Page writes the report. Stored content appears in it only as text, and its
// content security policy admits nothing but its own style and script.
func Page(w io.Writer, s *audit.Summary, policy string) error {
	summaries := map[string]string{}
	for _, rule := range sanitize.Rules() {
		summaries[rule.Name] = rule.Summary
	}
	most := 1
	for _, rule := range s.Rules {
		most = max(most, rule.Records)
	}
	t, err := template.New("page").Funcs(template.FuncMap{
		"number": number, "count": count, "percent": percent, "join": strings.Join,
		"line": report.Escape, "lines": report.EscapeLines, "againstLine": againstLine, "fixLine": fixLine,
		"summary": func(rule string) string { return summaries[rule] },
		"bar":     func(n int) string { return fmt.Sprintf("%.1f%%", max(0.5, 100*float64(n)/float64(most))) },
		"top":     func(counts []*audit.Count) []*audit.Count { return counts[:min(len(counts), pageRows)] },
		"before":  func(pieces []audit.Piece) []audit.Piece { return without(pieces, diff.Insert) },
		"after":   func(pieces []audit.Piece) []audit.Piece { return without(pieces, diff.Delete) },
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	// A browser hashes the text after it has turned CRLF into LF.
	style, script := strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	return t.Execute(w, struct {
		*audit.Summary
		Policy, CSP string
		Style       template.CSS
		Script      template.JS
		Notes       []string
		Tables      []table
		Flagged     []*audit.ColumnCount
	}{
		s, policy,
		"default-src 'none'; style-src " + hash(style) + "; script-src " + hash(script) +
			"; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
		template.CSS(style), template.JS(script), notes(s), tables(s), flaggedColumns(s),
	})
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func without(pieces []audit.Piece, op diff.Op) (kept []audit.Piece) {
	for _, p := range pieces {
		if p.Op != op {
			kept = append(kept, p)
		}
	}
	return kept
}
