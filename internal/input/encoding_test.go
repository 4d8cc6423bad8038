package input

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/htmlsieve/htmlsieve/internal/splice"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

func TestWhatXTextLoses(t *testing.T) {
	for _, c := range [][3]string{ // label, data, text
		{"latin1", "\x80\x81\x8d\x8f\x90\x9d\xe9", "€\u0081\u008d\u008f\u0090\u009dé"},
		{"cp1251", "\x98\xe9", "\u0098й"},
		{"iso-8859-8-i", "\x85\xe0", "\u0085א"},
		{"gb2312", "\x80\xd6\xd0\x94\x39\xfc\x36\x81\x30\x8a\x31", "€中😀ä"},
		{"", "<meta charset=x-user-defined>\x80", "<meta charset=x-user-defined>€"},
		{"x-user-defined", "\x80", "\uf780"},
	} {
		data, want := c[1]+"<b>"+c[1], c[2]+"<b>"+c[2]
		doc, err := Decode(data, c[0])
		if doc.Text != want || err != nil {
			t.Fatalf("%s: got %q, %v", c[0], doc.Text, err)
		}
		if back, err := doc.Encode(want); back != data || err != nil {
			t.Errorf("%s: Encode gives %q, %v", c[0], back, err)
		}
		edits, err := doc.Edit([]splice.Edit{{Start: len(c[2]), End: len(c[2]) + len("<b>")}})
		if len(edits) != 1 || edits[0] != (splice.Edit{Start: len(c[1]), End: len(c[1]) + len("<b>")}) {
			t.Errorf("%s: Edit gives %v, %v", c[0], edits, err)
		}
		r, _, _ := NewReader(strings.NewReader(strings.Repeat(data, 3000)), doc.Encoding)
		if got, _ := Read(r, 1<<20); got != strings.Repeat(want, 3000) {
			t.Errorf("%s: a stream gives %.40q", c[0], got)
		}
	}
}

func TestLabelsOfMail(t *testing.T) {
	labels := map[string]string{
		"CP932": "shift_jis", "ks_c_5601-1987": "euc-kr", "ISO2022JP": iso2022JP, "ISO-2022-JP-MS": iso2022JP,
		"cp-1252": "windows-1252", "ISO8859_15": "iso-8859-15", "latin-1": "windows-1252", "UTF_8": UTF8,
	}
	for _, labels := range []map[string]string{labels, mailLabels} {
		for label, want := range labels {
			if got, err := EncodingName(label); got != want {
				t.Errorf("%s: got %q, %v", label, got, err)
			}
		}
	}
}

func TestGB18030HidesNoMarkup(t *testing.T) {
	other, ok := DecodeAs("<a b=\x81>\x810<script>", "gbk").OtherReading()
	if !ok || !strings.Contains(other.Text, ">\u00810<script>") {
		t.Errorf("got %q", other.Text)
	}
	if _, ok := DecodeAs("<b>\xd6\xd0</b>\x94\x39\xfc\x36", "gbk").OtherReading(); ok {
		t.Error("valid text has another reading")
	}
}

// sequences returns every input of one character in an encoding, valid or not,
// apart from gb18030's longest, of which it samples the upper planes.
func sequences(name string) (all [][]byte) {
	add := func(prefix string, from, to int) {
		for b := from; b <= to; b++ {
			all = append(all, append([]byte(prefix), byte(b), '<'))
		}
	}
	add("", 0, 0xff)
	for lead := 0x80; lead <= 0xff; lead++ {
		one := string([]byte{byte(lead)})
		switch name {
		case "gbk", "gb18030":
			for _, first := range []byte{0x81, 0x82, 0x83, 0x84, 0x90, 0xe3} {
				for digit := range byte(10) {
					add(string([]byte{first, '0' + digit})+one, '0', '9')
				}
			}
			add(one, 0, 0xff)
		case "euc-jp":
			add("\x8f"+one, 0x80, 0xff)
			add(one, 0, 0xff)
		case "big5", "shift_jis", "euc-kr":
			add(one, 0, 0xff)
		case iso2022JP:
			for b := range byte(0x80) {
				all = append(all, []byte{0x1b, '$', 'B', byte(lead - 0x80), b, 0x1b, '(', 'B', '<'})
			}
			add("\x1b(I", lead-0x80, lead-0x80)
		}
	}
	return all
}

func TestDecodersAgainstChromium(t *testing.T) {
	tab := testenv.Browser(t)
	notSyntax := regexp.MustCompile(`[^\s!-/:-?]`)
	// x/text's tables lack private use, and these characters that GB 18030 took out of it in 2005 and 2022.
	lacking := func(r rune) bool {
		return unicode.Is(unicode.Co, r) || r == 'ḿ' || 0x9fb4 <= r && r <= 0x9fbb || 0xfe10 <= r && r <= 0xfe19
	}
	for name := range strings.FieldsSeq(`ibm866 iso-8859-2 iso-8859-3 iso-8859-4 iso-8859-5 iso-8859-6 iso-8859-7 iso-8859-8
		iso-8859-8-i iso-8859-10 iso-8859-13 iso-8859-14 iso-8859-15 iso-8859-16 koi8-r koi8-u macintosh windows-874 windows-1250
		windows-1251 windows-1252 windows-1253 windows-1254 windows-1255 windows-1256 windows-1257 windows-1258 x-mac-cyrillic
		x-user-defined gbk gb18030 big5 euc-jp iso-2022-jp shift_jis euc-kr utf-16be utf-16le`) {
		inputs := sequences(name)
		var texts [][]rune
		tab.Eval(`([name, inputs]) => inputs.map(s => Array.from(
			new TextDecoder(name).decode(Uint8Array.from(atob(s), c => c.charCodeAt(0))), c => c.codePointAt(0)))`, []any{name, inputs}, &texts)
		_, exact := Encoding(name).(singleByte)
		for i, data := range inputs {
			got, want := DecodeAs(string(data), name).Text, string(texts[i])
			switch {
			case got == want:
			case !exact && (name == "shift_jis" || name[0] == 'g') && strings.ContainsFunc(want, lacking):
			// Of invalid bytes, only the markup must be the same, and that unless they are read a second way.
			case !exact && strings.ContainsRune(want, unicode.ReplacementChar) &&
				(HidesSyntax(name) || notSyntax.ReplaceAllString(got, "") == notSyntax.ReplaceAllString(want, "")):
			default:
				t.Fatalf("%s % x: got %+q, want %+q", name, data, got, want)
			}
		}
	}
}

func BenchmarkDecodeSingleByte(b *testing.B) {
	data := strings.Repeat("<p>Un caf\xe9, s'il vous pla\xeet.</p>\n", 30)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		DecodeAs(data, "windows-1252")
	}
}
