// Package policytest makes policy files whose cost explodes in a naive loader or compiler.
package policytest

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// A Shape is a policy file that can be made at any size.
type Shape struct {
	Name string
	// Refused is part of the error that the file gives at the size limit, or "" if it loads.
	Refused string
	// text is the file. Each «unit» is repeated, with a number in place of its §.
	// What follows a form feed is base.yaml.
	text string
}

// Write writes the shape's files, of at most size bytes together, and returns the path to open.
func (s Shape) Write(tb testing.TB, size int) string {
	tb.Helper()
	parts := strings.FieldsFunc("version: 1\n"+s.text+"\n", func(r rune) bool { return r == '«' || r == '»' })
	share := (size - len(s.text) - 20) / (len(parts) / 2)
	var text []byte
	for i, part := range parts {
		if i%2 == 0 {
			text = append(text, part...)
			continue
		}
		for n, end := 0, len(text)+share; ; n++ {
			unit := strings.ReplaceAll(part, "§", strconv.Itoa(n))
			if len(text)+len(unit) > end {
				break
			}
			text = append(text, unit...)
		}
	}
	dir := tb.TempDir()
	file, base, _ := strings.Cut(string(text), "\f")
	for name, content := range map[string]string{"policy.yaml": file, "base.yaml": base} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return filepath.Join(dir, "policy.yaml")
}

const (
	elements     = "«\n  x-§: {}»"
	svgElements  = "«\n  svg:x§: {}»"
	extendsBase  = "extends: base.yaml\n"
	baseElements = "\n\fversion: 1\nelements:"
)

// Products returns the shapes that load, and have many rules under "*" or
// "svg:*" and many elements that those apply to.
func Products() []Shape {
	return []Shape{
		{"shared attributes", "", "elements:\n  '*': {attributes: [«a§,»]}" + elements},
		{"shared prefixes", "", "elements:\n  '*': {attributes: [«a§-*,»]}" + elements},
		{"shared classes", "", "elements:\n  '*': {classes: [«c§,»]}" + elements},
		{"shared and own classes", "", "elements:\n  '*': {classes: [«c§-*,»]}«\n  x-§: {classes: [a]}»"},
		{"shared forced", "", "elements:\n  '*': {force: {«a§: b,»}}" + elements},
		{"shared and own values", "", "elements:\n  '*': {attributes: {a: [«v§,»]}}«\n  x-§: {attributes: {a: [b]}}»"},
		{"shared and required", "", "elements:\n  '*': {attributes: [«a§,»z*]}«\n  x-§: {require: [y, zz]}»"},
		{"svg attributes", "", "elements:\n  'svg:*': {attributes: [«a§,»]}" + svgElements},
		{"svg classes", "", "elements:\n  'svg:*': {classes: [«c§,»]}" + svgElements},
	}
}

// Shapes returns [Products], and the shapes that are costly only to load.
func Shapes() []Shape {
	const copies = "copies too many rules"
	return append(Products(), []Shape{
		{"keys", "", "elements:" + elements},
		{"keys with no values", "", "elements: {«x§,»}"},
		{"list", "", "elements:«\n- x§»"},
		{"allowed and dropped", "", "elements: [«x§,»]\ndrop: [«y§,»]"},
		{"repeated item", "", "extends: rich\nelements: [«span,»]"},
		{"patterns", "", "elements:«\n  x-§: {attributes: {a: {pattern: '[a-z]+§'}}}»"},
		{"hosts", "", "urls: {link: {deny-hosts: [«h§.example,»]}}"},
		{"comments", "", "drop: []«\n# §»"},
		{"typos", "", "elements:\n  b:\n    classes:«\n    - “c§”»"},
		{"blank lines in a value", "", "elements:\n  b:\n    force:\n      title: >\n        a«\n»        b"},
		{"one long value", "", "elements: {b: {force: {title: a«<»}}}"},
		{"anchors", "", "elements:«\n  x§: &a§ {}»"},
		{"removed attributes", "", extendsBase + "remove: {attributes: {'*': [«a§,»]}}" + baseElements + "«\n  x§: {attributes: [a§, b§]}»\n  b: {attributes: [«a§,»]}"},
		{"removed from each", "", extendsBase + "remove:\n  attributes:«\n    x-§: [a]»" + baseElements + elements + "\n  '*': {attributes: [a]}"},
		{"removed from svg", "", extendsBase + "remove: {attributes: {'svg:*': [«a§,»]}}" + baseElements + svgElements + "\n  '*': {attributes: [«a§,»]}"},
		{"removed classes", "", extendsBase + "remove: {classes: {'*': [«c§,»]}}" + baseElements + elements + "\n  b: {classes: [«c§,»]}"},
		{"removed elements", "", extendsBase + "remove: {elements: [«x§, »]}" + baseElements + " [«x§,»]\ndrop: [«y§,»]"},
		{"removed styles", "", extendsBase + "remove: {styles: [«s§, »]}" + baseElements + " {b: {attributes: [style]}}\nstyles: [«s§,»]"},

		{"long key over a list", "is not an element name", "elements:\n  ? «k»\n  : {classes: [«c§,»]}"},
		{"long key over removals", "is not in the policy", "remove:\n  attributes:\n    ? «k»\n    : [«a§,»]"},
		{"aliased list", "aliases repeat too much", "elements:\n  b: &b {classes: [«c§,»]}«\n  x§: *b»"},
		{"aliased text", "aliases repeat too much", "elements:\n  b: {classes: [&c «c», «*c,»]}"},
		{"moved attributes", copies, extendsBase + "remove: {attributes: {x-0: [«a§,»]}}" + baseElements + elements + "\n  '*': {attributes: [«a§,»]}"},
		{"moved classes", copies, "extends: basic\nremove: {attributes: {code: [class]}}\nelements:\n  '*': {classes: [«c§,»]}" + elements},
		{"brackets", "depth", "elements: «[»"},
		{"documents", "second document", "«---\na\n»"},
	}...)
}
