package corpus

import (
	"encoding/json"
	"io"
)

// WriteJSON writes the counts and every case as one JSON object, of version 1.
func (r *Report) WriteJSON(w io.Writer) error {
	type result struct {
		ID      string  `json:"id"`
		Class   string  `json:"class"`
		Why     string  `json:"why,omitempty"`
		Passed  bool    `json:"passed"`
		Input   string  `json:"input,omitempty"`
		Output  *string `json:"output,omitempty"`
		Refused bool    `json:"refused,omitempty"`
		Verdict
		Drift *Entry `json:"was,omitempty"`
	}
	results := make([]result, len(r.Results))
	for i, from := range r.Results {
		c := from.Case
		results[i] = result{c.ID, c.Class, c.Why, !from.Failed, c.Input, nil, from.Refused, from.Verdict, from.Drift}
		if from.Judged {
			results[i].Output = &from.Output
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Version  int         `json:"version"`
		Required []Guarantee `json:"required"`
		Summary  Summary     `json:"summary"`
		Results  []result    `json:"results"`
	}{1, r.Required, r.Summary(), results})
}
