// Package corpus is a regression test for any HTML sanitizer: several hundred
// attacks and harmless inputs, a fuzzer that makes more, and a judge of what the
// sanitizer makes of them.
//
// The judge shares no code with the sanitizers that it tests. It reads each
// output with html.Parse and needs only Go; package
// [github.com/htmlsieve/htmlsieve/corpus/browser] adds the verdict of a real
// browser. The payloads do nothing but call a function named mark.
package corpus
