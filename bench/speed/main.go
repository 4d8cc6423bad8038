// Speed prints the tables of docs/performance.md: htmlsieve beside its peers,
// in one run.
//
//	go run ./bench/speed -data DIR [-python PATH] [-node-modules DIR] [TABLE...]
//
// DIR holds the folders comments, articles, pages, email, paste and rich, of
// .html files or of JSON Lines with an "html" key.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
)

var (
	data        = flag.String("data", os.Getenv("HTMLSIEVE_SHARED")+"/real", "folder of documents, by kind")
	python      = flag.String("python", "python3", "a Python that has nh3, for ammonia")
	nodeModules = flag.String("node-modules", "bench/peers/corpus-filters/node_modules", "a folder that has dompurify and jsdom")
	rounds      = flag.Int("rounds", 31, "turns of two passes over each kind; the fastest pass counts")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	fmt.Printf("%s, %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	ran := false
	for _, table := range []struct {
		name  string
		print func()
	}{{"peers", peers}, {"policies", policies}, {"memory", memory}, {"cores", cores}, {"sizes", sizes}, {"costly", costly}} {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), table.name) {
			fmt.Println()
			table.print()
			ran = true
		}
	}
	if !ran {
		log.Fatal("the tables are peers, policies, memory, cores, sizes and costly")
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
