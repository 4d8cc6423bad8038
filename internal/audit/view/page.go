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
	"github.com/htmlsieve/htmlsieve/internal/hosts"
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
func Page(w io.Writer, a Audit) error {
	s := a.Summary
	summaries := map[string]string{}
	for _, rule := range sanitize.Rules() {
		summaries[rule.Name] = rule.Summary
	}
	most := 1
	for _, rule := range s.Rules {
		most = max(most, rule.Records)
	}
	t, err := template.New("page").Funcs(template.FuncMap{
		"number": number, "count": count, "percent": percent, "join": strings.Join, "lower": strings.ToLower,
		"line": report.Escape, "lines": report.EscapeLines, "againstLine": againstLine, "worst": worst, "uses": uses, "word": shellWord,
		"summary":     func(rule string) string { return summaries[rule] },
		"bar":         func(n int) string { return fmt.Sprintf("%.1f%%", max(0.5, 100*float64(n)/float64(most))) },
		"top":         func(counts []*audit.Count) []*audit.Count { return counts[:min(len(counts), pageRows)] },
		"differences": func(title string, rows []*audit.Difference) any { return map[string]any{"Title": title, "Rows": rows} },
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	// A browser hashes the text after it has turned CRLF into LF.
	style, script := strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	return t.Execute(w, struct {
		Audit
		CSP     string
		Style   template.CSS
		Script  template.JS
		Tables  []table
		Flagged []*audit.ColumnCount
		Groups  hostGroups
	}{
		a,
		"default-src 'none'; style-src " + hash(style) + "; script-src " + hash(script) +
			"; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
		template.CSS(style), template.JS(script), tables(s), flaggedColumns(s), groupHosts(s.Hosts),
	})
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// hostGroups are the tables of hosts. One that is hidden may be in Running too.
type hostGroups struct{ Running, Hidden, Other []*audit.HostCount }

func groupHosts(all []*audit.HostCount) (g hostGroups) {
	hidden := hosts.Names[hosts.Hidden]
	for _, h := range all {
		if h.Uses[hidden] > 0 {
			row := *h
			row.Examples = h.HiddenIn
			g.Hidden = append(g.Hidden, &row)
		}
		if !h.Active() {
			g.Other = append(g.Other, h)
		} else if h.Use != hidden {
			g.Running = append(g.Running, h)
		}
	}
	return g
}
