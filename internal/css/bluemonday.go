package css

import (
	"strings"

	bm "github.com/microcosm-cc/bluemonday/css"
)

// MaxAskCost is the most that [AskCost] lets one question cost, in microseconds.
const MaxAskCost = 10_000

// The model of bluemonday's cost, in nanoseconds. BenchmarkAskCost holds it
// against the real thing.
const (
	askBase         = 10_000
	askPerByte      = 1500 // its lexer tries regular expressions at every token
	askSquareBytes  = 5    // and its parser copies the value so far at every token
	handlerBase     = 500
	handlerPerByte  = 50
	maxAskNanos     = MaxAskCost * 1000
	maxShorthandLen = 48 // words
)

// AskCost says whether a bluemonday policy can be asked about one declaration
// without a Problem, and how many microseconds to charge for it: a cautious
// estimate of the question, plus the work done here. The charge is due even when
// ok is false, and is never above [MaxAskCost]. Time in a handler of the user's
// own is not counted.
func AskCost(property, value string) (microseconds int, ok bool) {
	size := min(len(property)+len(value), MaxLength) // the square must not overflow
	cost := askBase + askPerByte*size + size*size/askSquareBytes
	if cost > maxAskNanos {
		return 1, false
	}
	search := newSearch(strings.ToLower(property), strings.ToLower(value))
	if len(search.words) > maxShorthandLen || misleads(value) {
		return 1 + len(value)/20, false
	}
	if len(search.words) > 0 {
		cost += search.from(0).cost
		cost += search.spent
	}
	if cost > maxAskNanos {
		return 1 + min(search.spent, maxAskNanos-1)/1000, false
	}
	return cost / 1000, true
}

// misleads reports whether bluemonday could read a canonical value as something
// else. It resolves escapes over again in their own result, in quadratic time,
// and ends a single-quoted string at the value's last apostrophe, even one
// inside double quotes: the rest would then be read as more declarations.
func misleads(value string) bool {
	var quote byte
	single := false
	for i := range len(value) {
		switch c := value[i]; {
		case c == '\\', c == '\'' && quote == '"' && single:
			return true
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, single = c, single || c == '\''
		}
	}
	return false
}

type handler = func(string) bool

// A search predicts the work of one of bluemonday's shorthand handlers. Those
// try every way of cutting the words into runs that their longhands accept, and
// remember nothing, which is exponential when words fit several longhands. The
// same search with a memory is quadratic, and tells what the other would cost.
type search struct {
	words    []string
	handlers []handler
	known    []outcome // by first word
	spent    int
}

type outcome struct {
	cost     int // 0 until known
	accepted bool
}

func (s *search) from(first int) outcome {
	if s.known == nil {
		s.known = make([]outcome, len(s.words))
	}
	o := &s.known[first]
	if o.cost > 0 {
		return *o
	}
	for end := first + 1; end <= len(s.words); end++ {
		run := strings.Join(s.words[first:end], " ")
		call := handlerBase + handlerPerByte*len(run)
		for _, accepts := range s.handlers {
			s.spent += call
			if o.cost += call; o.cost+s.spent > maxAskNanos {
				return *o
			}
			if !accepts(run) {
				continue
			}
			rest := outcome{accepted: true}
			if end < len(s.words) {
				rest = s.from(end)
			}
			o.cost += rest.cost
			if o.accepted = rest.accepted; o.accepted {
				return *o
			}
		}
	}
	return *o
}

// newSearch returns the words and longhands that bluemonday uses for a
// shorthand. There are none for a property whose handler takes linear time.
func newSearch(property, value string) search {
	for _, prefix := range [...]string{
		"-webkit-", "-moz-", "-ms-", "-o-", "mso-", "-xv-", "-atsc-", "-wap-",
		"-khtml-", "prince-", "-ah-", "-hp-", "-ro-", "-rim-", "-tc-",
	} {
		property = strings.TrimPrefix(property, prefix)
	}
	handlers := longhands(property)
	if handlers == nil {
		return search{}
	}
	if property == "grid-area" {
		return search{words: strings.Split(value, " / "), handlers: handlers}
	}
	var words []string
	for word := range strings.SplitSeq(value, " ") {
		switch slashes := strings.Count(word, "/"); {
		case property == "border", slashes == 1 && (property == "font" || property == "background"):
			words = append(words, strings.Split(word, "/")...)
		case property != "grid" || word != "/":
			words = append(words, word)
		}
	}
	return search{words: words, handlers: handlers}
}

func longhands(shorthand string) []handler {
	switch shorthand {
	case "animation":
		return []handler{
			bm.AnimationNameHandler, bm.AnimationDurationHandler, bm.TimingFunctionHandler,
			bm.AnimationDelayHandler, bm.AnimationIterationCountHandler, bm.AnimationDirectionHandler,
			bm.AnimationFillModeHandler, bm.AnimationPlayStateHandler,
		}
	case "background":
		return []handler{
			bm.ColorHandler, bm.ImageHandler, bm.BackgroundPositionHandler, bm.BackgroundSizeHandler,
			bm.BackgroundRepeatHandler, bm.BackgroundOriginHandler, bm.BackgroundClipHandler,
			bm.BackgroundAttachmentHandler,
		}
	case "border":
		return []handler{bm.BorderWidthHandler, bm.BorderStyleHandler, bm.ColorHandler}
	case "border-top", "border-right", "border-bottom", "border-left":
		return []handler{bm.BorderSideWidthHandler, bm.BorderSideStyleHandler, bm.ColorHandler}
	case "border-image":
		return []handler{
			bm.ImageHandler, bm.BorderImageSliceHandler, bm.BorderImageWidthHandler,
			bm.BorderImageOutsetHandler, bm.BorderImageRepeatHandler,
		}
	case "column-rule":
		return []handler{bm.ColumnRuleWidthHandler, bm.BorderSideStyleHandler, bm.ColorHandler}
	case "columns":
		return []handler{bm.ColumnWidthHandler, bm.ColumnCountHandler}
	case "flex":
		return []handler{bm.FlexGrowHandler, bm.FlexBasisHandler}
	case "flex-flow":
		return []handler{bm.FlexDirectionHandler, bm.FlexWrapHandler}
	case "font":
		return []handler{
			bm.FontStyleHandler, bm.FontVariantHandler, bm.FontWeightHandler, bm.FontSizeHandler,
			bm.FontFamilyHandler,
		}
	case "grid":
		return []handler{
			bm.GridTemplateRowsHandler, bm.GridTemplateColumnsHandler, bm.GridTemplateAreasHandler,
			bm.GridAutoColumnsHandler, bm.GridAutoFlowHandler,
		}
	case "grid-area":
		return []handler{bm.GridAxisStartEndHandler}
	case "list-style":
		return []handler{bm.ListStyleTypeHandler, bm.ListStylePositionHandler, bm.ImageHandler}
	case "margin":
		return []handler{bm.MarginSideHandler}
	case "outline":
		return []handler{bm.ColorHandler, bm.OutlineWidthHandler, bm.OutlineStyleHandler}
	case "text-decoration":
		return []handler{bm.TextDecorationStyleHandler, bm.ColorHandler, bm.TextDecorationLineHandler}
	case "transition":
		return []handler{
			bm.TransitionPropertyHandler, bm.TransitionDurationHandler, bm.TimingFunctionHandler,
			bm.TransitionDelayHandler, bm.ColorHandler,
		}
	}
	return nil
}
