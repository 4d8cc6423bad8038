package decode

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// A word is eight bytes of a string in a uint64, the first in the lowest place.
const wordSize = 8

// wordAt returns the word at s[i:], padded with zeros.
func wordAt(s string, i int) uint64 {
	if end := i + wordSize; i < end && end <= len(s) {
		return binary.LittleEndian.Uint64([]byte(s[i:end])) // no copy is made
	}
	if len(s) >= wordSize {
		return binary.LittleEndian.Uint64([]byte(s[len(s)-wordSize:])) >> uint(8*(i+wordSize-len(s)))
	}
	var w uint64
	for j := len(s) - 1; j >= i; j-- {
		w = w<<8 | uint64(s[j])
	}
	return w
}

// mark sets the top bit of the first byte of w that is c, and of none before it.
func mark(w uint64, c byte) uint64 {
	const ones = 0x0101010101010101
	w ^= ones * uint64(c)
	return (w - ones) &^ w & (ones << 7)
}

// firstMarked returns the index of the first marked byte, or wordSize.
func firstMarked(marks uint64) int { return bits.TrailingZeros64(marks) / 8 }

// truncate keeps the first n bytes of w, and none if n is wordSize.
func truncate(w uint64, n int) uint64 { return w & (1<<(8*n&63) - 1) }

// A text is a word that holds up to seven bytes, and their count in its last.
type text uint64

func byteText(c byte) text { return 1<<56 | text(c) }

func runeText(r rune) text {
	var b [wordSize]byte
	b[wordSize-1] = byte(utf8.EncodeRune(b[:], r))
	return text(binary.LittleEndian.Uint64(b[:]))
}

// bmpText is runeText for a valid code point below U+10000, and can be inlined.
func bmpText(r rune) text {
	t := text(r)
	if r < 0x80 {
		return 1<<56 | t
	}
	if r < 0x800 {
		return 2<<56 | 0x80C0 | t>>6 | t&0x3F<<8
	}
	return 3<<56 | 0x8080E0 | t>>12 | t>>6&0x3F<<8 | t&0x3F<<16
}

func (t text) len() int { return int(t >> 56) }

func (t text) byteAt(i int) byte { return byte(t >> (8 * i)) }

func (t text) runes() [2]rune {
	var b [wordSize]byte
	binary.LittleEndian.PutUint64(b[:], uint64(t))
	first, n := utf8.DecodeRune(b[:])
	second, _ := utf8.DecodeRune(b[n:]) // the padding reads as 0
	return [2]rune{first, second}
}
