package policy

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// FileVersion is the version of the policy file format.
const FileVersion = 1

// MaxFileBytes is the size of the largest policy file.
const MaxFileBytes = 256 << 10

// Open returns the preset with the name, or else reads the policy file at that path.
func Open(nameOrPath string) (*Policy, error) {
	if p, err := Preset(nameOrPath); err == nil {
		return p, nil
	}
	f, err := os.Open(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &Error{File: nameOrPath, Cause: "no such policy file, and the presets are " + strings.Join(Presets(), ", ")}
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxFileBytes+1))
	if err != nil {
		return nil, err
	}
	p, err := Parse(data)
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.File = nameOrPath
	}
	return p, err
}

// Parse reads a policy file, in YAML or JSON, and validates it. It also
// refuses a rule that would have no effect. The error is an *[Error] with the
// line at fault.
func Parse(data []byte) (*Policy, error) {
	r := newReader()
	p := readPolicy(r.document(data))
	if r.err != nil {
		return nil, r.err
	}
	if err := p.Validate(); err != nil {
		if fault, ok := errors.AsType[*Error](err); ok {
			fault.Line = r.lineOf(fault.Path)
		}
		return nil, err
	}
	for _, rule := range p.ineffectiveRules() {
		if r.has(rule.path) && (rule.unless == nil || !r.has(rule.unless)) {
			return nil, &Error{Line: r.lineOf(rule.path), Path: rule.path, Cause: rule.cause}
		}
	}
	return p, nil
}

func readPolicy(file value) *Policy {
	p := &Policy{IDPrefix: defaultIDPrefix}
	var exemptions []exemption
	blockRemote := false
	// The version says what the other keys mean, so it is checked before them.
	version, ok := file.find("version")
	if !ok {
		file.fail(fmt.Sprintf(`the file must have "version: %d"`, FileVersion))
	} else if n := version.number(); n != FileVersion {
		version.fail(fmt.Sprintf("this release reads version %d, not %d", FileVersion, n))
	}
	// Keys apply in the order given here, whatever their order in the file.
	file.fields(
		field{"version", func(value) {}},
		field{"extends", func(v value) {
			if preset, err := Preset(strings.TrimSpace(v.text())); err == nil {
				p = preset
			} else {
				v.fail(fmt.Sprintf("%+q is not a preset: use %s", v.text(), strings.Join(Presets(), ", ")))
			}
		}},
		field{"remove", func(v value) { exemptions = p.readRemove(v) }},
		field{"elements", func(v value) {
			dropped, _ := file.find("drop")
			drop := make(map[string]bool)
			for _, name := range dropped.list() {
				drop[ascii.Lower(name)] = true
			}
			v.entries(func(name string, v value) {
				if drop[ascii.Lower(name)] {
					v.fail("is both allowed and dropped")
				}
				p.allow(readElement(v), name)
			})
		}},
		field{"drop", func(v value) { p.DropElements(v.list()...) }},
		field{"styles", func(v value) { p.Styles = union(p.Styles, v.list()) }},
		field{"urls", func(v value) { blockRemote = p.readURLs(v) }},
		field{"iframes", func(v value) {
			v.fields(listField("hosts", &p.Iframes.Hosts), listField("sandbox", &p.Iframes.Sandbox))
			if len(p.Iframes.Hosts) == 0 && p.Iframes.Sandbox != nil {
				v.item("sandbox").fail("applies to no iframe: set iframes.hosts")
			} else if len(p.Iframes.Hosts) > 0 && blockRemote {
				v.item("hosts").fail("would be contacted, which urls.block-remote-images forbids")
			}
		}},
		field{"id-prefix", func(v value) {
			if p.IDPrefix = v.text(); v.node == nil {
				v.fail(`is empty: write "" to leave ids as they are`)
			}
		}},
		field{"limits", func(v value) {
			var fields []field
			for _, f := range limitFields(&p.Limits) {
				fields = append(fields, numberField(f.key, f.value))
			}
			v.fields(fields...)
		}},
	)
	// These come last, so that the file's own elements keep the attribute too.
	for _, e := range exemptions {
		p.exempt(e.key, e.attribute)
	}
	return p
}

// An exemption is an attribute that a file removes from a key, and that a wider key allows.
type exemption struct{ key, attribute string }

type limitField struct {
	key   string
	value *int
}

func limitFields(l *limits.Limits) []limitField {
	return []limitField{
		{"input-bytes", &l.InputBytes}, {"depth", &l.Depth}, {"nodes", &l.Nodes}, {"attributes", &l.Attributes},
		{"reconstruction", &l.Reconstruction}, {"output-bytes", &l.OutputBytes},
	}
}

func readElement(v value) Element {
	e := Element{Attributes: make(map[string]Attribute), Force: make(map[string]string)}
	v.fields(
		field{"attributes", func(v value) {
			v.entries(func(name string, v value) { e.Attributes[name] = readAttribute(v) })
		}},
		listField("classes", &e.Classes),
		field{"force", func(v value) { v.entries(func(name string, v value) { e.Force[name] = v.text() }) }},
		listField("require", &e.Require),
	)
	return e
}

// readAttribute refuses an empty limit, which would allow every value.
func readAttribute(v value) (a Attribute) {
	values := func(v value) {
		if a.Values = v.list(); len(a.Values) == 0 {
			v.fail("lists no value: leave the list out to allow any")
		}
	}
	if v.isList() {
		values(v)
		return a
	}
	v.fields(
		field{"values", values},
		field{"pattern", func(v value) {
			if a.Pattern = v.text(); a.Pattern == "" {
				v.fail("is empty: leave the key out to allow any value")
			}
		}},
	)
	return a
}

// readRemove refuses to remove what is not there: a misspelt name would leave the real one allowed.
func (p *Policy) readRemove(v value) (exemptions []exemption) {
	each := func(v value, remove func(name string) bool) {
		for _, name := range union(nil, v.list()) {
			if v.err == nil && !remove(name) {
				v.item(name).fail("is not in the policy that this one extends")
			}
		}
	}
	fromElements := func(remove func(key, name string) bool) func(value) {
		return func(v value) {
			v.pairs(func(key string, v value) {
				if v.node == nil {
					v.fail("lists nothing to remove")
				}
				each(v, func(name string) bool { return remove(ascii.Lower(key), name) })
			})
		}
	}
	// Items may overlap, so each is looked up in the policy as it was.
	base := p.Clone()
	v.fields(
		field{"attributes", fromElements(func(key, name string) bool {
			name = ascii.Lower(name)
			p.takeAll(key, name)
			if e := (exemption{key, name}); !slices.Contains(exemptions, e) {
				exemptions = append(exemptions, e)
			}
			return base.any(key, func(k string, _ Element) bool { return base.mentions(k, name) })
		})},
		field{"classes", fromElements(func(key, class string) bool {
			for name, e := range p.Elements {
				if covers(key, name) {
					e.Classes = slices.DeleteFunc(e.Classes, func(c string) bool { return c == class })
					p.Elements[name] = e
				}
			}
			return base.any(key, func(_ string, e Element) bool { return slices.Contains(e.Classes, class) })
		})},
		field{"elements", func(v value) {
			each(v, func(name string) bool {
				p.Unwrap(name)
				return containsFold(base.Drop, name) || base.any(name, func(string, Element) bool { return true })
			})
		}},
		field{"styles", func(v value) {
			each(v, func(name string) bool {
				p.Styles = without(p.Styles, []string{name})
				return containsFold(base.Styles, name)
			})
		}},
	)
	return exemptions
}

// any reports whether f holds for some key of Elements that key covers.
func (p *Policy) any(key string, f func(key string, e Element) bool) bool {
	for name, e := range p.Elements {
		if covers(key, name) && f(name, e) {
			return true
		}
	}
	return false
}

func (p *Policy) readURLs(v value) (blockRemote bool) {
	rules := func(r *urlcheck.Rules) func(value) {
		return func(v value) {
			v.fields(
				listField("schemes", &r.Schemes), flagField("relative", &r.Relative),
				field{"allow-hosts", func(v value) {
					if r.AllowHosts = v.list(); len(r.AllowHosts) == 0 {
						v.fail("lists no host: leave the key out to allow all, or take http and https out of schemes to allow none")
					}
				}},
				listField("deny-hosts", &r.DenyHosts), flagField("userinfo", &r.Userinfo),
				listField("data-types", &r.DataTypes), numberField("data-bytes", &r.DataBytes),
			)
		}
	}
	v.fields(
		field{"base", func(v value) { p.URLs.Base = v.text() }},
		field{"link", rules(&p.URLs.Link)},
		field{"media", rules(&p.URLs.Media)},
		flagField("block-remote-images", &blockRemote),
	)
	if blockRemote {
		p.BlockRemoteImages()
	}
	return blockRemote
}
