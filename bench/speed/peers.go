package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

var (
	//go:embed ammonia.py
	ammoniaScript string
	//go:embed dompurify.js
	dompurifyScript string
)

func bluemondayUGC() func(string) string { return bluemonday.UGCPolicy().Sanitize }

func parseThenBluemonday() func(string) string {
	p := bluemonday.UGCPolicy()
	return func(src string) string {
		var b strings.Builder
		if err := html.Render(&b, must(html.Parse(strings.NewReader(src)))); err != nil {
			return ""
		}
		return p.Sanitize(b.String())
	}
}

func tokenizerAlone() func(string) string {
	return func(src string) string {
		for z := html.NewTokenizer(strings.NewReader(src)); z.Next() != html.ErrorToken; {
			continue
		}
		return ""
	}
}

// foreign runs a script that reads documents as JSON and prints the least
// seconds of a pass. It returns MB/s, or NaN if the peer is not installed.
func foreign(docs []string, program string, args ...string) float64 {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "NODE_PATH="+must(filepath.Abs(*nodeModules)))
	cmd.Stdin = bytes.NewReader(must(json.Marshal(docs)))
	out, err := cmd.Output()
	if err != nil {
		return math.NaN()
	}
	return float64(size(docs)) / 1e6 / must(strconv.ParseFloat(strings.TrimSpace(string(out)), 64))
}

func peers() {
	const (
		alone = iota
		parsed
		tokenizer
		cleaned
		text
		linted
		wrapped
		ammonia
		dompurify
		count
	)
	var speeds [count][]float64
	for _, kind := range kinds {
		docs := load(kind)
		column := race(docs, *rounds, bluemondayUGC, parseThenBluemonday, tokenizerAlone,
			ours(sanitize.Config{}, viaHTML), ours(sanitize.Config{}, viaText), ours(sanitize.Config{}, viaLint),
			ours(sanitize.Config{Policy: policy.FromBluemonday(bluemonday.UGCPolicy())}, viaHTML))
		column = append(column, foreign(docs, *python, "-c", ammoniaScript, strconv.Itoa(*rounds)), foreign(docs, "node", "-e", dompurifyScript))
		for i, v := range column {
			speeds[i] = append(speeds[i], v)
		}
	}
	header(append([]string{"MB/s"}, kinds...)...)
	for _, r := range []struct {
		index int
		name  string
	}{
		{cleaned, "htmlsieve `HTML`"}, {text, "htmlsieve `Text`"}, {linted, "htmlsieve `Lint`"}, {wrapped, "htmlsieve `FromBluemonday`"},
		{alone, "bluemonday"}, {parsed, "`html.Parse` and bluemonday"}, {ammonia, "ammonia"}, {dompurify, "DOMPurify on jsdom"},
		{tokenizer, "x/net's tokenizer alone"},
	} {
		if math.IsNaN(speeds[r.index][0]) {
			fmt.Printf("| %s | not installed |\n", r.name)
		} else {
			row(r.name, "%.3g", speeds[r.index]...)
		}
	}
	var lead, lint, wrap []float64
	for k := range kinds {
		fastest := speeds[alone][k]
		if speeds[ammonia][k] > fastest {
			fastest = speeds[ammonia][k]
		}
		lead, lint = append(lead, speeds[cleaned][k]/fastest), append(lint, speeds[linted][k]/speeds[cleaned][k])
		wrap = append(wrap, speeds[wrapped][k]/speeds[alone][k])
	}
	row(fmt.Sprintf("**`HTML` ÷ the fastest peer** (geometric mean %.2f)", geometricMean(lead)), "**%.2f**", lead...)
	row("`Lint` ÷ `HTML`", "%.2f", lint...)
	row(fmt.Sprintf("`FromBluemonday` ÷ bluemonday (geometric mean %.2f)", geometricMean(wrap)), "%.2f", wrap...)
}

func geometricMean(values []float64) float64 {
	mean := 1.0
	for _, v := range values {
		mean *= math.Pow(v, 1/float64(len(values)))
	}
	return mean
}
