package policy

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The parser's cost grows with the square of each of these. Spelled out, the
// largest preset has less than a tenth of the keys.
const (
	maxNesting = 32
	maxKeys    = 6000
)

const unknownAlias = `unknown alias: a name that starts with * needs quotes, as in "*.example.com"`

// tokenize returns the tokens of a file that is within the limits.
func tokenize(data []byte) (token.Tokens, *Error) {
	if len(data) > MaxFileBytes {
		return nil, &Error{Line: 1, Cause: fmt.Sprintf("the file is larger than %d bytes", MaxFileBytes)}
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // These decoders replace, and never fail.
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return nil, &Error{Line: i + 1, Cause: "the file is not UTF-8: save it in that encoding"}
		}
	}
	if json.Valid(data) {
		// JSON allows a tab wherever it allows a space, and none in a string.
		text = strings.ReplaceAll(text, "\t", " ")
	}
	tokens := lexer.Tokenize(text)
	return tokens, checkShape(tokens)
}

func checkShape(tokens token.Tokens) *Error {
	var line, flow, block, keys int
	anchored := false
	for _, t := range tokens {
		if t.Position.Line != line {
			line, block = t.Position.Line, 0
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			flow++
		case token.SequenceEndType, token.MappingEndType:
			flow = max(flow-1, 0)
		case token.SequenceEntryType, token.MappingKeyType, token.AnchorType, token.TagType:
			block++
			anchored = anchored || t.Type == token.AnchorType
		}
		// An item with no value costs what a key does.
		if t.Type == token.MappingValueType || t.Type == token.MappingKeyType ||
			t.Type == token.SequenceEntryType && t.NextType() == token.SequenceEntryType {
			keys++
		}
		switch {
		case t.Type == token.AliasType && !anchored:
			return &Error{Line: line, Cause: unknownAlias}
		case flow+block > maxNesting:
			return &Error{Line: line, Cause: "the file is nested too deeply"}
		case keys > maxKeys:
			return &Error{Line: line, Cause: fmt.Sprintf("the file is larger than %d keys", maxKeys)}
		}
	}
	return nil
}
