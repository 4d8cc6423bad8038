package message

import (
	"bytes"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

// envelope starts the line before each message of a mailbox.
const envelope = "From "

func trimStart(data string) string {
	return strings.TrimLeft(strings.TrimPrefix(data, textpos.BOM), ascii.Whitespace)
}

// hasEnvelope tells that line from a field with a space before its colon.
func hasEnvelope(data string) bool {
	return strings.HasPrefix(data, envelope) && !strings.HasPrefix(data, envelope+":")
}

// Starts reports whether data starts as a message or a mailbox does.
func Starts(data string) bool {
	data = trimStart(data[:min(len(data), 64<<10)])
	common, first := 0, true
	for line := range strings.FieldsFuncSeq(strings.ReplaceAll(data, "\r\n", "\n"), func(r rune) bool { return r == '\r' || r == '\n' }) {
		name := fieldName(line)
		if slices.ContainsFunc(commonFields, func(field string) bool { return strings.EqualFold(field, name) }) {
			common++
		} else if name == "" && line[0] != ' ' && line[0] != '\t' && (!first || !hasEnvelope(line)) {
			break
		}
		first = false
	}
	return common >= 2
}

// fieldName returns "" for a line that starts no header field.
func fieldName(line string) string {
	name, _, ok := strings.Cut(line, ":")
	if !ok || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || r == '<' || r == ',' }) {
		return ""
	}
	return name
}

// Split returns the length of the first message of a mailbox, or -1 if data may
// hold only part of it. Data with no envelope line at its start is one message.
func Split(data []byte, atEOF bool) int {
	at := len(data) - len(bytes.TrimLeft(data, ascii.Whitespace))
	if hasEnvelope(string(data[at:min(len(data), at+len(envelope)+1)])) {
		for at++; ; at++ {
			i := bytes.Index(data[at:], []byte(envelope))
			if i < 0 {
				break
			}
			if at += i; (data[at-1] == '\n' || data[at-1] == '\r') && separates(data[at:]) {
				return at
			}
		}
	}
	if atEOF {
		return len(data)
	}
	return -1
}

// separates tells an envelope line from prose that a writer did not quote: it
// has a time or only a sender, and a header field follows.
func separates(data []byte) bool {
	n := input.LineEnd(data, true)
	line, next := string(data[:n]), data[n:]
	isField := fieldName(string(next[:input.LineEnd(next, true)])) != ""
	return isField && hasEnvelope(line) && (strings.Contains(line, ":") || !strings.Contains(ascii.Trim(line[len(envelope):]), " "))
}

// unquoteFrom removes the > that a mailbox puts before what looks like an envelope line.
func unquoteFrom(data string) string {
	if !strings.Contains(data, ">"+envelope) {
		return data
	}
	var out strings.Builder
	for line := range strings.Lines(data) {
		if strings.HasPrefix(strings.TrimLeft(line, ">"), envelope) {
			line = strings.TrimPrefix(line, ">")
		}
		out.WriteString(line)
	}
	return out.String()
}
