package limits_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

func ExampleError() {
	_, err := sanitize.HTML("Hello\n" + strings.Repeat("<div>", 3000))
	if e, ok := errors.AsType[*limits.Error](err); ok {
		fmt.Println(e.Limit == limits.Depth)
		fmt.Println(e)
	}
	// Output:
	// true
	// depth limit of 2048 exceeded at 2:10241
}

func ExampleLimits_WithDefaults() {
	fmt.Printf("%+v\n", limits.Limits{InputBytes: 64 << 10}.WithDefaults())
	// Output: {InputBytes:65536 Depth:2048 Nodes:4000000 Attributes:256 Reconstruction:8 OutputBytes:65536}
}

func TestValidate(t *testing.T) {
	for l, want := range map[limits.Limits]string{
		{}:                            "",
		{Depth: limits.Max}:           "",
		{Nodes: -1}:                   "nodes limit of -1",
		{OutputBytes: limits.Max + 1}: "output limit of 1073741825",
	} {
		if err := l.Validate(); (err == nil) != (want == "") || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", l, err, want)
		}
	}
}
