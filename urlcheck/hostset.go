package urlcheck

import (
	"net/netip"
	"strings"
)

// A hostSet matches hosts, in the form that parseHost returns, against a list.
type hostSet struct {
	names     map[string]bool // "example.com", and ".example.com" for its subdomains
	addresses map[netip.Addr]bool
}

func compileHosts(field string, patterns []string) (hostSet, error) {
	set := hostSet{map[string]bool{}, map[netip.Addr]bool{}}
	for _, pattern := range patterns {
		if !set.add(pattern) {
			return hostSet{}, &RuleError{field, pattern,
				`a host without scheme, port or path, such as "example.com", "*.example.com" or "192.0.2.1"`}
		}
	}
	return set, nil
}

func (s hostSet) add(pattern string) bool {
	name, wildcard := strings.CutPrefix(pattern, "*.")
	if name == "" {
		return false
	}
	if name[0] != '[' && strings.Contains(name, ":") {
		name = "[" + name + "]"
	}
	host, err := parseHost(name)
	if err != nil {
		return false
	}
	if address, ok := hostAddress(host); ok {
		s.addresses[address] = true
		return !wildcard
	}
	// These parse, but "a.example,b.example" or ".example.com" in a list is a
	// mistake that would silently match nothing.
	host = strings.TrimSuffix(host, ".")
	if unreserved.skip(host, 0) < len(host) || strings.Contains("."+host+".", "..") {
		return false
	}
	if wildcard {
		host = "." + host
	}
	s.names[host] = true
	return true
}

func (s hostSet) empty() bool { return len(s.names)+len(s.addresses) == 0 }

func (s hostSet) has(host string) bool {
	if s.empty() {
		return false
	}
	host = strings.TrimRight(host, ".")
	if address, ok := hostAddress(host); ok {
		return s.addresses[address]
	}
	for !s.names[host] {
		dot := strings.IndexByte(host[min(1, len(host)):], '.')
		if dot < 0 {
			return false
		}
		host = host[1+dot:]
	}
	return true
}

// hostAddress returns the address that host is, if it is one. An IPv4 address
// mapped into IPv6 reaches the same machine, so it is the same address.
func hostAddress(host string) (netip.Addr, bool) {
	if strings.HasPrefix(host, "[") {
		address, ok := ipv6Address(host)
		return address.Unmap(), ok
	}
	if !endsInNumber(host) {
		return netip.Addr{}, false
	}
	dotted, _ := parseIPv4(host)
	address, err := netip.ParseAddr(dotted)
	return address, err == nil
}
