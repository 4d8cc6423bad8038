package policy

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/names"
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

// Parse reads a policy file, in YAML or JSON, and validates it. The error is
// an *[Error] with the line at fault.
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
	return p, nil
}

func readPolicy(file value) *Policy {
	p := new(Policy)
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
			if preset, err := Preset(v.text()); err == nil {
				p = preset
			} else {
				v.fail("is not a preset: use " + strings.Join(Presets(), ", "))
			}
		}},
		field{"remove", func(v value) { p.readRemove(v) }},
		field{"drop", func(v value) { p.DropElements(v.list()...) }},
		field{"elements", func(v value) {
			dropped, _ := file.find("drop")
			drop := dropped.list()
			v.entries(func(name string, v value) {
				if containsFold(drop, name) {
					v.fail("is both allowed and dropped")
				}
				p.Allow(readElement(v), name)
			})
		}},
		field{"styles", func(v value) { p.Styles = union(p.Styles, v.list()) }},
		field{"urls", func(v value) { p.readURLs(v) }},
		field{"iframes", func(v value) {
			v.fields(listField("hosts", &p.Iframes.Hosts), listField("sandbox", &p.Iframes.Sandbox))
		}},
		field{"id-prefix", func(v value) { p.IDPrefix = v.text() }},
		field{"limits", func(v value) {
			var fields []field
			for _, f := range limitFields(&p.Limits) {
				fields = append(fields, numberField(f.key, f.value))
			}
			v.fields(fields...)
		}},
	)
	return p
}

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
	v.fields(
		field{"values", func(v value) {
			if a.Values = v.list(); len(a.Values) == 0 {
				v.fail("lists no value: leave the key out to allow any")
			}
		}},
		field{"pattern", func(v value) {
			if a.Pattern = v.text(); a.Pattern == "" {
				v.fail("is empty: leave the key out to allow any value")
			}
		}},
	)
	return a
}

// readRemove refuses to remove what is not there: a misspelt name would leave the real one allowed.
func (p *Policy) readRemove(v value) {
	each := func(v value, remove func(name string) bool) {
		for _, name := range v.list() {
			if !remove(name) {
				v.item(name).fail("is not in the policy that this one extends")
			}
		}
	}
	fromElements := func(remove func(key, name string) bool) func(value) {
		return func(v value) {
			v.entries(func(key string, v value) {
				each(v, func(name string) bool { return remove(names.Lower(key), name) })
			})
		}
	}
	v.fields(
		field{"attributes", fromElements(func(key, name string) bool {
			before := p.ruleCount()
			return p.RemoveAttributes(key, name).ruleCount() < before
		})},
		field{"classes", fromElements(func(key, class string) bool {
			before := p.ruleCount()
			for name, e := range p.Elements {
				if key == AllElements || key == name {
					e.Classes = slices.DeleteFunc(e.Classes, func(c string) bool { return c == class })
					p.Elements[name] = e
				}
			}
			return p.ruleCount() < before
		})},
		field{"elements", func(v value) {
			each(v, func(name string) bool {
				before := p.ruleCount()
				return p.Unwrap(name).ruleCount() < before
			})
		}},
		field{"styles", func(v value) {
			each(v, func(name string) bool {
				had := containsFold(p.Styles, name)
				p.Styles = without(p.Styles, []string{name})
				return had
			})
		}},
	)
}

func (p *Policy) ruleCount() int {
	n := len(p.Elements) + len(p.Drop)
	for _, e := range p.Elements {
		n += len(e.Attributes) + len(e.Force) + len(e.Classes)
	}
	return n
}

func (p *Policy) readURLs(v value) {
	rules := func(r *urlcheck.Rules) func(value) {
		return func(v value) {
			v.fields(
				listField("schemes", &r.Schemes), flagField("relative", &r.Relative),
				listField("allow-hosts", &r.AllowHosts), listField("deny-hosts", &r.DenyHosts), flagField("userinfo", &r.Userinfo),
				listField("data-types", &r.DataTypes), numberField("data-bytes", &r.DataBytes),
			)
		}
	}
	v.fields(
		field{"base", func(v value) { p.URLs.Base = v.text() }},
		field{"link", rules(&p.URLs.Link)},
		field{"media", rules(&p.URLs.Media)},
		field{"block-remote-images", func(v value) {
			if v.flag() {
				p.BlockRemoteImages()
			}
		}},
	)
}
