package plaintext

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/limits"
)

// padding is what shows nothing: mail fills preheaders and empty paragraphs with it.
const padding = "\u00A0\u00AD\u034F\u2007\u200B\u200C\u200D\u200E\u200F\u2060\uFEFF"

// mayPad reports whether a character of padding can start with c.
func mayPad(c byte) bool { return c == 0xC2 || c == 0xCD || c == 0xE2 || c == 0xEF }

func (w *Writer) write(text []byte, from *tree.Node) {
	if w.pre > 0 {
		w.preformatted(text)
	} else {
		w.collapse(text)
	}
	if len(w.buf) > w.Budget.Limits.OutputBytes {
		w.Budget.Fail(limits.OutputBytes, int(from.Start))
	}
}

func (w *Writer) preformatted(text []byte) {
	for line := range bytes.Lines(text) {
		body, ends := bytes.CutSuffix(line, []byte("\n"))
		if len(body) > 0 {
			w.word(body)
		}
		if ends {
			w.newlines++
		}
	}
}

// collapse adds text with its whitespace collapsed.
func (w *Writer) collapse(text []byte) {
	for i := 0; i < len(text); {
		start := i
		for i < len(text) && ascii.IsSpace(text[i]) {
			i++
		}
		if i > start {
			breaks := bytes.IndexByte(text[start:i], '\n') >= 0
			w.lineBreak, w.space = w.lineBreak || breaks, w.space || !breaks && !w.lineBreak
			continue
		}
		if mayPad(text[i]) {
			rest := bytes.TrimLeft(text[i:], padding)
			// A lone joiner or soft hyphen between two tags is part of a word.
			inWord := i == 0 && len(rest) == 0 && utf8.RuneCount(text) == 1 && string(text) != "\u00A0" && w.inWord()
			if !inWord && (len(rest) == 0 || ascii.IsSpace(rest[0])) {
				i, w.space = len(text)-len(rest), true
				continue
			}
		}
		// Single spaces between words need no care, so a run ends only at other whitespace.
		for i < len(text) && (text[i] > ' ' || !ascii.IsSpace(text[i]) || text[i] == ' ' && i+1 < len(text) && text[i+1] > ' ' && !mayPad(text[i+1])) {
			i++
		}
		w.word(text[start:i])
	}
}

func (w *Writer) inWord() bool {
	return len(w.buf) > 0 && w.newlines+w.tabs == 0 && !w.space && !w.lineBreak
}

// word writes the separators that are due, and then text.
func (w *Writer) word(text []byte) {
	switch {
	case len(w.buf) == 0:
		w.quote(w.quotes)
	case w.newlines > 0:
		for i := 1; i < w.newlines && (i < 2 || w.pre > 0); i++ {
			w.buf = append(w.buf, '\n')
			w.quote(min(w.quotes, w.quoted))
			w.buf = bytes.TrimSuffix(w.buf, []byte(" "))
		}
		w.buf = append(w.buf, '\n')
		w.quote(w.quotes)
	case w.tabs == 0 && (w.space || w.lineBreak && !joins(w.buf, text)):
		w.buf = append(w.buf, ' ')
	}
	// Empty cells keep their columns, at the start of a row too.
	for range w.tabs {
		w.buf = append(w.buf, '\t')
	}
	w.buf = append(append(w.buf, w.marker...), text...)
	w.marker, w.newlines, w.tabs, w.space, w.lineBreak, w.rowHasText, w.quoted = w.marker[:0], 0, 0, false, false, true, w.quotes
}

func (w *Writer) quote(depth int) {
	for range min(depth, maxIndent) {
		w.buf = append(w.buf, "> "...)
	}
}

// joins reports whether a line break in the source is nothing between two
// texts: https://drafts.csswg.org/css-text-4/#line-break-transform.
func joins(before, after []byte) bool {
	last, _ := utf8.DecodeLastRune(before)
	first, _ := utf8.DecodeRune(after)
	return isUnspaced(last) && isUnspaced(first)
}

// isUnspaced reports whether r is of Chinese or Japanese, or is one of their marks.
func isUnspaced(r rune) bool {
	return '\u3000' <= r && r <= '\u30FF' || '\uFF00' <= r && r <= '\uFF9F' || r >= '\u2E80' && unicode.Is(unicode.Han, r)
}
