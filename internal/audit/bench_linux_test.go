package audit_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/htmlsieve/htmlsieve/internal/audit"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

const statusVariable = "AUDIT_TEST_STATUS"

// The peak that wait4 reports includes the parent's memory, so the child tells its own.
func init() {
	childAfter = func() {
		if status, err := os.ReadFile("/proc/self/status"); err == nil && os.Getenv(statusVariable) != "" {
			os.Stderr.Write(status)
		}
	}
}

// BenchmarkAudit audits real comments, one in a hundred made unsafe, in a
// process of its own. It reports the peak memory, and the throughput as a share
// of that of Lint on the same rows and cores. Run it with -benchtime=1x.
func BenchmarkAudit(b *testing.B) {
	var comments []string
	for i, doc := range testenv.Real(b, "comments") {
		if i%100 == 0 {
			doc.HTML += unsafeHTML
		}
		comments = append(comments, doc.HTML)
	}
	for _, rows := range []int{100_000, 1_000_000} {
		for _, kind := range []string{"database", "sqlite", "jsonl"} {
			b.Run(fmt.Sprintf("%s/%d", kind, rows), func(b *testing.B) {
				source := benchSource(b, kind, comments, rows)
				var library, plain time.Duration
				size, peak := 0, 0
				for b.Loop() {
					peak = max(peak, auditProcess(b, source, rows))
					b.StopTimer()
					start := time.Now()
					size = lintAll(b, comments, rows)
					library += time.Since(start)
					if start = time.Now(); kind == "database" {
						lintAll(b, []string{"User 123456", "https://example.com/users/123456", "1970-01-02 03:04:05"}, 3*rows)
						plain += time.Since(start)
					}
					b.StartTimer()
				}
				b.SetBytes(int64(size))
				b.ReportMetric(float64(rows*b.N)/b.Elapsed().Seconds(), "rows/s")
				b.ReportMetric(float64(rows*b.N)/library.Seconds(), "Lint-rows/s")
				b.ReportMetric(100*library.Seconds()/b.Elapsed().Seconds(), "%-of-Lint")
				if plain > 0 {
					b.ReportMetric(100*(library+plain).Seconds()/b.Elapsed().Seconds(), "%-of-Lint-on-every-value")
				}
				b.ReportMetric(float64(peak)/1e6, "peak-MB")
			})
		}
	}
}

// auditProcess returns the peak resident memory in bytes.
func auditProcess(b *testing.B, source string, rows int) int {
	cmd := process(b, "audit", source, "--format=json")
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr = append(cmd.Env, statusVariable+"=1"), &stderr
	out, _ := cmd.Output()
	if s := parse[audit.Summary](b, string(out)); s.Records < rows || s.Unsafe < rows/100 || s.Incomplete {
		b.Fatalf("%d records and %d unsafe: %.500s", s.Records, s.Unsafe, &stderr)
	}
	_, peak, _ := strings.Cut(stderr.String(), "VmHWM:")
	var kilobytes int
	_, err := fmt.Sscan(peak, &kilobytes)
	check(b, err)
	return kilobytes << 10
}

// lintAll lints the rows from memory on all cores, and returns their size.
func lintAll(b *testing.B, comments []string, rows int) (size int) {
	s, err := sanitize.New(sanitize.Config{})
	check(b, err)
	var wg sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for w := range workers {
		wg.Go(func() {
			for i := rows * w / workers; i < rows*(w+1)/workers; i++ {
				if _, err := s.Lint(comments[i%len(comments)]); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	for i := range rows {
		size += len(comments[i%len(comments)])
	}
	wg.Wait()
	return size
}

func benchSource(b *testing.B, kind string, comments []string, rows int) string {
	if kind == "database" {
		return benchDatabase(b, comments, rows)
	}
	if kind == "sqlite" {
		db := newDatabase(b, kind, b.TempDir(), "")
		db.exec("CREATE TABLE posts (id integer PRIMARY KEY, html text)")
		seed := make([][]any, len(comments))
		for i, html := range comments {
			seed[i] = []any{i, html}
		}
		db.insert("posts", seed)
		for n := len(comments); n < rows; n += len(comments) {
			db.exec("INSERT INTO posts SELECT id + ?1, html FROM posts WHERE id < min(?2, ?3 - ?1)", n, len(comments), rows)
		}
		settle(b, db.address)
		return db.address
	}
	quoted := make([]bytes.Buffer, len(comments))
	for i, html := range comments {
		encoder := json.NewEncoder(&quoted[i])
		encoder.SetEscapeHTML(false)
		check(b, encoder.Encode(html))
	}
	file, err := os.Create(filepath.Join(b.TempDir(), "posts.jsonl"))
	check(b, err)
	defer file.Close()
	out := bufio.NewWriterSize(file, 1<<20)
	for i := range rows {
		fmt.Fprintf(out, `{"id":%d,"html":%s}`+"\n", i, bytes.TrimSpace(quoted[i%len(quoted)].Bytes()))
	}
	check(b, out.Flush())
	settle(b, file.Name())
	return file.Name()
}

// benchDatabase spreads the comments over two tables, each beside three columns
// of plain text and one of numbers.
func benchDatabase(b *testing.B, comments []string, rows int) string {
	db := newDatabase(b, "sqlite", b.TempDir(), "")
	db.SetMaxOpenConns(1)
	db.exec("ATTACH ? AS seed", benchSource(b, "sqlite", comments, rows))
	for i, table := range []string{"posts", "comments"} {
		db.exec("CREATE TABLE main." + table + " (id integer PRIMARY KEY, author text, url text, created text, score integer, body text)")
		db.exec("INSERT INTO main."+table+` SELECT id, 'User ' || id, 'https://example.com/users/' || id, datetime(id * 1000, 'unixepoch'), id % 7, html
			FROM seed.posts WHERE id * 2 / ? = ?`, rows, i)
	}
	settle(b, db.address)
	return db.address
}

// settle keeps the writing of a file out of the measurement.
func settle(b *testing.B, path string) {
	file, err := os.Open(path)
	check(b, err)
	defer file.Close()
	check(b, file.Sync())
}
