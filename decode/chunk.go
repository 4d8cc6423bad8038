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
// is nearly all that they hold: plain text, and well-formed references that fit
// a word. It makes no calls, so that its state stays in registers.
func (c *chunk) fillCommon(s string, n, i int) (int, int) {
	for last := i; uint(i) < uint(len(s)) && uint(n) <= chunkSize; {
		w := wordAt(s, i)
		var t text
		switch {
		case byte(w) != '&':
			c.put(n, w)
			plain := firstMarked(mark(w, '&') | mark(w, '\r') | mark(w, 0))
			if n, i = n+plain, i+plain; plain == 0 || i-last > longRun {
				return n, i
			}
			continue
		case byte(w>>8) == '#':
			var code rune // of at most six digits
			var end int
			if byte(w>>16)|0x20 == 'x' {
				for w, end = w>>24, i+len("&#x"); digits[byte(w)] < 16; w, end = w>>8, end+1 {
					code = code*16 + rune(digits[byte(w)])
				}
			} else {
				for w, end = w>>16, i+len("&#"); byte(w)-'0' < 10; w, end = w>>8, end+1 {
					code = code*10 + rune(w&0xF)
				}
			}
			if byte(w) != ';' || !isOrdinary(code) {
				return n, i
			}
			t, i = bmpText(code), end+1
		case uint32(w) == '&'|'l'<<8|'t'<<16|';'<<24:
			t, i = byteText('<'), i+len("&lt;")
		case uint32(w) == '&'|'g'<<8|'t'<<16|';'<<24:
			t, i = byteText('>'), i+len("&gt;")
		case uint32(w>>8) == 'a'|'m'<<8|'p'<<16|';'<<24:
			t, i = byteText('&'), i+len("&amp;")
		default:
			length := firstMarked(mark(w>>8, ';'))
			key := truncate(w>>8, length)
			e := &entities[slots[slotOf(key)]]
			if key == 0 || e.key != key || int(e.length) != length {
				return n, i
			}
			t, i = e.text, i+length+len("&;")
		}
		c.put(n, uint64(t))
		n, last = n+t.len(), i
	}
	return n, i
}

// isOrdinary reports whether code stands for itself and is below the surrogates.
func isOrdinary(code rune) bool { return 0 < code && code < 0xD800 && !isC1(code) }
