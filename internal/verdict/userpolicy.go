package verdict

import (
	"bytes"
	"hash/maphash"
	"strings"
	"sync/atomic"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// The cache holds at most cacheSlots tags of maxCachedTag bytes.
const (
	cacheSlots   = 1 << 13
	maxCachedTag = 512
)

// maxBatch is the size past which questions are asked without waiting for the rest.
const maxBatch = 256 << 10

// A UserPolicy is a user's bluemonday policy, and its answers on tags with no URL.
// A slot of the cache holds the last tag that hashed to it, so reading takes no lock.
type UserPolicy struct {
	judge *bluemonday.Policy
	seed  maphash.Seed
	cache [cacheSlots]atomic.Pointer[cached]
	// bare holds the fate of each known element with no attributes.
	bare [names.Known]Fate
}

type cached struct {
	tag    string
	answer Answer
}

// NewUserPolicy returns a UserPolicy for p.
func NewUserPolicy(p *bluemonday.Policy) *UserPolicy {
	o := &UserPolicy{judge: p, seed: maphash.MakeSeed()}
	var text, tag []byte
	for name := names.None + 1; name < names.Known; name++ {
		if name != names.Plaintext { // Nothing ends it, so it would swallow the other questions.
			tag = appendTag(tag[:0], name.String(), nil)
			text = appendLongQuestion(text, name.String(), tag)
		}
	}
	r := put(p, text, new(bytes.Buffer))
	for name := names.None + 1; name < names.Known; name++ {
		if o.bare[name] = Unwrap; name != names.Plaintext {
			o.bare[name] = r.next(true).Fate
		}
	}
	return o
}

// A Batch gathers the questions of one document, for one call of bluemonday.
// The zero Batch is ready.
type Batch struct {
	answers []Answer
	// pending are the questions in text, which bluemonday has not seen yet.
	pending []question
	text    []byte
	tag     []byte
	byTag   map[string]Ticket
	out     bytes.Buffer
}

// A Ticket claims an answer.
type Ticket int32

type question struct {
	ticket  Ticket
	onlyTag bool
	// tag and slot are set if the answer is to be cached.
	tag  string
	slot *atomic.Pointer[cached]
}

// Reset empties b, and keeps its memory.
func (b *Batch) Reset() {
	clear(b.answers)
	clear(b.pending)
	// Clearing costs a map's capacity, which a later small document should not pay.
	if len(b.byTag) > 512 {
		b.byTag = nil
	}
	clear(b.byTag)
	b.answers, b.pending, b.text = b.answers[:0], b.pending[:0], b.text[:0]
}

// Size returns roughly how many bytes b holds on to.
func (b *Batch) Size() int { return cap(b.text) + cap(b.tag) + b.out.Cap() + 128*cap(b.answers) }

// Ask adds a question on a tag. One that holds a URL is never cached, since
// the policy's callbacks may have state.
func (o *UserPolicy) Ask(b *Batch, name names.Name, element string, attrs []Attr, holdsURL bool) Ticket {
	b.tag = appendTag(b.tag[:0], element, attrs)
	q := question{ticket: Ticket(len(b.answers))}
	if !holdsURL {
		if len(b.tag) <= maxCachedTag {
			q.slot = &o.cache[maphash.Bytes(o.seed, b.tag)%cacheSlots]
			if c := q.slot.Load(); c != nil && c.tag == string(b.tag) {
				b.answers = append(b.answers, c.answer)
				return q.ticket
			}
		}
		if ticket, ok := b.byTag[string(b.tag)]; ok {
			return ticket
		}
		if b.byTag == nil {
			b.byTag = make(map[string]Ticket)
		}
		q.tag = string(b.tag)
		b.byTag[q.tag] = q.ticket
	}
	switch {
	case name >= names.Known || name.In(names.RawText) || o.bare[name] == Drop:
		// Only these leave state in bluemonday that an end tag must reset.
		b.text = appendLongQuestion(b.text, element, b.tag)
	case o.bare[name] == Keep:
		// What is kept bare is always kept, so the tag is the whole question.
		b.text, q.onlyTag = append(b.text, b.tag...), true
	default:
		b.text = append(append(b.text, b.tag...), content+separator...)
	}
	b.answers, b.pending = append(b.answers, Answer{}), append(b.pending, q)
	if len(b.text) > maxBatch {
		o.flush(b)
	}
	return q.ticket
}

// Bare returns the fate of an element with no attributes.
func (o *UserPolicy) Bare(b *Batch, name names.Name, element string) Fate {
	if name < names.Known {
		return o.bare[name]
	}
	return o.Answer(b, o.Ask(b, name, element, nil, false)).Fate
}

// Answer returns the answer for a ticket. If bluemonday has not given it yet,
// it is asked all that is pending.
func (o *UserPolicy) Answer(b *Batch, t Ticket) Answer {
	if b.answers[t].Fate == 0 {
		o.flush(b)
	}
	return b.answers[t]
}

func (o *UserPolicy) flush(b *Batch) {
	r := put(o.judge, b.text, &b.out)
	r.attrs = make([]Attr, 0, strings.Count(r.rest, `="`))
	for i := range b.pending {
		q := &b.pending[i]
		answer := r.next(!q.onlyTag)
		b.answers[q.ticket] = answer
		if q.slot != nil {
			q.slot.Store(&cached{q.tag, answer.detached(q.tag)})
		}
	}
	clear(b.pending)
	b.pending, b.text = b.pending[:0], b.text[:0]
}

// detached returns a copy of a that does not pin the output of its batch.
func (a Answer) detached(tag string) Answer {
	own := func(s string) string {
		if i := strings.Index(tag, s); i >= 0 {
			return tag[i : i+len(s)]
		}
		return strings.Clone(s)
	}
	attrs := make([]Attr, len(a.Attrs))
	for i, attr := range a.Attrs {
		attrs[i] = Attr{own(attr.Name), own(attr.Value)}
	}
	return Answer{a.Fate, attrs}
}

// A carrier is an attribute whose URL bluemonday checks.
type carrier struct{ element, attribute names.Name }

var (
	linkCarriers = [...]carrier{
		{names.A, names.Href}, {names.Area, names.Href}, {names.Blockquote, names.Cite},
		{names.Q, names.Cite}, {names.Del, names.Cite}, {names.Ins, names.Cite},
	}
	mediaCarriers = [...]carrier{
		{names.Img, names.Src}, {names.Video, names.Src}, {names.Audio, names.Src},
		{names.Track, names.Src}, {names.Iframe, names.Src},
	}
)

// ChecksURL reports whether bluemonday holds this attribute to the policy's URL rules.
func ChecksURL(element, attribute names.Name) bool {
	for _, carriers := range [...][]carrier{linkCarriers[:], mediaCarriers[:]} {
		for _, c := range carriers {
			if c == (carrier{element, attribute}) {
				return true
			}
		}
	}
	return false
}

// URL holds a URL from any other attribute to the policy's URL rules, by
// asking about it in attributes that bluemonday does check. It returns the URL
// as the policy rewrote it.
func (o *UserPolicy) URL(b *Batch, u string, use urlcheck.Use) (string, bool) {
	// Most policies settle it at <a> or <img>.
	order := [...][]carrier{mediaCarriers[:1], mediaCarriers[1:], linkCarriers[:]}
	if use == urlcheck.Link {
		order = [...][]carrier{linkCarriers[:1], linkCarriers[1:], mediaCarriers[:]}
	}
	for _, carriers := range order {
		first := Ticket(len(b.answers))
		for _, c := range carriers {
			o.Ask(b, c.element, c.element.String(), []Attr{{c.attribute.String(), u}}, true)
		}
		o.flush(b)
		answers := b.answers[first:]
		b.answers = b.answers[:first]
		for i, c := range carriers {
			if attrs := answers[i].Attrs; len(attrs) > 0 && attrs[0].Name == c.attribute.String() {
				return attrs[0].Value, true
			}
		}
	}
	return "", false
}
