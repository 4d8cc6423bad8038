package testenv

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

// A Tab is a headless browser's only tab, driven by https://w3c.github.io/webdriver/.
// Any failure fails the test.
//
// The protocol is spoken here, and not by a library, because go mod tidy
// downloads whatever the tests of an imported package need.
type Tab struct {
	// Firefox says which browser it is.
	Firefox bool

	tb      testing.TB
	session string
}

type object = map[string]any

// Browser starts Chromium, through the chromedriver on the PATH. Its tab shows an
// empty no-quirks page, and reaches only 127.0.0.1.
func Browser(tb testing.TB) *Tab {
	tb.Helper()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--disable-component-update", "--disable-dev-shm-usage",
		"--hide-scrollbars", "--no-proxy-server",
		// The rules apply to IP addresses as well as to names.
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to start its sandbox as root.
	}
	return openTab(&Tab{tb: tb}, object{"goog:chromeOptions": object{"binary": Chromium(tb), "args": args}}, "chromedriver", "--port=0")
}

// FirefoxBrowser is [Browser] for Firefox, through the geckodriver on the PATH.
func FirefoxBrowser(tb testing.TB) *Tab {
	tb.Helper()
	options := object{"binary": Firefox(tb), "args": []string{"-headless"}, "prefs": object{
		"network.proxy.allow_hijacking_localhost": true, "network.proxy.failover_direct": false, "network.trr.mode": 5,
	}}
	deadEnd := httptest.NewServer(http.NotFoundHandler())
	tb.Cleanup(deadEnd.Close)
	address := deadEnd.Listener.Addr().String()
	return openTab(&Tab{tb: tb, Firefox: true}, object{
		"moz:firefoxOptions": options,
		"proxy":              object{"proxyType": "manual", "httpProxy": address, "sslProxy": address, "noProxy": []string{"127.0.0.1"}},
	}, "geckodriver", "--port=0", "--websocket-port=0")
}

// InBothBrowsers runs f as a subtest for Chromium and for Firefox.
func InBothBrowsers(t *testing.T, f func(t *testing.T, tab *Tab)) {
	t.Run("chromium", func(t *testing.T) { f(t, Browser(t)) })
	t.Run("firefox", func(t *testing.T) { f(t, FirefoxBrowser(t)) })
}

var listening = regexp.MustCompile(`(?:successfully on port |Listening on 127\.0\.0\.1:)(\d+)`)

func openTab(t *Tab, capabilities object, driver string, args ...string) *Tab {
	t.tb.Helper()
	cmd := exec.Command(driver, args...)
	log, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.tb.Fatal(err)
	}
	t.tb.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // It was killed, so the status says nothing.
	})
	for lines := bufio.NewScanner(log); t.session == ""; {
		if !lines.Scan() {
			t.tb.Fatalf("%s stopped before it listened", driver)
		}
		if port := listening.FindStringSubmatch(lines.Text()); port != nil {
			t.session = "http://127.0.0.1:" + port[1] + "/session"
		}
	}
	go io.Copy(io.Discard, log) //nolint:errcheck // it ends when the driver does

	capabilities["timeouts"] = object{"script": (5 * time.Minute).Milliseconds()}
	var started struct{ SessionID string }
	t.Do("", object{"capabilities": object{"alwaysMatch": capabilities}}, &started)
	t.session += "/" + started.SessionID
	t.tb.Cleanup(func() { t.request(http.MethodDelete, "", nil, nil) })
	t.Open("about:blank")
	t.Eval(`() => { document.write('<!doctype html><meta charset="utf-8"><body>'); document.close() }`, nil, nil)
	return t
}

// Do sends a command of the session, such as "/back", and decodes its value into
// out unless that is nil. A command with nil parameters is a GET.
func (t *Tab) Do(command string, parameters, out any) {
	t.tb.Helper()
	if parameters == nil {
		t.request(http.MethodGet, command, nil, out)
	} else {
		t.request(http.MethodPost, command, bytes.NewReader(t.encode(parameters)), out)
	}
}

func (t *Tab) request(method, command string, body io.Reader, out any) {
	t.tb.Helper()
	request, _ := http.NewRequest(method, t.session+command, body) // The method and the URL are ours.
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.tb.Fatal(err)
	}
	defer response.Body.Close()
	var reply struct{ Value json.RawMessage }
	if err = json.NewDecoder(response.Body).Decode(&reply); err == nil && out != nil {
		err = json.Unmarshal(reply.Value, out)
	}
	if err != nil || response.StatusCode != http.StatusOK {
		t.tb.Fatalf("WebDriver %s: %s: %.600s (%v)", command, response.Status, reply.Value, err)
	}
}

func (t *Tab) encode(v any) []byte {
	t.tb.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.tb.Fatal(err)
	}
	return data
}

// Open loads a page.
func (t *Tab) Open(url string) {
	t.tb.Helper()
	t.Do("/url", object{"url": url}, nil)
}

// Eval calls fn, a JavaScript function expression that may be async, in the
// current page. It passes arg, and decodes the result into out unless that is
// nil; both travel as JSON.
func (t *Tab) Eval(fn string, arg, out any) {
	t.tb.Helper()
	// One string crosses the protocol much faster than a tree of values, and has no limit on depth.
	script := fmt.Sprintf("return (async () => JSON.stringify(await (%s\n)(JSON.parse(arguments[0]))) ?? 'null')()", fn)
	var result string
	t.Do("/execute/sync", object{"script": script, "args": []string{string(t.encode(arg))}}, &result)
	if out == nil {
		return
	}
	if err := json.Unmarshal([]byte(result), out); err != nil {
		t.tb.Fatalf("decoding the result %.200q: %v", result, err)
	}
}

// DevTools sends Chromium a command of its own protocol.
func (t *Tab) DevTools(command string, parameters object) {
	t.tb.Helper()
	t.Do("/goog/cdp/execute", object{"cmd": command, "params": parameters}, nil)
}

// Resize sets the size of the viewport. Firefox has a least width, of about 500.
func (t *Tab) Resize(width, height int) {
	t.tb.Helper()
	if !t.Firefox {
		t.DevTools("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
		return
	}
	var frame [2]int
	t.Eval(`() => [outerWidth - innerWidth, outerHeight - innerHeight]`, nil, &frame)
	t.Do("/window/rect", object{"width": width + frame[0], "height": height + frame[1]}, nil)
}

// Click clicks a point of the viewport.
func (t *Tab) Click(x, y int) {
	t.tb.Helper()
	t.Do("/actions", object{"actions": []object{{"type": "pointer", "id": "mouse", "actions": []object{
		{"type": "pointerMove", "x": x, "y": y}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0},
	}}}}, nil)
}

// ClickOn scrolls to the first element that matches a CSS selector, and clicks it.
func (t *Tab) ClickOn(selector string) {
	t.tb.Helper()
	var found map[string]string
	t.Do("/element", object{"using": "css selector", "value": selector}, &found)
	for _, id := range found {
		t.Do("/element/"+id+"/click", object{}, nil)
	}
}

// Keys that [Tab.Type] takes. Shift and Control stay down until it returns.
const (
	KeyTab     = "\uE004"
	KeyEnter   = "\uE007"
	KeyShift   = "\uE008"
	KeyControl = "\uE009"
	KeyEnd     = "\uE010"
	KeyDown    = "\uE015"
)

// Type presses a key for each character.
func (t *Tab) Type(keys string) {
	t.tb.Helper()
	var actions []object
	for _, key := range strings.Split(keys, "") {
		actions = append(actions, object{"type": "keyDown", "value": key})
		if key != KeyShift && key != KeyControl {
			actions = append(actions, object{"type": "keyUp", "value": key})
		}
	}
	t.Do("/actions", object{"actions": []object{{"type": "key", "id": "keyboard", "actions": actions}}}, nil)
	t.request(http.MethodDelete, "/actions", nil, nil)
}

// Screenshot returns the viewport as a PNG.
func (t *Tab) Screenshot() (png []byte) {
	t.tb.Helper()
	t.Do("/screenshot", nil, &png)
	return png
}
