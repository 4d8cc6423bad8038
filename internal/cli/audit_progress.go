package cli

import (
	"io"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
)

const (
	progressSteps    = 1000
	progressInterval = 100 * time.Millisecond
)

// A progress is the bar of an audit. Without a terminal it does nothing.
type progress struct {
	out   io.Writer
	bar   *progressbar.ProgressBar
	drawn time.Time
}

// newProgress returns the bar for a run. streaming says that standard output is written meanwhile.
func newProgress(env *Env, streaming bool) *progress {
	if !isTerminal(env.Stderr) || os.Getenv("TERM") == "dumb" || streaming && isTerminal(env.Stdout) {
		return &progress{}
	}
	return &progress{out: env.Stderr}
}

func (p *progress) update(records int, done float64) {
	if p.out == nil || time.Since(p.drawn) < progressInterval {
		return
	}
	p.drawn = time.Now()
	steps := progressSteps
	if done == 0 {
		steps = -1 // a spinner
	}
	if p.bar == nil || steps > 0 && p.bar.GetMax() != steps {
		p.clear()
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.out), progressbar.OptionSetWidth(30),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetPredictTime(steps > 0))
	}
	p.bar.Describe(humanize.Comma(int64(records)) + " records")
	// The bar never fills, as a size may be an estimate. Drawing it may fail without harm.
	_ = p.bar.Set(min(int(done*progressSteps), progressSteps-1))
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
