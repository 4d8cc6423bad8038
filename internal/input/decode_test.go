package input

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/limits"
)

func TestDecode(t *testing.T) {
	const latin = `<meta charset=latin1>`
	long := strings.Repeat("a", 2000)
	for _, c := range []struct {
		name, data, label string
		want              Document
	}{
		{"empty", "", "", Document{"", UTF8, false, ""}},
		{"ASCII", "<p>a", "", Document{"<p>a", UTF8, false, ""}},
		{"UTF-8 after a long ASCII start", long + "é", "", Document{long + "é", UTF8, false, ""}},
		{"UTF-8 wins over a stale declaration", latin + "é", "", Document{latin + "é", UTF8, false, ""}},
		{"declared", latin + "\xe9", "", Document{latin + "é", "windows-1252", false, ""}},
		{"declared ASCII", latin, "", Document{latin, "windows-1252", false, ""}},
		{"label", "\xe9", " Latin1", Document{"é", "windows-1252", false, ""}},
		{"label wins over a declaration", latin + "\xe9", "cp1251", Document{latin + "й", "windows-1251", false, ""}},
		{"BOM wins over a label", "\uFEFFé", "latin1", Document{"\uFEFFé", UTF8, true, ""}},
		{"UTF-16LE", "\xff\xfe\xe9\x00", "", Document{"\uFEFFé", "utf-16le", true, ""}},
		{"UTF-16BE", "\xfe\xff\x00\xe9", "", Document{"\uFEFFé", "utf-16be", true, ""}},
		{"invalid bytes stay for the linter", "a\xff", "utf8", Document{"a\xff", UTF8, false, ""}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := Decode(c.data, c.label)
			if (Document{Text: got.Text, Encoding: got.Encoding, BOM: got.BOM}) != c.want || err != nil {
				t.Fatalf("got %+v, %v; want %+v", got, err, c.want)
			}
			if back, err := got.Encode(strings.TrimPrefix(got.Text, "\uFEFF")); back != c.data || err != nil {
				t.Errorf("Encode gives %q, %v", back, err)
			}
		})
	}
}

func TestDecodeNeverGuesses(t *testing.T) {
	for _, data := range []string{
		"caf\xe9",
		"é" + strings.Repeat("a", 2000) + "\xe9",
		"<meta charset=nonsense>\xe9",
		"<meta charset=iso-2022-kr>browsers show none of this",
	} {
		if _, err := Decode(data, ""); !errors.Is(err, ErrUnknownEncoding) {
			t.Errorf("%.30q: got %v", data, err)
		}
	}
	for _, label := range []string{"klingon", "iso-2022-kr"} {
		if _, err := Decode("a", label); !errors.As(err, new(*LabelError)) {
			t.Errorf("%s: got %v", label, err)
		}
	}
}

func TestEncodeWritesReferences(t *testing.T) {
	if got, err := (Document{Encoding: "windows-1252"}).Encode("é日"); got != "\xe9&#26085;" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestLegacyFiles(t *testing.T) {
	for _, doc := range testenv.Real(t, "legacy") {
		label := strings.Split(doc.Name, ".")[1]
		want, err := Decode(doc.HTML, label)
		if err != nil || want.Encoding != label || strings.Contains(want.Text, "\uFFFD") {
			t.Errorf("%s: read as %s, %v", doc.Name, want.Encoding, err)
		}
		declares := want.BOM || strings.Contains(doc.HTML, "charset=")
		if got, err := Decode(doc.HTML, ""); declares && got != want || !declares && !errors.Is(err, ErrUnknownEncoding) {
			t.Errorf("%s with no label: read as %q, %v", doc.Name, got.Encoding, err)
		}
		if again, _ := Decode(want.Text, ""); again.Text != want.Text {
			t.Errorf("%s changes when its UTF-8 form is read", doc.Name)
		}
		stored, err := want.Encode(want.Text)
		if back, _ := Decode(stored, label); back != want || err != nil {
			t.Errorf("%s does not survive Encode: %v", doc.Name, err)
		}
	}
}

func TestHTML5LibEncodings(t *testing.T) {
	for _, file := range []string{"tests1.dat", "tests2.dat", "test-yahoo-jp.dat"} {
		data, err := os.ReadFile(testenv.Shared(t, "spec", "encoding", file))
		if err != nil {
			t.Fatal(err)
		}
		for i, test := range strings.Split(string(data), "#data\n")[1:] {
			src, label, _ := strings.Cut(test, "\n#encoding\n")
			want, err := EncodingName(label)
			if err != nil {
				t.Fatal(err)
			}
			got, err := Decode(src, "")
			// We have no default, and see no declaration past 1,024 bytes or in raw text.
			unseen := want == "windows-1252" || strings.LastIndex(src, "charset") > 1024 ||
				strings.HasSuffix(src, "</script>") || strings.HasSuffix(src, "</style>")
			stale := utf8.ValidString(src) && skipASCII(src) != ""
			excused := (unseen || stale) && got.Text == src || unseen && errors.Is(err, ErrUnknownEncoding)
			if got.Encoding != want && !excused {
				t.Errorf("%s case %d (%d bytes): got %q, %v; want %s: %.200q", file, i, len(src), got.Encoding, err, want, src)
			}
		}
	}
}

func TestReadStopsAtTheLimit(t *testing.T) {
	if got, err := Read(iotest.DataErrReader(strings.NewReader("12345")), 5); got != "12345" || err != nil {
		t.Errorf("at the limit: %q, %v", got, err)
	}
	r := strings.NewReader("a\r\nébcdefgh")
	got, err := Read(r, 5)
	var limit *limits.Error
	if !errors.As(err, &limit) || err.Error() != "input limit of 5 exceeded at 2:2" || len(got) != 6 || r.Len() != 6 {
		t.Errorf("past the limit: %q, %v, %d bytes unread", got, err, r.Len())
	}
	if _, err := Read(iotest.ErrReader(os.ErrClosed), 5); !errors.Is(err, os.ErrClosed) {
		t.Errorf("failed read: %v", err)
	}
}

func TestNewReader(t *testing.T) {
	for _, c := range [][4]string{ // data, label, text, encoding
		{"", "", "", ""},
		{"\xe9", "", "\xe9", ""},
		{"\xe9", "latin1", "é", "windows-1252"},
		{"\xff\xfe\xe9\x00", "latin1", "\uFEFFé", "utf-16le"},
		{"\uFEFFé", "", "\uFEFFé", UTF8},
	} {
		r, name, err := NewReader(strings.NewReader(c[0]), c[1])
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := Read(r, 100); got != c[2] || name != c[3] {
			t.Errorf("%q as %q: got %q in %q", c[0], c[1], got, name)
		}
	}
}

func TestIsPage(t *testing.T) {
	for src, want := range map[string]bool{
		"\uFEFF\n<!DOCTYPE html>": true, `<?xml version="1.0"?><!-- a > b --><!--><HTML lang=en>`: true, "<body>": true,
		"": false, "<header>": false, "<p><html>": false, "<!-- <html>": false, "<html": false,
	} {
		if IsPage(src) != want {
			t.Errorf("%q: want %v", src, want)
		}
	}
}

func TestIsPageAfterAPrefix(t *testing.T) {
	for src, want := range map[string]bool{
		"<SCRIPT>a<b</SCRIPT >\n<html>":               true,
		"<meta charset=utf-8><style></style><title>T": true,
		"Warning: x\n<!DOCTYPE html><p>a</HTML>\n":    true,
		"<script><html>":                              false,
		"<script></script><p>a":                       false,
		"<meta charset=utf-8><b>pasted</b>":           false,
		"End it with </html>":                         false,
	} {
		if IsPage(src) != want {
			t.Errorf("IsPage(%q) is %t", src, !want)
		}
	}
}
