package cli

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"net"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/htmlsieve/htmlsieve/internal/server"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

type serveCmd struct {
	Listen string   `default:"127.0.0.1:8080" placeholder:"ADDR" help:"The address, or a port on loopback. Default: ${default}."`
	Policy []string `short:"p" sep:"none" placeholder:"NAME|FILE" help:"A preset, or a policy file to serve under its name less the extension, or NAME=FILE. Repeat it for more; the first is the default. Default: ugc."`
	RemoteImageFlag
	MaxMemory memorySize    `placeholder:"SIZE" help:"Memory for connections, bodies and the work on them. Default: 2GiB."`
	Timeout   time.Duration `placeholder:"TIME" help:"Time for a client to send a request, and to take the answer. Default: 30s."`
	LogLevel  slog.Level    `placeholder:"LEVEL" help:"debug, info (each POST), warn (refusals) or error. Default: info."`
	LimitFlags
}

func (*serveCmd) Help() string {
	return `POST HTML to /v1/clean, /v1/text or /v1/lint. The playground is at /, and the API is described at /openapi.json. There is no authentication or TLS.

Examples:

    htmlsieve serve
    htmlsieve serve --listen 9000 --policy blog.yaml --max-input 1MB
    curl --data-binary '<b onclick="go()">Hello' 'localhost:8080/v1/clean?policy=basic'`
}

func (c *serveCmd) Run(ctx context.Context, env *Env) error {
	policies, err := c.policies()
	if err != nil {
		return err
	}
	s, err := server.New(server.Config{
		Policies: policies, Limits: c.limits(), Memory: int64(c.MaxMemory), Timeout: c.Timeout, Log: env.Stderr, LogLevel: c.LogLevel,
	})
	if err != nil {
		return err
	}
	address := c.Listen
	if _, err := strconv.Atoi(address); err == nil {
		address = "127.0.0.1:" + address
	}
	// An empty address, as from an unset variable, would listen on every interface.
	if _, port, err := net.SplitHostPort(address); err != nil || port == "" {
		return fmt.Errorf("--listen %q is not HOST:PORT or a port, such as 127.0.0.1:8080", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w (--listen sets another address)", err)
	}
	// A write to a closed standard error would otherwise end the process.
	signal.Ignore(syscall.SIGPIPE)
	s.TuneRuntime()
	return s.Serve(ctx, listener)
}

// policies returns those that the flags name, and then the other presets.
func (c *serveCmd) policies() ([]server.Policy, error) {
	var specs []string
	for _, spec := range slices.Concat(c.Policy, []string{"ugc"}, policy.Presets()) {
		if lower := strings.ToLower(spec); slices.Contains(policy.Presets(), lower) {
			spec = lower
		}
		if !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
	}
	policies := make([]server.Policy, len(specs))
	for i, spec := range specs {
		name, path, named := strings.Cut(spec, "=")
		if !named || name == "" || strings.ContainsAny(name, `/\`) {
			name, path = strings.TrimSuffix(filepath.Base(spec), filepath.Ext(spec)), spec
		}
		p, err := c.openPolicy(path)
		if err != nil {
			return nil, err
		}
		policies[i] = server.Policy{Name: name, Policy: p}
	}
	return policies, nil
}

// A memorySize is like a byteSize, in the range that suits the service's memory.
type memorySize int64

// UnmarshalText reads a size such as 512MB or 4GiB.
func (m *memorySize) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(string(text))
	if err != nil || n < server.MinMemory || n > math.MaxInt64 || slices.Contains(text, ',') {
		return fmt.Errorf("%q is not a size of %dMiB or more, such as 512MB or 4GiB", text, server.MinMemory>>20)
	}
	*m = memorySize(n)
	return nil
}
