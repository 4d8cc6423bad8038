package store

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
)

func randomText(random *rand.Rand, pieces []string, most int) string {
	var text strings.Builder
	for range random.IntN(most) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

// The file spans several chunks, so rows and line ends straddle their edges.
func TestCSVAgreesWithEncodingCSV(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	pieces := []string{"<b>", `"`, ",", ";", "\n", " ", "é"}
	table := [][]string{{"id", "html", "other"}}
	for range 60_000 {
		table = append(table, []string{"1", "<" + randomText(random, pieces, 6), randomText(random, pieces, 3)})
	}
	var file bytes.Buffer
	w := csv.NewWriter(&file)
	w.UseCRLF = true
	if err := w.WriteAll(table); err != nil {
		t.Fatal(err)
	}
	s, err := openRows(iotest.HalfReader(&file), CSV, &Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range table {
		r, err := s.next()
		if err != nil {
			t.Fatal(err)
		}
		if s.load(&r); i > 0 && strings.ReplaceAll(r.Records[0].Data, "\r\n", "\n") != row[1] {
			t.Fatalf("row %d is %q, want %q (%v)", i+1, r.Records[0].Data, row[1], r.Err)
		}
	}
	if _, err := s.next(); !errors.Is(err, io.EOF) {
		t.Errorf("after the last row: %v", err)
	}
}

type repeater byte

func (b repeater) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(b)}, len(p))), nil
}

func TestRowsPastTheLimitArePassedOver(t *testing.T) {
	const start, size, end = "id,html\n1,\"a\n", maxRowBytes + 2*chunkBytes, "\n\"\n2,b\n"
	s, err := openRows(io.MultiReader(strings.NewReader(start), io.LimitReader(repeater('x'), size), strings.NewReader(end)), CSV, &Options{})
	if err != nil {
		t.Fatal(err)
	}
	var records []Row
	total := 0
	if err := eachRow(t.Context(), s, func(r *Row) error {
		total += len(r.raw)
		if s.load(r); !r.blank {
			records = append(records, Row{number: r.number, Records: r.Records, Err: r.Err})
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	if len(records) != 2 || !errors.Is(records[0].Err, ErrTooLarge) || records[1].Records[0].Data != "b" || records[1].number != 3 {
		t.Errorf("got %+v", records)
	}
	if want := len(start) + size + len(end); total != want {
		t.Errorf("the rows hold %d bytes of %d", total, want)
	}
}

func TestARowHasABoundedNumberOfValues(t *testing.T) {
	for kind, text := range map[string]string{
		JSONL: "{" + strings.Repeat(`"a":"",`, maxRowValues) + `"a":""}`,
		Feed:  "<rss><item>" + strings.Repeat("<a></a>", maxRowValues+1) + "</item></rss>",
	} {
		s, err := openRows(strings.NewReader(text), kind, &Options{})
		if err == nil {
			err = eachRow(t.Context(), s, func(r *Row) error {
				s.load(r)
				return r.Err
			})
		}
		if !errors.Is(err, errTooManyValues) {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestAnUnescapedPasswordIsRefused(t *testing.T) {
	for _, password := range []string{"1/a", "1?a", "1#a", "1/a?b", "a@b/c"} {
		if a, err := parseAddress("postgres://user:" + password + "@db.invalid/site"); !errors.Is(err, errAddress) {
			t.Errorf("with the password %s, the database is named %s (%v)", password, a.name, err)
		}
	}
}
