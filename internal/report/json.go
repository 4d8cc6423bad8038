package report

import "github.com/htmlsieve/htmlsieve/sanitize"

// JSON is the format for programs: one object, with a finding on each line.
type JSON struct{}

// Render implements [Format].
func (JSON) Render(file File) (out []byte, err error) {
	for i := 0; i < len(file.Findings) && err == nil; i++ {
		out, err = appendElement(out, struct {
			Path string `json:"path"`
			*sanitize.Finding
		}{file.Path, &file.Findings[i]})
	}
	return out, err
}

func (JSON) hold(File) {}

func (JSON) frame() (head, separator string) { return `{"version":1,"findings":[`, "," }

func (JSON) tail(s Summary) ([]byte, error) {
	out, err := AppendJSON([]byte("\n],\"summary\":"), s)
	return append(out, "}\n"...), err
}

// appendElement adds a line to a piece of a JSON array.
func appendElement(out []byte, value any) ([]byte, error) {
	if len(out) > 0 {
		out = append(out, ',')
	}
	return AppendJSON(append(out, '\n'), value)
}
