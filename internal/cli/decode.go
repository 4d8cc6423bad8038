package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/limits"
)

type decodeCmd struct {
	File     string         `arg:"" optional:"" help:"The file to decode. None, or -, means standard input."`
	Context  decode.Context `required:"" placeholder:"CONTEXT" help:"Where the text stands: attribute, body-text, foreign-text, script, style or comment."`
	List     bool           `help:"List the references, with their place and what is wrong with each."`
	MaxInput byteSize       `placeholder:"SIZE" help:"Size of the input, such as 500KB. Default: ${max_input}."`
	EncodingFlag
}

func (*decodeCmd) Help() string {
	return `The result is text, not HTML.

Examples:

    echo '?a=1&copy=2&amp;b=3' | htmlsieve decode --context attribute
    echo '&#147;Hi&#148; &copy 2020' | htmlsieve decode --context body-text --list`
}

func (c *decodeCmd) Run(env *Env) error {
	path := cmp.Or(c.File, input.Stdin)
	data, err := env.read(path, cmp.Or(int(c.MaxInput), limits.Default().InputBytes))
	if err != nil {
		return inFile(path, err)
	}
	doc, err := input.Decode(data, string(c.Encoding))
	if err != nil {
		return inFile(path, err)
	}
	raw := strings.TrimPrefix(doc.Text, textpos.BOM)
	if c.List {
		return listReferences(env.Stdout, c.Context, raw)
	}
	return env.print(decode.String(c.Context, raw))
}

func listReferences(w io.Writer, ctx decode.Context, raw string) error {
	out := bufio.NewWriter(w)
	cursor := textpos.New(raw)
	for ref := range decode.References(ctx, raw) {
		line, column := cursor.Advance(ref.Offset)
		fmt.Fprintf(out, "%d:%d\t%s\t%q", line, column, ref.Raw, ref.Text())
		if ref.Problems != 0 {
			fmt.Fprintf(out, "\t%s", ref.Problems)
		}
		_ = out.WriteByte('\n')
	}
	return out.Flush()
}
