// Package names numbers element and attribute names densely, so that every
// question about a name is an array lookup.
package names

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

	numbers map[string]Name
	text    []string
}

// Intern returns the number of the name that is written as raw.
func (t *Interner) Intern(raw string) Name { return t.InternScanned(raw, tailOf(raw)) }

// InternScanned is Intern for a name whose tail is at hand.
func (t *Interner) InternScanned(raw string, tail Tail) Name {
	n := lookup(raw, tail)
	if n == None {
		n = t.numbers[raw]
	}
	if n != None {
		return n
	}
	if s := t.Normalize(raw); s != raw {
		n = t.Intern(s)
	} else {
		n = Known + Name(len(t.text))
		t.text = append(t.text, s)
	}
	if t.numbers == nil {
		t.numbers = make(map[string]Name)
	}
	t.numbers[raw] = n
	return n
}

// String returns the text of n.
func (t *Interner) String(n Name) string {
	if n < Known {
		return text[n]
	}
	return t.text[n-Known]
}

// Reset forgets the document's names, which point into its source.
func (t *Interner) Reset() {
	// Clearing costs the map's size, which a later small document should not pay.
	if len(t.numbers) > 256 {
		t.numbers, t.text = nil, nil
	}
	clear(t.numbers)
	clear(t.text)
	t.text = t.text[:0]
}
