package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// openPostgres acts on the parameters of libpq that pgx would send to the server as settings.
func openPostgres(a address) (*sql.DB, error) {
	p := a.parameters()
	p["client_encoding"], p["connect_timeout"] = "UTF8", cmp.Or(p["connect_timeout"], "15")
	hosts, addresses := strings.Split(cmp.Or(p["host"], a.url.Host, p["hostaddr"]), ","), strings.Split(p["hostaddr"], ",")
	if a.url.Hostname() == "" && p["host"] == "" && p["hostaddr"] != "" {
		p["host"] = p["hostaddr"]
	}
	u := *a.url
	u.RawQuery = strings.ReplaceAll(p.encode(), "+", "%20")
	config, err := pgx.ParseConfig(u.String())
	if err != nil {
		return nil, err
	}
	p = config.RuntimeParams
	if p.take("hostaddr") != "" {
		if config.LookupFunc, err = fixedAddresses(hosts, addresses); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(setKeepAlive(config, p), setTLSVersions(config, p)); err != nil {
		return nil, err
	}
	if name := cmp.Or(p["application_name"], p["fallback_application_name"]); name != "" {
		p["application_name"] = name
	}
	if mode := p.take("gssencmode"); mode != "" && mode != "disable" && mode != "prefer" {
		return nil, errors.New("GSSAPI encryption is not available: use gssencmode=disable with sslmode=verify-full")
	} else if p.take("requiressl") == "1" {
		return nil, errors.New("write sslmode=require for requiressl")
	}
	// A check that was asked for must not be left out silently.
	for _, name := range []string{"sslcrl", "sslcrldir", "requirepeer"} {
		if p.take(name) != "" {
			return nil, fmt.Errorf("the parameter %s is not supported", name)
		}
	}
	p.take("fallback_application_name", "sslcompression", "gsslib", "gssdelegation", "load_balance_hosts", "sslkeylogfile")
	return stdlib.OpenDB(*config), nil
}

// fixedAddresses returns a resolver that gives each host its hostaddr. The name still serves for TLS and ~/.pgpass.
func fixedAddresses(hosts, addresses []string) (func(context.Context, string) ([]string, error), error) {
	for i, host := range hosts {
		if name, _, err := net.SplitHostPort(host); err == nil {
			host = name
		}
		hosts[i] = strings.Trim(host, "[]")
	}
	for _, address := range addresses {
		if _, err := netip.ParseAddr(address); err != nil || len(addresses) != len(hosts) && !slices.Equal(hosts, []string{""}) {
			return nil, errors.New("hostaddr takes one IP address for each host")
		}
	}
	return func(_ context.Context, host string) ([]string, error) {
		if i := slices.Index(hosts, host); i >= 0 {
			return addresses[i : i+1], nil
		}
		return addresses, nil
	}, nil
}

func setKeepAlive(config *pgx.ConnConfig, p parameters) error {
	var n [4]int
	for i, name := range []string{"keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"} {
		var err error
		if n[i], err = strconv.Atoi(cmp.Or(p.take(name), []string{"1", "0"}[min(i, 1)])); err != nil {
			return fmt.Errorf("the parameter %s takes a number", name)
		}
	}
	// Without Enable, a negative KeepAlive turns the probes off.
	dialer := net.Dialer{Timeout: config.ConnectTimeout, KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{
		Enable: n[0] != 0, Idle: time.Duration(n[1]) * time.Second, Interval: time.Duration(n[2]) * time.Second, Count: n[3],
	}}
	config.DialFunc = dialer.DialContext
	return nil
}

func setTLSVersions(config *pgx.ConnConfig, p parameters) error {
	versions := map[string]uint16{"": 0, "tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13}
	least, leastOK := versions[strings.ToLower(p.take("ssl_min_protocol_version"))]
	most, mostOK := versions[strings.ToLower(p.take("ssl_max_protocol_version"))]
	if !leastOK || !mostOK {
		return errors.New("a version of TLS is written as TLSv1.2")
	}
	all := []*tls.Config{config.TLSConfig}
	for _, fallback := range config.Fallbacks {
		all = append(all, fallback.TLSConfig)
	}
	for _, c := range all {
		if c != nil {
			c.MinVersion, c.MaxVersion = least, most
		}
	}
	return nil
}
