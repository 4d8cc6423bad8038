package corpus

import (
	"encoding/xml"
	"io"
	"slices"
)

type junitSuites struct {
	XMLName  xml.Name     `xml:"testsuites"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Suites   []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitFailure `xml:"failure"`
	Notes   string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// WriteJUnit writes JUnit XML, with a suite for each class.
func (r *Report) WriteJUnit(w io.Writer) error {
	all := junitSuites{Tests: len(r.Results)}
	suites := map[string]int{}
	for _, result := range r.Results {
		class := printable(result.Case.Class)
		if _, ok := suites[class]; !ok {
			suites[class] = len(all.Suites)
			all.Suites = append(all.Suites, junitSuite{Name: class})
		}
		suite := &all.Suites[suites[class]]
		c := junitCase{Name: printable(result.Case.ID), Class: "corpus." + class}
		if result.Failed {
			c.Failure = &junitFailure{r.headline(result), result.details(r.Diff)}
			suite.Failures++
			all.Failures++
		} else if !result.OK() || result.Drift != nil {
			c.Notes = result.details(r.Diff)
		}
		suite.Tests, suite.Cases = suite.Tests+1, append(suite.Cases, c)
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(data)+"\n")
	}
	return err
}

// headline returns the first thing that made a case fail.
func (r *Report) headline(result Result) string {
	for _, f := range result.Failures {
		if !result.Judged || slices.Contains(r.Required, f.Guarantee) {
			return f.String()
		}
	}
	return "the output differs from the snapshot"
}
