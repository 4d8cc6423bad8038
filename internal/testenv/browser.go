package testenv

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// evalTimeout turns a hung page into a failure that names the call.
const evalTimeout = 5 * time.Minute

// Browser starts headless Chromium and returns the chromedp context of a tab
// that shows an empty no-quirks page at about:blank. The browser reaches only
// localhost and 127.0.0.1, and is closed when the test ends.
func Browser(tb testing.TB) context.Context {
	tb.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(Chromium(tb)),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		// The rules apply to IP addresses as well as to names.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
		// Chromium refuses to start its sandbox as root.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	tb.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(allocator)
	tb.Cleanup(closeTab)

	const blank = `document.write('<!doctype html><meta charset="utf-8"><body>'); document.close()`
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank"), chromedp.Evaluate[chromedp.Void](blank)); err != nil {
		tb.Fatalf("starting Chromium: %v", err)
	}
	return ctx
}

// Eval calls fn, a JavaScript function expression that may be async, in the
// current page of a context from [Browser]. It passes arg, and decodes the
// result into out unless that is nil; both travel as JSON. An exception fails
// the test.
//
//nolint:revive // the test comes first, as in every helper here
func Eval(tb testing.TB, ctx context.Context, fn string, arg, out any) {
	tb.Helper()
	encoded, err := json.Marshal(arg)
	if err != nil {
		tb.Fatalf("encoding the argument: %v", err)
	}
	ctx, cancel := context.WithTimeout(ctx, evalTimeout)
	defer cancel()
	// One string crosses the protocol much faster than a tree of values, and
	// has no limit on depth.
	call := fmt.Sprintf("(async () => JSON.stringify(await (%s\n)(%s)) ?? 'null')()", fn, encoded)
	result, err := chromedp.Run(ctx, chromedp.Evaluate[string](call, chromedp.EvalAwaitPromise))
	if err != nil {
		tb.Fatalf("evaluating in Chromium: %v", err)
	}
	if out == nil {
		return
	}
	if err := json.Unmarshal([]byte(result), out); err != nil {
		tb.Fatalf("decoding the result %.200q: %v", result, err)
	}
}
