package cli

import "testing"

func TestPublicSource(t *testing.T) {
	t.Setenv("SITE", "postgres://u:secret@db.invalid/a")
	for _, c := range [][3]string{
		{"-", "<stdin>", "-"},
		{"-posts", "-posts", "./-posts"},
		{"env:SITE", "postgres://u@db.invalid/a", "env:SITE"},
		{"mysql://u@db.invalid/a", "mysql://u@db.invalid/a", "mysql://u@db.invalid/a"},
		{"mariadb://u:secret@db.invalid/a", "mysql://u@db.invalid/a", "DATABASE-URL"},
		{"postgres://db.invalid/a?%70assword=secret", "postgres://db.invalid/a", "DATABASE-URL"},
		{"env:u:secret@db.invalid", "an address that was not understood", "DATABASE-URL"},
	} {
		if name, argument := publicSource(c[0]); name != c[1] || argument != c[2] {
			t.Errorf("%s: got %q and %q, want %q", c[0], name, argument, c[1:])
		}
	}
}
