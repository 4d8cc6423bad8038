package nested

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/htmlsieve/htmlsieve/internal/jsonl"
	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// json is the [format] of RFC 8259.
func (w *walker) json(s string) (n int, edits []splice.Edit, err error) {
	d := jsontext.NewDecoder(strings.NewReader(s), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	outer := len(w.path)
	defer func() { w.path = w.path[:outer] }()
	for {
		depth := d.StackDepth()
		container, index := d.StackIndex(depth)
		isName := container == '{' && index%2 == 0
		if container == '[' {
			w.path = append(w.path[:outer+depth-1], step{index: int(index)})
		}
		if d.PeekKind() != '"' || w.visit == nil {
			_, err = d.ReadToken()
		} else {
			value, _ := d.ReadValue() // the syntax was checked
			end := int(d.InputOffset())
			quoted, text := s[end-len(value):end], jsonl.Unquote(value)
			var inner []splice.Edit
			if isName {
				w.path = append(w.path[:outer+depth-1], step{name: text, index: -1})
				err = w.name(text)
			} else {
				inner, err = w.text(text)
			}
			if err != nil {
				return 0, nil, err
			} else if len(inner) > 0 {
				edits = appendShifted(edits, jsonl.Edit(quoted, inner), end-len(quoted))
			}
		}
		switch {
		case err != nil:
			return 0, nil, errSyntax
		case d.StackDepth() == 0:
			return int(d.InputOffset()), edits, nil
		case d.StackDepth() > maxDepth:
			return 0, nil, ErrTooDeep
		case d.StackDepth() > depth:
			w.path = append(w.path[:outer+depth], step{})
		}
	}
}
