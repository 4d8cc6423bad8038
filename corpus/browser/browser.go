// Package browser judges a sanitizer's output in a real Chromium or Firefox.
//
// Each output is loaded twice, in a served page and through innerHTML. The
// judge fires the events that need a user, watches for script, hit-tests a
// header and a footer around the output, and holds the browser's own trees to
// the rules of [corpus.Judge]. Pages come from a
// loopback server that is also the browser's only proxy and forwards nothing,
// so a payload can reach no other address.
package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/corpus/internal/judge"
)

// A Kind is a make of browser.
type Kind string

// The browsers that can judge.
const (
	Chromium Kind = "chromium"
	Firefox  Kind = "firefox"
)

// Config says which browser to start.
type Config struct {
	Kind Kind
	// Path is the browser's program. If empty, the usual names are looked up.
	Path string
	// Timeout is how long one page may keep the browser busy before it counts
	// as hung. Zero means 30 seconds.
	Timeout time.Duration
}

// A Browser is a running headless browser with a new, empty profile. It is
// safe for concurrent use, and must be closed.
type Browser struct {
	config Config

	mu      sync.Mutex
	session *session // nil after a hang, until it is needed again
}

const (
	groupSize  = 100     // outputs in one page
	groupBytes = 1 << 20 // bytes in one page
	parallel   = 8       // pages at once
)

// Start starts a browser. The context bounds only the start.
func Start(ctx context.Context, config Config) (*Browser, error) {
	if config.Timeout == 0 {
		config.Timeout = 30 * time.Second
	}
	s, err := startSession(ctx, config)
	if err != nil {
		return nil, err
	}
	return &Browser{config: config, session: s}, nil
}

// Close stops the browser and its server, and removes its profile.
func (b *Browser) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.stop()
}

func (b *Browser) stop() error {
	if b.session == nil {
		return nil
	}
	s := b.session
	b.session = nil
	return s.close()
}

// Judge returns a verdict for each output, in order: whether it is inert,
// contained and stable in this browser, and whether script ran. Script is seen
// when it calls mark, alert, confirm, prompt or print, or throws. Output that
// is too costly for [corpus.Judge] is not loaded, and fails [corpus.Bounded],
// as does one that hangs the browser.
//
// Outputs that html.Parse finds harmless share a page, which makes large
// batches quick. If anything is wrong with such a page, each of its outputs is
// judged again alone.
func (b *Browser) Judge(ctx context.Context, outputs []string, at corpus.Placement) ([]corpus.Verdict, error) {
	site, err := judge.NewSite(judge.Placement(at))
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	t := trial{site: site, outputs: outputs, verdicts: make([]corpus.Verdict, len(outputs))}
	stalled, err := b.round(ctx, &t, t.plan(), parallel)
	// A hung page stalls its neighbours too, so each gets a turn alone.
	for _, g := range stalled {
		for _, single := range g.split(len(g.members)) {
			if err == nil {
				err = b.alone(ctx, &t, single)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return t.verdicts, nil
}

func (b *Browser) alone(ctx context.Context, t *trial, g group) error {
	stalled, err := b.round(ctx, t, []group{g}, 1)
	if len(stalled) > 0 {
		t.verdicts[g.members[0]].Failures = []corpus.Failure{
			{Guarantee: corpus.Inert, Reason: "the browser gave no verdict"},
			{Guarantee: corpus.Bounded, Reason: fmt.Sprintf("it hung, crashed or took over the browser for %v", b.config.Timeout)},
		}
	}
	return err
}

// round judges the groups, and returns those that the browser never answered.
func (b *Browser) round(ctx context.Context, t *trial, groups []group, width int) (stalled []group, err error) {
	for len(groups) > 0 {
		if b.session == nil {
			if b.session, err = startSession(ctx, b.config); err != nil {
				return nil, err
			}
		}
		var (
			mu    sync.Mutex
			later []group
			hung  bool
		)
		workers, ctx := errgroup.WithContext(ctx)
		workers.SetLimit(width)
		for _, g := range groups {
			workers.Go(func() error {
				mu.Lock()
				skip := hung
				mu.Unlock()
				again, err := []group{g}, error(nil)
				if !skip {
					again, err = t.try(ctx, b.session, g)
				}
				mu.Lock()
				defer mu.Unlock()
				if errors.Is(err, errStalled) {
					hung, stalled = true, append(stalled, g)
					return nil
				}
				later = append(later, again...)
				return err
			})
		}
		err := workers.Wait()
		if hung {
			err = errors.Join(err, b.stop())
		}
		if err != nil {
			return nil, err
		}
		groups = later
	}
	return stalled, nil
}

// A trial is one call of Judge.
type trial struct {
	site     *judge.Site
	outputs  []string
	verdicts []corpus.Verdict
}

// A group is the indexes of outputs that share a page.
type group struct {
	members []int
	// suspect outputs are expected to run script, and get longer to do so.
	suspect bool
}

func (g group) split(parts int) []group {
	var out []group
	for members := range slices.Chunk(g.members, (len(g.members)+parts-1)/parts) {
		out = append(out, group{members, g.suspect})
	}
	return out
}

func (t *trial) plan() []group {
	var groups []group
	var shared []int
	size := 0
	for i, output := range t.outputs {
		static := corpus.Verdict{Failures: t.site.Static(output)}
		switch {
		case !static.Holds(corpus.Bounded):
			t.verdicts[i] = static
		case !static.OK() || !t.site.Shares():
			groups = append(groups, group{[]int{i}, !static.Holds(corpus.Inert)})
		default:
			shared, size = append(shared, i), size+len(output)
			if len(shared) == groupSize || size > groupBytes {
				groups, shared, size = append(groups, group{members: shared}), nil, 0
			}
		}
	}
	if shared != nil {
		groups = append(groups, group{members: shared})
	}
	return groups
}

// try records the verdict on g, or returns its parts if one of them is at fault.
func (t *trial) try(ctx context.Context, s *session, g group) ([]group, error) {
	outputs := make([]string, len(g.members))
	for i, member := range g.members {
		outputs[i] = t.outputs[member]
	}
	seen, err := s.load(ctx, newJob(t.site, outputs, g.suspect))
	if err != nil {
		return nil, err
	}
	verdict := seen.verdict(t.site, outputs)
	if len(g.members) == 1 {
		t.verdicts[g.members[0]] = verdict
	} else if !verdict.OK() {
		return g.split(10), nil
	}
	return nil, nil
}
