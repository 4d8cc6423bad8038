package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/audit/content"
	"github.com/htmlsieve/htmlsieve/internal/audit/nested"
	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/internal/splice"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// A text is a record's value, or one string in it, that has findings or differs under the other policy.
type text struct {
	// index counts the texts of a reading.
	index       int
	value, path string
	// cleaned and other, the output of the second policy, are kept only for a sample.
	cleaned, other string
	// excused holds the findings that the baseline knows.
	excused map[findingPlace]bool
}

type findingPlace struct {
	rule  string
	start int
}

// A finding has its offsets in a text.
type finding struct {
	sanitize.Finding
	in *text
}

// An examination is what linting one reading of a record showed.
type examination struct {
	reading content.Reading
	// findings are those that count, and worst is their severity or that of any left out.
	findings []finding
	worst    sanitize.Severity
	// known, trusted and omitted count the others: in the baseline, on a trusted host, and past the cap.
	known, trusted, omitted int
	// errors counts those in the baseline too.
	errors report.ErrorCounts
	// toFix holds the texts with a finding that a fix is to cut, by index.
	toFix map[int]*text
	// differing is the first text that the other policy cleans differently.
	differing   *text
	differences differences
	// hosts are ordered by name, then by use.
	hosts []sanitize.Host
	// refusal says which limit the record is over.
	refusal error
	// These say that the record has inner strings, text that was linted, and markup besides what is unsafe.
	nested, linted, harmless bool
}

// An examiner lints the texts of one reading.
type examiner struct {
	*inspector
	examination
	column *store.Column
	name   report.Record
	// findHarmless asks for [examination.harmless].
	findHarmless bool
	matcher      *report.Matcher
	texts        int
}

// examine lints a record. Of its readings, it returns the likely one unless another shows more script.
func (in *inspector) examine(r *store.Record, name report.Record, findHarmless bool) examination {
	e := examiner{inspector: in, column: r.Column, name: name, findHarmless: findHarmless}
	e.lintReading(content.Read(r, in.Options.Encoding))
	for _, reading := range e.reading.Others(e.nested) {
		other := examiner{inspector: in, column: r.Column, name: name, findHarmless: findHarmless}
		other.lintReading(reading)
		if other.errors.Exceed(e.errors) && (other.worst == sanitize.Error || e.worst < sanitize.Error) {
			other.harmless = other.harmless || e.harmless
			if other.hosts == nil {
				other.hosts = e.hosts
			}
			return other.examination
		}
	}
	return e.examination
}

func (e *examiner) lintReading(reading content.Reading) {
	e.reading = reading
	if reading.IsOneText() {
		e.visit(nested.String{Text: reading.Text})
		return
	}
	// A walk moves its visitor to the heap, which most records are spared.
	walking := *e
	_, err := reading.Walk(func(s nested.String) ([]splice.Edit, error) {
		walking.visit(s)
		return nil, nil
	})
	*e = walking
	e.hosts = mergeHosts(e.hosts)
	if err != nil {
		e.refusal = err
		e.weigh(&text{value: reading.Text}, sanitize.Result{Findings: e.findingOn("", "limit-depth", err.Error(), "refused the value")})
	}
	e.limitFindings(e.maxFindings)
}

func (e *examiner) visit(s nested.String) {
	e.texts++
	e.nested = e.nested || s.Inner
	result, isHTML := e.lintText(s)
	if !isHTML && len(result.Findings) == 0 {
		return
	}
	e.linted = true
	if e.hosts == nil {
		e.hosts = result.Hosts
	} else {
		e.hosts = append(e.hosts, result.Hosts...)
	}
	e.harmless = e.harmless || e.findHarmless && content.HasHarmlessMarkup(s, result.Findings)
	other, differs := "", false
	if isHTML {
		other, differs = e.compare(s.Text, result.HTML, e.refusal != nil)
	}
	if len(result.Findings) == 0 && !differs {
		return
	}
	t := &text{index: e.texts - 1, value: s.Text, path: s.Path()}
	if e.Sample {
		t.cleaned, t.other = result.HTML, other
	}
	if differs {
		if e.differing == nil {
			e.differing, e.differences = t, differences{}
		}
		e.differences.compare(result.HTML, other)
	}
	e.weigh(t, result)
}

// lintText returns the findings of one text, and whether it is HTML or said to be. If not, it can only be a script URL.
func (e *examiner) lintText(s nested.String) (result sanitize.Result, ok bool) {
	isHTML := !s.Inner && (e.column == nil || e.column.Named)
	if isHTML || strings.IndexByte(s.Text, '<') >= 0 {
		var err error
		if result, err = e.cleaner.lint(s.Text); err != nil {
			e.refusal = limitError(err)
		}
		ok = isHTML || result.Worst() == sanitize.Error || content.HasTag(s.Text)
	}
	if !ok {
		result = sanitize.Result{}
	}
	if e.column != nil && content.IsScriptURL(s.Text) {
		result.Findings = append(e.findingOn(s.Text, scriptURLRule, scriptURLMessage, "emptied the value"), result.Findings...)
	}
	if e.reading.Whole {
		result.Omitted, result.Findings = 0, runningInJSON(s.Text, result.Findings)
	}
	return result, ok
}

// runningInJSON returns the findings that count in JSON that is read as HTML.
// Its \" makes every quoted URL a relative one that leads nowhere.
func runningInJSON(text string, findings []sanitize.Finding) []sanitize.Finding {
	hasSVG := strings.Contains(ascii.Lower(text), "<svg") // where a script's src means nothing
	return slices.DeleteFunc(findings, func(f sanitize.Finding) bool {
		if f.Rule != "script-element" {
			return f.Rule != "event-handler" && f.Rule != scriptURLRule && !strings.HasPrefix(f.Rule, "limit-")
		}
		z := html.NewTokenizer(strings.NewReader(text[f.Start:f.End]))
		z.Next()
		attributes := z.Token().Attr
		i := slices.IndexFunc(attributes, func(a html.Attribute) bool { return a.Key == "src" })
		return !hasSVG && i >= 0 && strings.HasPrefix(strings.TrimLeft(attributes[i].Val, `\`), `"`)
	})
}

const scriptURLRule, scriptURLMessage = "url-scheme", "value is a URL that runs script"

// findingOn returns an error that spans a text, unless its rule is muted.
func (in *inspector) findingOn(text, rule, message, action string) []sanitize.Finding {
	if slices.Contains(in.Sanitize.Mute, rule) {
		return nil
	}
	f := sanitize.Finding{Rule: rule, Severity: sanitize.Error, End: len(text), Line: 1, Column: 1, Message: message, Action: action}
	cursor := textpos.New(text)
	f.EndLine, f.EndColumn = cursor.Advance(len(text))
	return []sanitize.Finding{f}
}

func limitError(err error) error {
	if limit, ok := errors.AsType[*limits.Error](err); ok {
		return fmt.Errorf("%s limit of %d exceeded (--max-%[1]s raises it)", limit.Limit, limit.Value)
	}
	return err
}

// compare cleans a text under the other policy, if there is one.
func (in *inspector) compare(text, cleaned string, refused bool) (other string, differs bool) {
	if in.Against == nil {
		return "", false
	}
	other, err := in.against.pick(text).HTML(text)
	return other, other != cleaned || (err != nil) != refused
}

// weigh adds the findings of a text that count.
func (e *examiner) weigh(t *text, result sanitize.Result) {
	if e.matcher == nil && !e.WriteBaseline {
		e.matcher = e.Baseline.Matcher(e.name)
	}
	worst, findings := report.WorstOmitted(result), slices.DeleteFunc(result.Findings, e.trusts)
	e.trusted += len(result.Findings) - len(findings)
	e.omitted += result.Omitted
	e.errors, e.findings = e.errors.Add(findings), slices.Grow(e.findings, len(findings))
	for i := range findings {
		f := &findings[i]
		if !e.matcher.Knows(t.value, f) {
			f.Detail = report.WithReading(f.Detail, e.reading.How)
			worst, e.findings = max(worst, f.Severity), append(e.findings, finding{*f, t})
			continue
		}
		if e.known++; t.excused == nil {
			t.excused = map[findingPlace]bool{}
		}
		t.excused[findingPlace{f.Rule, f.Start}] = true
	}
	e.worst = max(e.worst, worst)
	if (e.Journal != "" || e.Sample) && worst >= e.FixOn {
		if e.toFix == nil {
			e.toFix = map[int]*text{}
		}
		e.toFix[t.index] = t
	}
	if len(e.findings) > 2*e.maxFindings {
		e.limitFindings(e.maxFindings)
	}
}

// limitFindings keeps the most severe findings of all texts.
func (e *examination) limitFindings(n int) {
	if len(e.findings) <= n {
		return
	}
	slices.SortStableFunc(e.findings, func(a, b finding) int { return cmp.Compare(b.Severity, a.Severity) })
	e.findings, e.omitted = e.findings[:n], e.omitted+len(e.findings)-n
	slices.SortStableFunc(e.findings, func(a, b finding) int { return cmp.Or(a.in.index-b.in.index, a.Start-b.Start) })
}
