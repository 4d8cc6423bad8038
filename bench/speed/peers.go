package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

func parseAlone() func(string) string {
	return func(src string) string {
		must(html.Parse(strings.NewReader(src)))
		return ""
	}
}

func allTransforms() sanitize.Config {
	p := policy.UGC()
	p.Transform = policy.Transforms{
		DropHidden: true, LazyImages: true, Rename: map[string]string{"b": "strong", "h1": "h2"}, Linkify: true,
		ExternalLinks: &policy.ExternalLinks{OwnHosts: []string{"example.com"}, Rel: "nofollow noopener", Target: "_blank"},
		MediaProxy:    "/proxy?url={url}",
	}
	return sanitize.Config{Policy: p}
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
	var c sanitize.Config
	contestants := []struct {
		name string
		cleaner
	}{
		{"`HTML`", ours(c, viaHTML)}, {"`HTML`, all transforms", ours(allTransforms(), viaHTML)}, {"`Text`", ours(c, viaText)},
		{"`Lint`", ours(c, viaLint)}, {"`Fix`", ours(c, viaFix)}, {"`Parse`", ours(sanitize.Config{Document: true}, viaParse)},
		{"`FromBluemonday`", ours(sanitize.Config{Policy: policy.FromBluemonday(bluemonday.UGCPolicy())}, viaHTML)},
		{"bluemonday", bluemondayUGC}, {"`html.Parse`", parseAlone}, {"x/net's tokenizer alone", tokenizerAlone},
	}
	var order []string
	var cleaners []cleaner
	for _, c := range contestants {
		order, cleaners = append(order, c.name), append(cleaners, c.cleaner)
	}
	order = append(order, "ammonia", "DOMPurify on jsdom")
	const fastest = "the fastest peer"
	speeds := map[string][]float64{}
	for k, kind := range kinds {
		docs := load(kind)
		column := append(race(docs, *rounds, cleaners...),
			foreign(docs, *python, "-c", ammoniaScript, strconv.Itoa(*rounds)), foreign(docs, "node", "-e", dompurifyScript))
		for i, name := range order {
			speeds[name] = append(speeds[name], column[i])
		}
		// To MaxFunc, a missing peer's NaN is the least.
		speeds[fastest] = append(speeds[fastest], slices.MaxFunc([]float64{speeds["bluemonday"][k], speeds["ammonia"][k]}, cmp.Compare))
	}
	header(append([]string{"MB/s"}, kinds...)...)
	for _, name := range order {
		if math.IsNaN(speeds[name][0]) {
			fmt.Printf("| %s | not installed |\n", name)
		} else {
			row(name, "%.3g", speeds[name]...)
		}
	}
	fmt.Println()
	header(slices.Concat([]string{"Ratio"}, kinds, []string{"Geometric mean"})...)
	for _, pair := range [][2]string{
		{"`HTML`", fastest}, {"`HTML`, all transforms", "bluemonday"}, {"`FromBluemonday`", "bluemonday"},
		{"`Lint`", "`HTML`"}, {"`Fix`", "`Lint`"}, {"`Parse`", "`html.Parse`"},
	} {
		var ratios []float64
		for k := range kinds {
			ratios = append(ratios, speeds[pair[0]][k]/speeds[pair[1]][k])
		}
		row(pair[0]+" ÷ "+pair[1], "%.2f", append(ratios, geometricMean(ratios))...)
	}
}

func geometricMean(values []float64) float64 {
	mean := 1.0
	for _, v := range values {
		mean *= math.Pow(v, 1/float64(len(values)))
	}
	return mean
}
