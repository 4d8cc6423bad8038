package audit_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestHostsInEveryFormat(t *testing.T) {
	records := []string{
		`<a href="https://spam.example/" rel="nofollow">in a clean record</a>`,
		`<script src=//evil.example/x></script><a href=//evil.example>1</a><a href=//evil.example>2</a>`,
		// The cap leaves out the finding, and not the host.
		`<marquee>a</marquee><p style="display:none"><a href=//spam.example>x</a>`,
		`{"a":"<iframe src=//frame.example></iframe>","b":"<img src=//frame.example>"}`,
	}
	for i := range 11 {
		records = append(records, fmt.Sprintf("<img src=//%c.example>", 'a'+i))
	}
	source := newFixture(t, "jsonl", t.TempDir(), records).source

	var got []string
	for _, h := range summarize(t, 1, source, "--max-findings=1").Hosts[:4] {
		got = append(got, fmt.Sprintln(h.Name, h.Use, h.Records, h.URLs, h.Uses, h.Examples, h.Severity))
	}
	equal(t, "json", strings.Join(got, ""), `evil.example script 1 3 map[link:1 script:1] [2] error
frame.example frame 1 2 map[frame:1 media:1] [4] warning
spam.example hidden 2 2 map[hidden:1 link:2] [3] info
a.example media 1 1 map[media:1] [5] info
`)
	page, _ := reportOf(t, 1, source)
	for name, c := range map[string]struct {
		output, part string
		want         int
	}{
		"text":          {run(t, 1, "audit", source).stdout, ".example ", 13},
		"text --hosts":  {run(t, 1, "audit", source, "--hosts").stdout, ".example ", 14},
		"jsonl":         {run(t, 1, "audit", source, "-fjsonl").stdout, `"rule":"host"`, 0},
		"jsonl --hosts": {run(t, 1, "audit", source, "-fjsonl", "--hosts").stdout, `"rule":"host"`, 18},
		"report":        {page, `href="#text=`, 14},
	} {
		equal(t, name, strings.Count(c.output, c.part), c.want)
	}
}

func TestLinksCannotCrowdOutAScriptHost(t *testing.T) {
	var links strings.Builder
	for i := range 20_001 {
		fmt.Fprintf(&links, "<img src=//h%d.example>", i)
	}
	s := summarize(t, 1, newFixture(t, "jsonl", t.TempDir(), []string{links.String(), "<script src=//evil.example></script>"}).source)
	equal(t, "first, all and uncounted", fmt.Sprint(s.Hosts[0].Name, len(s.Hosts), s.Uncounted), fmt.Sprint("evil.example", 20_001, 1))
}
