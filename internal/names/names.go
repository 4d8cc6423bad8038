// Package names numbers element and attribute names densely, so that every
// question about a name is an array lookup.
package names

import (
	"hash/maphash"
	"slices"
)

//go:generate go run gen.go

// A Name is a lower-case element or attribute name. Those below [Known] are
// constants; the others mean something only to the [Interner] that made them.
type Name uint32

// Namespace is the namespace of an element.
type Namespace uint8

// The namespaces that an HTML parser makes.
const (
	InHTML Namespace = iota
	InSVG
	InMathML
)

// String returns a known name, or "" for any other.
func (n Name) String() string {
	if n < Known {
		return text[n]
	}
	return ""
}

const slotBits = 12

var slots = func() (slots [1 << slotBits]uint16) {
	for n := None + 1; n < Known; n++ {
		keys[n] = keyOf(text[n], tailOf(text[n]))
		i := hash(keys[n])
		for slots[i] != 0 {
			i = (i + 1) % uint64(len(slots))
		}
		slots[i] = uint16(n)
	}
	return slots
}()

var keys [Known]uint64

// A Tail is the last bytes of a name, which a scanner can gather as it looks for the end.
type Tail uint64

// Add returns the tail of the name with one more byte.
func (t Tail) Add(c byte) Tail { return t<<8 | Tail(c) }

func tailOf(s string) (t Tail) {
	for i := max(0, len(s)-keyBytes); i < len(s); i++ {
		t = t.Add(s[i])
	}
	return t
}

// keyBytes is how much of a name its key holds, beside the length. For most that is all.
const keyBytes = 7

func keyOf(s string, t Tail) uint64 { return uint64(t)<<8 | uint64(min(len(s), 255)) }

func hash(key uint64) uint64 { return key * 0x9E3779B97F4A7C15 >> (64 - slotBits) }

// Lookup returns the known name that is spelled exactly s, or None.
func Lookup(s string) Name { return lookup(s, tailOf(s)) }

func lookup(s string, t Tail) Name {
	key := keyOf(s, t)
	for i := hash(key); ; i = (i + 1) % uint64(len(slots)) {
		if n := Name(slots[i]); n == None || keys[n] == key && (len(s) <= keyBytes || text[n] == s) {
			return n
		}
	}
}

// An Interner numbers the names of one document.
type Interner struct {
	// Normalize turns a name as written into the name that it stands for.
	Normalize func(string) string

	// table holds, for each spelling, 32 bits of its hash and one more than its
	// index. Unlike a map it grows without reading the strings again, which
	// keeps a million distinct names as cheap apiece as a thousand.
	table     []uint64
	spellings []spelling
	text      []string
}

type spelling struct {
	raw  string
	name Name
}

var seed = maphash.MakeSeed()

// find returns the slot that holds the spelling, or else the empty one for it.
func (t *Interner) find(raw string, hash uint32) *uint64 {
	for i := hash; ; i++ {
		slot := &t.table[i&uint32(len(t.table)-1)]
		if *slot == 0 || uint32(*slot>>32) == hash && t.spellings[uint32(*slot)-1].raw == raw {
			return slot
		}
	}
}

func (t *Interner) grow() {
	old := t.table
	t.table = make([]uint64, max(256, 2*len(old)))
	t.spellings, t.text = slices.Grow(t.spellings, len(t.table)/2-len(t.spellings)), slices.Grow(t.text, len(t.table)/2-len(t.text))
	for _, entry := range old {
		for i := uint32(entry >> 32); entry != 0; i++ {
			if slot := &t.table[i&uint32(len(t.table)-1)]; *slot == 0 {
				*slot, entry = entry, 0
			}
		}
	}
}

// Intern returns the number of the name that is written as raw.
func (t *Interner) Intern(raw string) Name { return t.InternScanned(raw, tailOf(raw)) }

// InternScanned is Intern for a name whose tail is at hand.
func (t *Interner) InternScanned(raw string, tail Tail) Name {
	if n := lookup(raw, tail); n != None {
		return n
	}
	if 2*len(t.spellings) >= len(t.table) {
		t.grow()
	}
	hash := uint32(maphash.String(seed, raw))
	if slot := *t.find(raw, hash); slot != 0 {
		return t.spellings[uint32(slot)-1].name
	}
	var n Name
	if s := t.Normalize(raw); s != raw {
		n = t.Intern(s)
	} else {
		n = Name(t.Len())
		t.text = append(t.text, s)
	}
	t.spellings = append(t.spellings, spelling{raw, n})
	*t.find(raw, hash) = uint64(hash)<<32 | uint64(len(t.spellings))
	return n
}

// String returns the text of n.
func (t *Interner) String(n Name) string {
	if n < Known {
		return text[n]
	}
	return t.text[n-Known]
}

// Len returns one more than the highest number in use.
func (t *Interner) Len() int { return int(Known) + len(t.text) }

// Reset forgets the document's names, which point into its source.
func (t *Interner) Reset() {
	// Clearing costs the table's size, which a later small document should not pay.
	if len(t.table) > 1024 {
		*t = Interner{Normalize: t.Normalize}
	} else if len(t.spellings) > 0 {
		clear(t.table)
		clear(t.spellings)
		clear(t.text)
		t.spellings, t.text = t.spellings[:0], t.text[:0]
	}
}
