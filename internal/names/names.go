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
		i := hash(text[n])
		for slots[i] != 0 {
			i = (i + 1) % uint32(len(slots))
		}
		slots[i] = uint16(n)
	}
	return slots
}()

func hash(s string) uint32 {
	n := len(s)
	return (uint32(s[0]) | uint32(s[n-1])<<8 | uint32(s[n/2])<<16 | uint32(n)<<24) * 0x9E3779B1 >> (32 - slotBits)
}

// Lookup returns the known name that is spelled exactly s, or None.
func Lookup(s string) Name {
	if s == "" {
		return None
	}
	for i := hash(s); ; i = (i + 1) % uint32(len(slots)) {
		if n := Name(slots[i]); n == None || text[n] == s {
			return n
		}
	}
}

// An Interner numbers the names of one document.
type Interner struct {
	// Normalize turns a name as written into the name that it stands for.
	Normalize func(string) string

	bySpelling map[string]Name
	text       []string
}

// Intern returns the number of the name that is written as raw.
func (t *Interner) Intern(raw string) Name {
	if n := Lookup(raw); n != None {
		return n
	}
	if n, ok := t.bySpelling[raw]; ok {
		return n
	}
	if t.bySpelling == nil {
		t.bySpelling = make(map[string]Name)
	}
	var n Name
	if s := t.Normalize(raw); s != raw {
		n = t.Intern(s)
	} else {
		n = Name(t.Len())
		t.text = append(t.text, s)
	}
	t.bySpelling[raw] = n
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
	// Clearing costs a map's capacity, which a later small document should not pay.
	if len(t.bySpelling) > 512 {
		t.bySpelling = nil
	}
	clear(t.bySpelling)
	clear(t.text)
	t.text = t.text[:0]
}

// Lower maps the ASCII capitals of s to lower case, and no other letter.
func Lower(s string) string {
	for i := range len(s) {
		if s[i]-'A' < 26 {
			b := []byte(s)
			for ; i < len(b); i++ {
				if b[i]-'A' < 26 {
					b[i] += 'a' - 'A'
				}
			}
			return string(b)
		}
	}
	return s
}
