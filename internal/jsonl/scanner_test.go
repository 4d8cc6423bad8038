package jsonl

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestScan(t *testing.T) {
	var s Scanner
	for _, c := range [][2]string{
		{`{}`, "<nil>"},
		{` { "a" : 1, "a":{"b":[2]} }` + "\r\n", `a "a" 1; a "a" {"b":[2]}; <nil>`},
		{`{"\\n":1}`, `\n "\\n" 1; <nil>`},
		{`{"\n":1}`, "\n" + ` "\n" 1; <nil>`}, // spelt as the name of the row before
		{`[1]`, errNotObject.Error()},
		{`{"a":1,"b":`, `a "a" 1; ` + errCutOff.Error()},
		{`{} {}`, errTrailing.Error()},
		{`{1:2}`, "not valid JSON at byte 2"},
	} {
		data := "\ufeff" + c[0]
		err := s.Scan([]byte(data))
		var got strings.Builder
		for _, m := range s.Members {
			fmt.Fprintf(&got, "%s %s %s; ", m.Name, data[m.Key:m.KeyEnd], data[m.Value:m.End])
		}
		if fmt.Fprint(&got, err); !strings.HasPrefix(got.String(), c[1]) {
			t.Errorf("%s gives %q, want %q", c[0], &got, c[1])
		}
	}
}

func TestUnquoteAgreesWithEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := strings.Fields(`a é u \" \\ \/ \b \f \n \r \t \u0000 \u00E9 \ud83d \uDE00 \ufffd`)
	for range 5000 {
		quoted, want := []byte(`"`), ""
		for range random.IntN(8) {
			quoted = append(quoted, pieces[random.IntN(len(pieces))]...)
		}
		quoted = append(quoted, '"')
		if err := json.Unmarshal(quoted, &want); err != nil {
			t.Fatal(err)
		}
		if got := Unquote(quoted); got != want {
			t.Fatalf("%s gives %q, want %q", quoted, got, want)
		}
	}
}
