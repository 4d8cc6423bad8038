package ascii

import (
	"slices"
	"testing"
)

func TestOnlyASCIICounts(t *testing.T) {
	if got := Lower("@AZ[\u212AÉ\xff"); got != "@az[\u212AÉ\xff" {
		t.Errorf("Lower gives %q", got)
	}
	if got := Fields(" a\u00a0b\v\t\n\f\rc "); !slices.Equal(got, []string{"a\u00a0b\v", "c"}) {
		t.Errorf("Fields gives %q", got)
	}
	if got := Trim("\n \u3000a\f"); got != "\u3000a" {
		t.Errorf("Trim gives %q", got)
	}
}
