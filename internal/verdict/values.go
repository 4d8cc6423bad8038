package verdict

import (
	"bytes"
	"hash/maphash"
	"iter"
	"sync/atomic"
)

// A valueCache holds bluemonday's answers on values. A slot has the digest of
// the last question that fell on it, with the answer as its lowest bit, so it
// takes no lock and no memory. The seed is secret, so that two questions cannot
// be made to collide.
type valueCache struct {
	seed  maphash.Seed
	slots [1 << 12]atomic.Uint64
}

type valueQuestion struct {
	rule  *Rule
	value string
}

func (c *valueCache) digest(q valueQuestion) uint64 { return maphash.Comparable(c.seed, q)&^1 | 2 }

func (c *valueCache) slot(digest uint64) *atomic.Uint64 {
	return &c.slots[digest>>2%uint64(len(c.slots))]
}

// Values holds the answers that one document has needed beyond the cache. The zero Values is ready.
type Values struct {
	// Misses is the number of questions that have been asked one at a time.
	Misses  int
	answers map[uint64]bool
	pending []valueQuestion
	text    []byte
	out     bytes.Buffer
}

// AskedAhead reports whether [Compiled.AskAhead] has been called with v.
func (v *Values) AskedAhead() bool { return v.answers != nil }

// Allows reports whether bluemonday allows the attribute to have the value, or
// its class list the word.
func (c *Compiled) Allows(v *Values, a *Attribute, value string) bool {
	for _, r := range a.rules {
		if r == nil {
			continue
		}
		q := valueQuestion{r, value}
		allowed, known := c.lookUp(v, c.values.digest(q))
		if !known {
			v.Misses++
			allowed = c.askAboutValues(v, []valueQuestion{q})
		}
		if allowed {
			return true
		}
	}
	return false
}

func (c *Compiled) lookUp(v *Values, digest uint64) (allowed, known bool) {
	if cached := c.values.slot(digest).Load(); cached&^1 == digest {
		return cached&1 != 0, true
	}
	allowed, known = v.answers[digest]
	return allowed, known
}

// AskAhead asks about many values at once, which is several times cheaper than
// asking as each is needed.
func (c *Compiled) AskAhead(v *Values, all iter.Seq2[*Attribute, string]) {
	v.answers = make(map[uint64]bool)
	for a, value := range all {
		for _, r := range a.rules {
			if r == nil {
				continue
			}
			// Another goroutine may evict a cached answer, so that is noted too.
			q := valueQuestion{r, value}
			digest := c.values.digest(q)
			allowed, known := c.lookUp(v, digest)
			v.answers[digest] = allowed
			if !known {
				v.pending = append(v.pending, q)
			}
		}
		if len(v.pending) >= 256 {
			c.askAboutValues(v, v.pending)
			v.pending = v.pending[:0]
		}
	}
	c.askAboutValues(v, v.pending)
	v.pending = nil
}

// askAboutValues stores the answers to the questions, and returns the last.
func (c *Compiled) askAboutValues(v *Values, questions []valueQuestion) (allowed bool) {
	text, attrs := v.text[:0], make([]Attr, 0, 8)
	for group := range tags(questions) {
		attrs = attrs[:0]
		for i, q := range group {
			attrs = append(attrs, Attr{q.rule.slot(i), q.value})
		}
		text = appendTag(text, group[0].rule.tag, attrs)
		if group[0].rule.tag == "iframe" {
			text = append(text, "</iframe>"...) // It holds raw text.
		}
		text = append(text, separator...)
	}
	v.text = text
	r := put(c.judge, text, &v.out)
	for group := range tags(questions) {
		r.attrs = r.attrs[:0]
		kept := r.next(true).Attrs
		for i, q := range group {
			digest := c.values.digest(q)
			cached := digest
			allowed = len(kept) > 0 && kept[0].Name == q.rule.slot(i)
			if allowed {
				kept, cached = kept[1:], digest|1
			}
			c.values.slot(digest).Store(cached)
			if v.answers != nil {
				v.answers[digest] = allowed
			}
		}
	}
	return allowed
}

// slot returns the name of a tag's attribute i.
func (r *Rule) slot(i int) string {
	if i == 0 {
		return r.name
	}
	return classSlots[i]
}

// tags yields the questions that go in each tag: several words of a class list, or one value.
func tags(questions []valueQuestion) iter.Seq[[]valueQuestion] {
	return func(yield func([]valueQuestion) bool) {
		for rest := questions; len(rest) > 0; {
			n, rule := 1, rest[0].rule
			for rule.name == classSlots[0] && n < min(len(rest), len(classSlots)) && rest[n].rule == rule {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}
