package splice

// Apply returns s after one round of edits.
func Apply(s string, edits []Edit) string {
	text := New(s)
	text.Apply(edits)
	return text.String()
}

// Whole returns the edit that turns old into text, if they differ.
func Whole(old, text string) []Edit {
	if old == text {
		return nil
	}
	return []Edit{{0, len(old), text}}
}
