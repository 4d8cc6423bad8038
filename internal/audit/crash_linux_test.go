package audit_test

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

const sizeVariable = "AUDIT_TEST_FILE_SIZE"

func init() {
	childBefore = func() {
		if size, err := strconv.ParseUint(os.Getenv(sizeVariable), 10, 64); err == nil {
			signal.Ignore(unix.SIGXFSZ)
			if err := unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: size}); err != nil {
				panic(err)
			}
		}
	}
}

// A limit on the size of files makes writes fail part of the way, and needs no privilege.
func TestFailingWritesLoseNothing(t *testing.T) {
	eachKind(t, allKinds(), func(t *testing.T, kind string) {
		records, fixed := numbered(kind)
		f := newFixture(t, kind, t.TempDir(), records)
		original := f.snapshot()
		for _, size := range []int{20, effort(1500, 5000)} {
			journal := filepath.Join(t.TempDir(), "journal")
			cmd := process(t, "audit", f.source, "--fix", "--journal", journal)
			cmd.Env = append(cmd.Env, fmt.Sprint(sizeVariable, "=", size))
			if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "file too large") {
				t.Fatalf("with files of %d bytes: %v: %s", size, cmd.ProcessState, out)
			}
			equal(t, "records fixed without a journal", whole(t, f.values(), records, fixed), 0)
			run(t, 0, "audit", f.source, "--fix", "--journal", journal)
			undo(t, 0, journal)
			equal(t, "after undo", f.snapshot(), original)
		}
	})
}

// The source and the journal share a small disk, which has more room each round.
func TestFullDiskLosesNothing(t *testing.T) {
	eachKind(t, append([]string{"sqlite"}, fileKinds...), func(t *testing.T, kind string) {
		disk := t.TempDir()
		if err := unix.Mount("tmpfs", disk, "tmpfs", 0, "size=4m"); err != nil {
			t.Skipf("cannot mount a small disk: %v", err)
		}
		t.Cleanup(func() { check(t, unix.Unmount(disk, unix.MNT_DETACH)) })
		dir, filler, journal := filepath.Join(disk, "data"), filepath.Join(disk, "filler"), filepath.Join(disk, "journal")
		check(t, os.Mkdir(dir, 0o700))
		records, fixed := numbered(kind)
		f := newFixture(t, kind, dir, records)
		original := f.snapshot()
		leave := func(room int) {
			var fs unix.Statfs_t
			check(t, unix.Statfs(disk, &fs))
			check(t, os.WriteFile(filler, make([]byte, int(fs.Bavail)*int(fs.Bsize)-room), 0o600))
		}
		step := 40 << 10
		if kind == "folder" {
			step = 4 << 10
		}
		inJournal, inSource := 0, 0
		for room, code := 0, 2; code != 0; room += step {
			leave(room)
			out := command("audit", f.source, "--fix", "--journal", journal)
			switch code = out.code; {
			case code == 0:
			case code != 2 || !strings.Contains(out.stderr, "no space left") && !strings.Contains(out.stderr, "disk is full"):
				t.Fatalf("with %d bytes free: exit %d: %s", room, code, out.stderr)
			case strings.Contains(out.stderr, "journal"):
				inJournal++
			default:
				inSource++
			}
			whole(t, f.values(), records, fixed)
			check(t, os.Remove(filler))

			leave(0)
			command("undo", journal)
			whole(t, f.values(), records, fixed)
			check(t, os.Remove(filler))

			undo(t, 0, journal)
			equal(t, "after undo", f.snapshot(), original)
			check(t, os.Remove(journal))
		}
		t.Logf("the disk filled %d times in the journal and %d times in the source", inJournal, inSource)
		if inJournal == 0 {
			t.Error("the disk never filled")
		}
	})
}

func TestConcurrentWriterToAFile(t *testing.T) {
	records, _ := numbered("jsonl")
	f := newFixture(t, "jsonl", t.TempDir(), records)
	want, journal := read(t, f.source), filepath.Join(t.TempDir(), "journal")
	add := func(file *os.File) {
		line := fmt.Sprintf(`{"id":"new %d","html":"new"}`+"\n", len(want))
		_, err := file.WriteString(line)
		check(t, err)
		check(t, file.Close())
		want += line
	}
	open := func() *os.File {
		file, err := os.OpenFile(f.source, os.O_WRONLY|os.O_APPEND, 0)
		check(t, err)
		return file
	}

	// A program that keeps the file open would go on writing to the replaced one.
	held := open()
	if out := run(t, 2, "audit", f.source, "--fix", "--journal", journal); !strings.Contains(out.stderr, "another program is writing") {
		t.Error(out.stderr)
	}
	add(held)

	for _, pause := range []time.Duration{5, 30} {
		for _, args := range [][]string{{"audit", f.source, "--fix", "--journal", journal}, {"undo", journal}} {
			ended := make(chan output, 1)
			go func() { ended <- command(args...) }()
			for ; len(ended) == 0; time.Sleep(pause * time.Millisecond) {
				add(open())
			}
		}
	}
	undo(t, 0, journal)
	equal(t, "file", read(t, f.source), want)
}

// A program found the file just before it was replaced, and is held up until after the run.
func TestAWriteToAReplacedFileIsKept(t *testing.T) {
	path := write(t, "a.html", planted)
	found, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	check(t, err)
	_, journal := fix(t, 0, path)
	check(t, os.WriteFile(fmt.Sprint("/proc/self/fd/", found), []byte("late"), 0o600))
	check(t, unix.Close(found))

	u := undo(t, 2, journal)
	if len(u.List) != 1 || u.List[0].Kind != "conflict" || read(t, u.List[0].Path) != "late" {
		t.Fatalf("undo says %+v", u)
	}
	undo(t, 0, journal)
	kept, _ := filepath.Glob(journal + ".replaced/*")
	equal(t, "kept in the end", strings.Join(kept, " "), u.List[0].Path)
}
