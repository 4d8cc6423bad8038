package report

import "github.com/htmlsieve/htmlsieve/sanitize"

// JSON is the format for programs: one object, with a finding on each line.
type JSON struct{}

// Render implements [Format].
func (JSON) Render(file File) ([]byte, error) {
	return elements(file.Findings, func(f *sanitize.Finding) any {
		return struct {
			Path string `json:"path"`
			*sanitize.Finding
		}{file.Path, f}
	})
}

func (JSON) frame() (head, separator string) { return `{"version":1,"findings":[`, "," }

func (JSON) tail(s Summary) ([]byte, error) {
	out, err := AppendJSON([]byte("\n],\"summary\":"), s)
	return append(out, "}\n"...), err
}

// elements returns a piece of a JSON array, with a line for each finding.
func elements(findings []sanitize.Finding, value func(*sanitize.Finding) any) (out []byte, err error) {
	for i := range findings {
		if i > 0 {
			out = append(out, ',')
		}
		if out, err = AppendJSON(append(out, '\n'), value(&findings[i])); err != nil {
			return nil, err
		}
	}
	return out, nil
}
