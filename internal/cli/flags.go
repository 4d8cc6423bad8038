package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// The types of this file are flags that verbs share. They are exported because
// kong fills an embedded struct only then.

// SanitizerFlags are all the flags that decide what cleaning returns.
type SanitizerFlags struct {
	PolicyFlags
	MarkupFlags
	LimitFlags
}

// config returns the configuration that the flags describe.
func (f *SanitizerFlags) config() (sanitize.Config, error) {
	p, err := f.open()
	return sanitize.Config{Policy: p, Limits: f.limits(), Context: f.Context, Document: f.Document, Escape: f.Escape, PaintContained: f.PaintContained}, err
}

// sanitizer returns the Sanitizer that the flags describe.
func (f *SanitizerFlags) sanitizer() (*sanitize.Sanitizer, error) {
	config, err := f.config()
	if err != nil {
		return nil, err
	}
	return sanitize.New(config)
}

// DocumentFlags are those of [sanitize.Options].
type DocumentFlags struct {
	Base     string `placeholder:"URL" help:"The absolute URL that relative ones are resolved against."`
	IDPrefix string `name:"id-prefix" placeholder:"PREFIX" help:"What goes before each id. Default: that of the policy."`
	Excerpt  int    `placeholder:"N" help:"Keep at most this many visible characters, and end with an ellipsis."`
}

// with applies the flags to what [sanitize.New] returned.
func (f *DocumentFlags) with(s *sanitize.Sanitizer, err error) (*sanitize.Sanitizer, error) {
	if err != nil {
		return nil, err
	}
	return s.With(sanitize.Options{Base: f.Base, IDPrefix: f.IDPrefix, Excerpt: f.Excerpt})
}

// PolicyFlags choose a policy.
type PolicyFlags struct {
	Policy string `short:"p" default:"ugc" placeholder:"NAME|FILE" help:"A preset (strict, basic, ugc, rich, email) or a policy file. Default: ugc."`
	RemoteImageFlag
}

func (f *PolicyFlags) open() (*policy.Policy, error) { return f.openPolicy(f.Policy) }

// RemoteImageFlag is the switch for mail.
type RemoteImageFlag struct {
	BlockRemoteImages bool `help:"Remove images that would be fetched from a server."`
}

// openPolicy returns the named preset or file, with the switch applied.
func (f *RemoteImageFlag) openPolicy(nameOrPath string) (*policy.Policy, error) {
	p, err := policy.Open(nameOrPath)
	if err == nil && f.BlockRemoteImages {
		p.BlockRemoteImages()
	}
	return p, err
}

// MarkupFlags say what the input is, and what becomes of markup that is not allowed.
type MarkupFlags struct {
	Context        string `xor:"shape" placeholder:"ELEMENT" help:"The element that the HTML goes into, such as tbody for table rows."`
	Document       bool   `xor:"shape" help:"Treat the input as a whole page or mail, not a fragment."`
	Escape         bool   `help:"Show markup that is not allowed as text, and do not remove it."`
	PaintContained bool   `help:"The page's own container has paint containment, so write no box for that."`
}

// LimitFlags override the limits of the policy.
type LimitFlags struct {
	MaxInput          byteSize `aliases:"max-input-bytes" group:"Limits" placeholder:"SIZE" help:"Size of one input, such as 500KB. Default: ${max_input}."`
	MaxDepth          int      `group:"Limits" placeholder:"N" help:"Elements open at once. Default: ${max_depth}."`
	MaxNodes          int      `group:"Limits" placeholder:"N" help:"Elements, texts and comments. Default: ${max_nodes}."`
	MaxAttributes     int      `group:"Limits" placeholder:"N" help:"Attributes in one tag. Default: ${max_attributes}."`
	MaxReconstruction int      `group:"Limits" placeholder:"N" help:"Markup repeated to mend misnesting, as a multiple of the input. Default: ${max_reconstruction}."`
	MaxOutput         byteSize `aliases:"max-output-bytes" group:"Limits" placeholder:"SIZE" help:"Size of one output. Default: that of --max-input."`
}

func (f *LimitFlags) limits() limits.Limits {
	return limits.Limits{
		InputBytes: int(f.MaxInput), Depth: f.MaxDepth, Nodes: f.MaxNodes, Attributes: f.MaxAttributes,
		Reconstruction: f.MaxReconstruction, OutputBytes: int(f.MaxOutput),
	}
}

// limitDefaults returns the defaults for the help of [LimitFlags].
func limitDefaults() kong.Vars {
	defaults := limits.Default()
	vars := kong.Vars{"max_input": fmt.Sprintf("%dMiB", defaults.InputBytes>>20)}
	for kind := limits.Depth; kind < limits.OutputBytes; kind++ {
		vars["max_"+kind.String()] = strconv.Itoa(defaults.Get(kind))
	}
	return vars
}

// withFlagHint adds to a limit's error the flag that raises the limit.
func withFlagHint(err error) error {
	if limit, ok := errors.AsType[*limits.Error](err); ok {
		return fmt.Errorf("%w (--max-%s raises it)", err, limit.Limit)
	}
	return err
}

// A byteSize is a number of bytes, written with or without a unit.
type byteSize int

// UnmarshalText reads a size such as 1000, 500KB or 64MiB.
func (b *byteSize) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(string(text))
	// ParseBytes would take the decimal comma of "1,5MB" for a thousands separator.
	if err != nil || n > limits.Max || strings.Contains(string(text), ",") {
		return fmt.Errorf("%q is not a size up to 1GiB, such as 1000, 500KB or 64MiB", text)
	}
	*b = byteSize(n)
	return nil
}

// An encodingName is a checked name of an encoding, or empty.
type encodingName string

// UnmarshalText reads any label that browsers know.
func (e *encodingName) UnmarshalText(text []byte) error {
	name, err := input.EncodingName(string(text))
	*e = encodingName(name)
	return err
}

// EncodingFlag says how bytes become text.
type EncodingFlag struct {
	Encoding encodingName `placeholder:"NAME" help:"The input's encoding, such as windows-1252. Default: a BOM, UTF-8, or what the page declares."`
}

// ColorFlag says when output is coloured.
type ColorFlag struct {
	Color string `enum:"auto,always,never" default:"auto" placeholder:"WHEN" help:"auto (on a terminal, unless NO_COLOR is set), always or never."`
}

func (f *ColorFlag) color(w io.Writer) report.Color {
	if f.Color != "auto" {
		return f.Color == "always"
	}
	return report.Color(isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}
