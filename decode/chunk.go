package decode

import "encoding/binary"

// A chunk takes decoded text a word at a time. Its last word is room for the
// part of a write that the next one covers.
type chunk [chunkSize + wordSize]byte

const (
	chunkSize = 256
	// longRun is the plain text after which skipPlain is faster than fill.
	longRun = 8 * wordSize
)

func (c *chunk) put(n int, w uint64) { binary.LittleEndian.PutUint64(c[n:n+wordSize], w) }

// fill decodes s from offset i until the chunk is full, s ends or a long run of
// plain text starts. It returns the bytes written and the offset reached.
func (c *chunk) fill(ctx Context, s string, i int) (n, end int) {
	for {
		if ctx.hasReferences() {
			n, i = c.fillCommon(s, n, i)
		}
		if i == len(s) || n > chunkSize || !special[s[i]] {
			return n, i
		}
		t, length := decodeFirst(ctx, s[i:])
		c.put(n, uint64(t))
		n, i = n+t.len(), i+length
	}
}

// fillCommon is fill for what is the same in every context with references, and
// is nearly all that they hold: plain text, numbers, and names that fit a word
// with their semicolon. It makes no calls, so that its state stays in registers.
func (c *chunk) fillCommon(s string, n, i int) (int, int) {
	for last := i; i < len(s) && n <= chunkSize; {
		if s[i] != '&' {
			w := wordAt(s, i)
			c.put(n, w)
			plain := firstMarked(mark(w, '&') | mark(w, '\r') | mark(w, 0))
			if n, i = n+plain, i+plain; plain == 0 || i-last > longRun {
				break
			}
			continue
		}

		var t text
		if w := wordAt(s, i+1); byte(w) != '#' {
			length := firstMarked(mark(w, ';'))
			key := truncate(w, length)
			e := &entities[slots[slotOf(key)]]
			if key == 0 || e.key != key || int(e.length) != length {
				break
			}
			t, i = e.text, i+length+len("&;")
		} else {
			var code rune
			var end int
			if byte(w>>8)|0x20 == 'x' {
				code, end = readDigits(s, i+len("&#x"), 16)
			} else {
				code, end = readDigits(s, i+len("&#"), 10)
			}
			if !isOrdinary(code) || end == len(s) || s[end] != ';' {
				break
			}
			t, i = bmpText(code), end+1
		}
		c.put(n, uint64(t))
		n, last = n+t.len(), i
	}
	return n, i
}

// isOrdinary reports whether code stands for itself and is below the surrogates.
func isOrdinary(code rune) bool { return 0 < code && code < 0xD800 && !isC1(code) }
