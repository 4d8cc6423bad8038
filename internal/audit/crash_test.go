package audit_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// numbered returns records of which every second is unsafe, and their fixed forms.
func numbered(kind string) (records, fixed []string) {
	n := effort(420, 1200) // more than one batch and one transaction
	if kind == "folder" {
		n = effort(20, 80)
	}
	for i := range n {
		text := fmt.Sprintf("<p>é %d %s</p>", i, strings.Repeat("text ", 20))
		if fixed = append(fixed, text); i%2 == 0 {
			text += "<script>go()</script>"
		}
		records = append(records, text)
	}
	return records, fixed
}

// whole fails unless each record is either as it was or fixed, and counts the fixed ones.
func whole(t *testing.T, got, records, fixed []string) (n int) {
	t.Helper()
	if len(got) != len(records) {
		t.Fatalf("%d records are left of %d", len(got), len(records))
	}
	for i := range got {
		if got[i] == records[i] {
			continue
		}
		if n++; got[i] != fixed[i] {
			t.Fatalf("record %d is %q", i+1, got[i])
		}
	}
	return n
}

// killAfter runs the command and kills it, if it lasts that long, some time
// after the journal appears. It returns how long the command ran from then.
func killAfter(t *testing.T, delay time.Duration, journal string, args ...string) (ran time.Duration, killed bool) {
	cmd := process(t, args...)
	check(t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for len(ended) == 0 {
		if _, err := os.Stat(journal); err == nil {
			break
		}
		time.Sleep(100 * time.Microsecond)
	}
	start := time.Now()
	timer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
	err := <-ended
	if timer.Stop() {
		check(t, err)
	}
	return time.Since(start), err != nil
}

func TestKilledRunsLoseNothing(t *testing.T) {
	rounds := effort(2, 20)
	eachKind(t, allKinds(), func(t *testing.T, kind string) {
		records, fixed := numbered(kind)
		data, dir := t.TempDir(), t.TempDir()
		f := newFixture(t, kind, data, records)
		original, random := f.snapshot(), rand.New(rand.NewPCG(7, uint64(len(kind))))
		span, kills, partial := time.Hour, 0, 0
		for round := range rounds + 1 {
			journal := filepath.Join(dir, fmt.Sprint(round))
			args := []string{"audit", f.source, "--fix", "--journal", journal}
			delay := span // the first round measures a whole run
			if round > 0 {
				delay = time.Duration(random.Float64() * float64(span))
			}
			ran, killed := killAfter(t, delay, journal, args...)
			if killed {
				kills++
			} else {
				span = ran
			}
			if n := whole(t, f.values(), records, fixed); n > 0 && n < len(records)/2 {
				partial++
			}
			switch round % 3 {
			case 1:
				run(t, 0, args...)
				equal(t, "fixed by a second run", whole(t, f.values(), records, fixed), len(records)/2)
				if left, _ := filepath.Glob(filepath.Join(data, ".htmlsieve-*")); len(left) > 0 {
					t.Errorf("a second run left %q", left)
				}
			case 2:
				killAfter(t, delay, journal, "undo", journal)
				whole(t, f.values(), records, fixed)
			}
			undo(t, 0, journal)
			equal(t, "after undo", f.snapshot(), original)
		}
		t.Logf("%d of %d runs were killed, %d with some records fixed", kills, rounds, partial)
	})
}

func TestConcurrentWriterToATable(t *testing.T) {
	eachKind(t, databaseKinds, func(t *testing.T, kind string) {
		records, _ := numbered(kind)
		db := newDatabase(t, kind, t.TempDir(), "")
		db.exec("CREATE TABLE posts (id integer PRIMARY KEY, html text)")
		rows := make([][]any, len(records))
		for i, html := range records {
			rows[i] = []any{i, html}
		}
		db.insert("posts", rows)

		want, random, writes := slices.Clone(records), rand.New(rand.NewPCG(3, 4)), 0
		journal := filepath.Join(t.TempDir(), "journal")
		for _, args := range [][]string{{"audit", db.address, "--fix", "--journal", journal}, {"undo", journal}} {
			cmd := process(t, args...)
			check(t, cmd.Start())
			ended := make(chan error, 1)
			go func() { ended <- cmd.Wait() }()
			for ; len(ended) == 0; writes++ {
				i := random.IntN(len(want))
				want[i] = fmt.Sprint("edit ", writes)
				db.exec("UPDATE posts SET html = ? WHERE id = ?", want[i], i)
				time.Sleep(time.Millisecond)
			}
			if err := <-ended; cmd.ProcessState.ExitCode() > 1 {
				t.Fatalf("%s: %v", args[0], err)
			}
		}
		whole(t, db.strings("SELECT html FROM posts ORDER BY id"), want, want)
		t.Logf("%d writes", writes)
	})
}

func TestTornAndDamagedJournals(t *testing.T) {
	f := newFixture(t, "jsonl", t.TempDir(), []string{unsafeHTML, unsafeHTML, "<script>"})
	original := f.snapshot()
	_, journal := fix(t, 0, f.source)
	sound := read(t, journal)
	save := func(text string) { check(t, os.WriteFile(journal, []byte(text), 0o600)) }

	save(strings.Replace(sound, "go()", "og()", 1))
	u := undo(t, 2, journal)
	equal(t, "with a damaged line", fmt.Sprint(u.Restored, problems(u.Problems)), "2unreadable journal")
	equal(t, "values", [3]string(f.values()), [3]string{fixedHTML, unsafeHTML, "<script>"})

	save(strings.TrimSuffix(sound, "\n"))
	summarize(t, 0, f.source, "--fix", "--journal", journal)
	undo(t, 0, journal)
	equal(t, "after adding to a journal with no last line end", f.snapshot(), original)
	summarize(t, 0, f.source, "--fix", "--journal", journal)
	save(strings.TrimSuffix(sound, "\n"))
	equal(t, "restored with no last line end", undo(t, 0, journal).Restored, 3)

	save(sound + `{"crc32":"0`)
	equal(t, "torn", undo(t, 0, journal).Torn, true)
	summarize(t, 0, f.source, "--fix", "--journal", journal)
	equal(t, "torn after another run", undo(t, 0, journal).Torn, false)
	equal(t, "after undo", f.snapshot(), original)
}
