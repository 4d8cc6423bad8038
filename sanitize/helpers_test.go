package sanitize

import (
	"flag"
	"regexp"
	"testing"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func mustNew(tb testing.TB, c Config) *Sanitizer {
	tb.Helper()
	s, err := New(c)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func mustPreset(tb testing.TB, name string) *policy.Policy {
	tb.Helper()
	p, err := policy.Preset(name)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

// same, as the wanted output, means the input.
const same = "\x00same"

// check cleans each input, then its output again, and compares. pairs holds inputs and outputs in turn.
func check(t *testing.T, c Config, pairs ...string) {
	t.Helper()
	s := mustNew(t, c)
	for i := 0; i < len(pairs); i += 2 {
		src, want := pairs[i], pairs[i+1]
		if want == same {
			want = src
		}
		got, err := s.HTML(src)
		if got != want || err != nil {
			t.Errorf("%q\n got %q, %v\nwant %q", src, got, err, want)
		}
		if c.URLHook != nil {
			continue // What a hook does the second time is its own affair.
		}
		if again, _ := s.HTML(got); again != got {
			t.Errorf("%q\n gives %q\n  then %q", src, got, again)
		}
	}
}

// everything returns a bluemonday policy that allows all that it can.
func everything() *bluemonday.Policy {
	anything := regexp.MustCompile(``)
	p := bluemonday.NewPolicy().AllowUnsafe(true)
	p.AllowNoAttrs().OnElementsMatching(anything)
	p.AllowAttrs(everyAttribute()...).Globally()
	p.AllowDataAttributes()
	p.AllowComments()
	return p
}

// fromFlags returns the Sanitizer for flags of the command line.
func fromFlags(tb testing.TB, args []string) *Sanitizer {
	tb.Helper()
	var c Config
	var o Options
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	preset := flags.String("policy", "ugc", "")
	flags.String("encoding", "", "")
	flags.BoolVar(&c.Escape, "escape", false, "")
	flags.StringVar(&c.Context, "context", "", "")
	flags.IntVar(&o.Excerpt, "excerpt", 0, "")
	block := flags.Bool("block-remote-images", false, "")
	l := &c.Limits
	for i, field := range []*int{&l.InputBytes, &l.Depth, &l.Nodes, &l.Attributes, &l.Reconstruction, &l.OutputBytes} {
		flags.IntVar(field, "max-"+(limits.InputBytes+limits.Kind(i)).String(), 0, "")
	}
	if err := flags.Parse(args); err != nil {
		tb.Fatal(err)
	}
	c.Policy = mustPreset(tb, *preset)
	c.Policy.URLs.BlockRemoteImages = *block
	s, err := mustNew(tb, c).With(o)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}
