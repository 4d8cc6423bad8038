package diff

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
)

// contextLines is the number of equal lines shown around a change.
const contextLines = 3

// Unified writes the unified diff with which patch turns a into exactly b, or
// nothing if they are equal. Both sides are given the file name name.
func Unified(w io.Writer, name, a, b string) error {
	changes := slices.Collect(compare(a, b, lineLen))
	if len(changes) == 0 {
		return nil
	}
	out := bufio.NewWriter(w)
	name = quoteName(name)
	fmt.Fprintf(out, "--- %s\n+++ %s\n", name, name)
	var doneA, doneB, lineA, lineB int
	for len(changes) > 0 {
		n := 1
		for n < len(changes) && countLines(a[changes[n-1].a.end:changes[n].a.start]) <= 2*contextLines {
			n++
		}
		first, last := changes[0], changes[n-1]
		lead, trail := lastLines(a[doneA:first.a.start]), firstLines(a[last.a.end:])
		inA := span{first.a.start - len(lead), last.a.end + len(trail)}
		inB := span{first.b.start - len(lead), last.b.end + len(trail)}
		lineA, lineB = lineA+countLines(a[doneA:inA.start]), lineB+countLines(b[doneB:inB.start])
		doneA, doneB = inA.start, inB.start
		fmt.Fprintf(out, "@@ -%s +%s @@\n", lineRange(lineA, a[inA.start:inA.end]), lineRange(lineB, b[inB.start:inB.end]))

		at := inA.start
		for _, c := range changes[:n] {
			writeLines(out, ' ', a[at:c.a.start])
			writeLines(out, '-', a[c.a.start:c.a.end])
			writeLines(out, '+', b[c.b.start:c.b.end])
			at = c.a.end
		}
		writeLines(out, ' ', trail)
		changes = changes[n:]
	}
	return out.Flush()
}

// writeLines leaves any error to Flush, which reports the first.
func writeLines(out *bufio.Writer, mark byte, text string) {
	for line := range strings.Lines(text) {
		_ = out.WriteByte(mark)
		_, _ = out.WriteString(line)
		if line[len(line)-1] != '\n' {
			_, _ = out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

// lineRange describes text, which follows the given number of lines.
func lineRange(before int, text string) string {
	switch n := countLines(text); n {
	case 0:
		return fmt.Sprintf("%d,0", before)
	case 1:
		return fmt.Sprint(before + 1)
	default:
		return fmt.Sprintf("%d,%d", before+1, n)
	}
}

func countLines(s string) int {
	if s == "" {
		return 0
	}
	return strings.Count(s[:len(s)-1], "\n") + 1
}

func firstLines(s string) string {
	n := 0
	for range contextLines {
		n += lineLen(s[n:])
	}
	return s[:n]
}

func lastLines(s string) string {
	n := len(s)
	for i := 0; i < contextLines && n > 0; i++ {
		n = strings.LastIndexByte(s[:n-1], '\n') + 1
	}
	return s[n:]
}

// quoteName quotes a name that needs it as C does, which is what patch reads.
func quoteName(name string) string {
	var quoted strings.Builder
	for _, c := range []byte(name) {
		switch {
		case c == '"' || c == '\\':
			quoted.Write([]byte{'\\', c})
		case c < ' ' || c == 0x7F:
			fmt.Fprintf(&quoted, `\%03o`, c)
		default:
			quoted.WriteByte(c)
		}
	}
	if quoted.Len() == len(name) && !strings.Contains(name, " ") {
		return name
	}
	return `"` + quoted.String() + `"`
}
