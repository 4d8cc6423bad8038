package policy

import (
	"fmt"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// FileVersion is the version of the policy file format.
const FileVersion = 1

// A draft is a policy while files are applied to it, the extended one first.
type draft struct{ *Policy }

// checkVersion comes first, since the version says what the other keys mean.
func checkVersion(file value) {
	version, ok := file.find("version")
	if !ok {
		file.fail(fmt.Sprintf(`the file must have "version: %d"`, FileVersion))
	} else if n := version.number(); n != FileVersion {
		version.fail(fmt.Sprintf("this release reads version %d, not %d", FileVersion, n))
	}
}

// read applies a file to the policy that it extends.
func (p *draft) read(file value) {
	var exempt exemptions
	// Keys apply in the order given here, whatever their order in the file.
	file.fields(
		field{"version", func(value) {}},
		field{"extends", func(value) {}},
		field{"remove", func(v value) { exempt = p.readRemove(v) }},
		field{"elements", func(v value) {
			dropped, _ := file.find("drop")
			drop := lowerSet(dropped.list())
			var allowed []string
			v.entries(func(name string, v value) {
				if drop[ascii.Lower(name)] {
					v.fail("is both allowed and dropped")
				}
				p.addRules(ascii.Lower(name), readElement(v))
				allowed = append(allowed, name)
			})
			p.Drop = without(p.Drop, allowed)
		}},
		field{"drop", func(v value) { p.DropElements(v.list()...) }},
		field{"styles", func(v value) { p.Styles = union(p.Styles, v.list()) }},
		flagField("style-sheets", &p.StyleSheets),
		field{"urls", p.readURLs},
		field{"iframes", func(v value) {
			v.fields(listField("hosts", &p.Iframes.Hosts), listField("sandbox", &p.Iframes.Sandbox))
			if sandbox, ok := v.find("sandbox"); ok && len(p.Iframes.Hosts) == 0 {
				sandbox.fail("applies to no iframe: set iframes.hosts")
			} else if hosts, ok := v.find("hosts"); ok && len(p.Iframes.Hosts) > 0 && p.URLs.BlockRemoteImages {
				hosts.fail("would be contacted, which urls.block-remote-images forbids")
			}
		}},
		field{"transform", p.Transform.read},
		field{"id-prefix", func(v value) {
			p.IDPrefix = v.text()
			if v.node == nil {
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
	// This comes last, so that the file's own elements keep the attribute too.
	if remove, ok := file.find("remove"); ok && len(exempt) > 0 {
		p.moveDown(exempt, func(size int) bool {
			return remove.spend(size, `copies too many rules of "*" to the other elements: remove them from "*", and list them where they are needed`)
		})
	}
}

// result returns the policy that the files so far describe.
func (p *draft) result() *Policy {
	// This is applied to the result, so that it holds for what a later file allows too.
	if p.URLs.BlockRemoteImages {
		return p.Clone().BlockRemoteImages()
	}
	return p.Policy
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
	if v.node == nil {
		return Element{}
	}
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
	if v.node == nil {
		return a
	}
	values := func(v value) {
		a.Values = v.list()
		if len(a.Values) == 0 {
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
			a.Pattern = v.text()
			if a.Pattern == "" {
				v.fail("is empty: leave the key out to allow any value")
			}
		}},
	)
	return a
}

func (p *draft) readURLs(v value) {
	rules := func(r *urlcheck.Rules) func(value) {
		return func(v value) {
			v.fields(
				listField("schemes", &r.Schemes), flagField("relative", &r.Relative),
				field{"allow-hosts", func(v value) {
					r.AllowHosts = v.list()
					if len(r.AllowHosts) == 0 {
						v.fail("lists no host: leave the key out to allow all, or take http and https out of schemes to allow none")
					}
				}},
				// A file that denies one more host must not let in those that were denied.
				field{"deny-hosts", func(v value) { r.DenyHosts = append(r.DenyHosts, v.list()...) }},
				field{"deny-schemes", func(v value) { r.DenySchemes = append(r.DenySchemes, v.list()...) }},
				flagField("userinfo", &r.Userinfo),
				listField("data-types", &r.DataTypes), numberField("data-bytes", &r.DataBytes),
			)
		}
	}
	v.fields(
		field{"base", func(v value) { p.URLs.Base = v.text() }},
		field{"link", rules(&p.URLs.Link)},
		field{"media", rules(&p.URLs.Media)},
		flagField("block-remote-images", &p.URLs.BlockRemoteImages),
	)
}
