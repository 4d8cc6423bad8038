package message

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// unflow joins the lines of each paragraph of format=flowed text, as RFC 3676, section 4.1 says.
func unflow(text string, delSp bool) string {
	var out strings.Builder
	flowed, lastDepth := false, 0
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		unquoted := strings.TrimLeft(line, ">")
		depth := len(line) - len(unquoted)
		content := strings.TrimPrefix(unquoted, " ") // space-stuffing
		signature := content == "-- "
		if !flowed || depth != lastDepth || signature {
			if flowed {
				out.WriteByte('\n')
			}
			if depth > 0 {
				out.WriteString(line[:len(line)-len(content)])
			}
		}
		flowed, lastDepth = strings.HasSuffix(content, " ") && !signature, depth
		if flowed && delSp {
			content = content[:len(content)-1]
		}
		out.WriteString(content)
		if !flowed {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// escapeText returns HTML with the lines and indents of text. It stops once past limit.
func escapeText(text string, limit int) string {
	var out strings.Builder
	text = strings.TrimRight(text, ascii.Whitespace)
	for i := 0; i < len(text) && out.Len() <= limit; i++ {
		switch c := text[i]; {
		case c == '\r' && text[i+1] == '\n':
		case c == '\n' || c == '\r':
			out.WriteString("<br>\n")
		case c == ' ' && (i == 0 || text[i-1] == '\n' || text[i+1] == ' '):
			out.WriteString("&nbsp;")
		case c == '&':
			out.WriteString("&amp;")
		case c == '<':
			out.WriteString("&lt;")
		case c == '>':
			out.WriteString("&gt;")
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}
