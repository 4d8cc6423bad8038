package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/htmlsieve/htmlsieve/corpus/internal/proc"
)

// A process is a browser with a profile of its own.
type process struct {
	dir    string
	kill   context.CancelFunc
	exited chan struct{}
}

func launch(config Config, proxy *net.TCPAddr, url string) (*process, error) {
	program, err := find(config)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "htmlsieve-")
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancel(context.Background())
	p := &process{dir: dir, kill: kill, exited: make(chan struct{})}
	if err := p.start(ctx, config.Kind, program, proxy, url); err != nil {
		kill()
		return nil, errors.Join(fmt.Errorf("starting %s: %w", config.Kind, err), os.RemoveAll(dir))
	}
	return p, nil
}

func (p *process) start(ctx context.Context, kind Kind, program string, proxy *net.TCPAddr, url string) error {
	args := chromiumArgs(p.dir, proxy)
	if kind == Firefox {
		args = []string{"--headless", "--no-remote", "--profile", p.dir}
		if err := os.WriteFile(filepath.Join(p.dir, "user.js"), firefoxPrefs(p.dir, proxy), 0o600); err != nil {
			return err
		}
	}
	log, err := os.Create(filepath.Join(p.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := proc.Command(ctx, program, append(args, url)...)
	cmd.Stdout, cmd.Stderr = log, log
	// Whatever the browser writes or downloads goes away with the profile.
	cmd.Env = append(os.Environ(), "HOME="+p.dir, "TMPDIR="+p.dir, "XDG_CONFIG_HOME="+p.dir, "XDG_CACHE_HOME="+p.dir)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = cmd.Wait() // It is killed in the end, so the status says nothing.
		close(p.exited)
	}()
	return nil
}

func (p *process) stop() error {
	p.kill()
	<-p.exited
	if os.RemoveAll(p.dir) == nil {
		return nil
	}
	return os.RemoveAll(p.dir) // A dying child can still add a file.
}

func (p *process) lastWords() string {
	log, _ := os.ReadFile(filepath.Join(p.dir, "log")) // No log, no words.
	return strings.TrimSpace(string(log[max(0, len(log)-500):]))
}

func find(config Config) (string, error) {
	var names []string
	switch config.Kind {
	case Chromium:
		names = []string{"chromium", "chromium-browser", "google-chrome", "chrome",
			"/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"}
	case Firefox:
		names = []string{"firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"}
	default:
		return "", fmt.Errorf("unknown browser %q: use %s or %s", config.Kind, Chromium, Firefox)
	}
	if config.Path != "" {
		return config.Path, nil
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s: %w; install it or give its path", config.Kind, exec.ErrNotFound)
}

func chromiumArgs(profile string, proxy *net.TCPAddr) []string {
	args := []string{
		"--headless", "--user-data-dir=" + profile, "--window-size=1280,1024",
		// Loopback addresses bypass a proxy unless told not to.
		"--proxy-server=http://" + proxy.String(), "--proxy-bypass-list=<-loopback>",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--disable-quic", "--webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--no-first-run", "--disable-gpu", "--disable-dev-shm-usage", "--disable-extensions", "--disable-sync",
		"--disable-background-networking", "--disable-component-update", "--disable-breakpad", "--mute-audio",
		"--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-ipc-flooding-protection",
		"--disable-features=MediaRouter,Translate,OptimizationHints,AutofillServerCommunication",
		"--password-store=basic", "--use-mock-keychain",
	}
	if os.Geteuid() == 0 {
		// Chromium refuses to start its sandbox as root.
		args = append(args, "--no-sandbox")
	}
	return args
}

func firefoxPrefs(profile string, proxy *net.TCPAddr) []byte {
	var out []byte
	for name, value := range map[string]any{
		"network.proxy.type":                      1,
		"network.proxy.http":                      proxy.IP.String(),
		"network.proxy.http_port":                 proxy.Port,
		"network.proxy.ssl":                       proxy.IP.String(),
		"network.proxy.ssl_port":                  proxy.Port,
		"network.proxy.no_proxies_on":             "",
		"network.proxy.allow_hijacking_localhost": true,
		"network.proxy.allow_bypass":              false,
		"network.proxy.failover_direct":           false,
		"network.dns.disabled":                    true,
		"network.dns.disablePrefetch":             true,
		"network.trr.mode":                        5,
		"network.http.http3.enable":               false,
		"network.http.speculative-parallel-limit": 0,
		"network.webtransport.enabled":            false,
		"network.captive-portal-service.enabled":  false,
		"network.connectivity-service.enabled":    false,
		"media.peerconnection.enabled":            false,

		"network.protocol-handler.external-default":  false,
		"browser.download.folderList":                2,
		"browser.download.dir":                       profile,
		"browser.shell.checkDefaultBrowser":          false,
		"browser.aboutwelcome.enabled":               false,
		"browser.preonboarding.enabled":              false,
		"browser.newtabpage.enabled":                 false,
		"browser.startup.homepage_override.mstone":   "ignore",
		"datareporting.policy.dataSubmissionEnabled": false,
		"termsofuse.bypassNotification":              true,
		"dom.ipc.processPrelaunch.enabled":           false,
		"dom.navigation.navigationRateLimit.count":   0,
	} {
		literal, _ := json.Marshal(value) // Strings, numbers and booleans always encode.
		out = fmt.Appendf(out, "user_pref(%q, %s);\n", name, literal)
	}
	return out
}
