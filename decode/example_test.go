package decode_test

import (
	"fmt"

	"github.com/htmlsieve/htmlsieve/decode"
)

func ExampleString() {
	const raw = "?a=1&copy=2&amp;b=3"
	fmt.Println(decode.String(decode.Attribute, raw))
	fmt.Println(decode.String(decode.BodyText, raw))
	fmt.Println(decode.String(decode.Script, raw))
	// Output:
	// ?a=1&copy=2&b=3
	// ?a=1©=2&b=3
	// ?a=1&copy=2&amp;b=3
}

func ExampleAppend() {
	buf := []byte("Title: ")
	buf = decode.Append(buf, decode.BodyText, "Caf&eacute; &#150; 3&#x20AC;")
	fmt.Printf("%s\n", buf)
	// Output: Title: Café – 3€
}

func ExampleAt() {
	if ref, ok := decode.At(decode.BodyText, "I'm &notit;", 4); ok {
		fmt.Println(ref.Raw, len(ref.Raw), ref.Text())
	}
	// Output: &not 4 ¬
}

func ExampleReferences() {
	for ref := range decode.References(decode.BodyText, "&copy 1999&#150;2004 &nbps; R&amp;D") {
		if ref.Problems != 0 {
			fmt.Printf("%d: %s: %v\n", ref.Offset, ref.Raw, ref.Problems)
		}
	}
	// Output:
	// 0: &copy: missing semicolon
	// 10: &#150;: C1 control
	// 21: &nbps;: unknown name
}

func ExampleHasPrefixFold() {
	fmt.Println(decode.HasPrefixFold(decode.Attribute, "D&#65;TA&colon;image/png;base64,iVBOR", "data:"))
	// Output: true
}

func ExampleParseContext() {
	fmt.Println(decode.ParseContext("BodyText"))
	// Output: body-text <nil>
}
