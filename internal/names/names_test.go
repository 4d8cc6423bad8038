package names

import (
	"fmt"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

func TestLookup(t *testing.T) {
	for n := None + 1; n < Known; n++ {
		if Lookup(n.String()) != n || Lookup(n.String()+"_") != None {
			t.Errorf("%s is not found exactly", n)
		}
		// The floor takes no known name for an event handler.
		if s := n.String(); len(s) > 1 && s[:2] == "on" {
			t.Errorf("%s must not be a known name", s)
		}
	}
}

func TestInterner(t *testing.T) {
	in := Interner{Normalize: ascii.Lower}
	custom := in.Intern("X-Y")
	if in.Intern("DIV") != Div || custom < Known || in.Intern("x-y") != custom || in.Intern("x-z") == custom || in.String(custom) != "x-y" {
		t.Error("spellings of one name must share a number, and no others")
	}
	if in.Intern("\u212Abd") == Kbd {
		t.Error("only ASCII letters fold")
	}
	first := int(in.Intern("last")) + 1
	for _, prefix := range []string{"N", "n"} {
		for i := range 5000 {
			if n := in.Intern(fmt.Sprint(prefix, i)); int(n) != first+i {
				t.Fatalf("%s%d is %d", prefix, i, n)
			}
		}
	}
	if in.Reset(); in.Intern("x-z") != Known {
		t.Error("Reset left names")
	}
}
