package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/hosts"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// HostRule stands in a finding's place for a host that a record names.
const HostRule = "host"

// A HostCount is how often content loads from a host or links to it. Records
// counts all that do, and Examples name the first with its [HostCount.Use].
type HostCount struct {
	Count
	// Use is the first of Uses in the order of [hosts.Names].
	Use string `json:"use"`
	// Uses counts the records by what they do with the host.
	Uses map[string]int `json:"uses"`
	URLs int            `json:"urls"`
	// HiddenIn names the first records that link to it out of sight.
	HiddenIn []string `json:"-"`
}

func rank(use string) hosts.Use { return hosts.Use(slices.Index(hosts.Names[:], use)) }

// Active reports whether the host serves script or frames, redirects, or is linked to out of sight.
func (h *HostCount) Active() bool { return isActive(h.Use) }

func isActive(use string) bool { return rank(use) <= hosts.Hidden }

// A hostRecord is a record that names hosts, whether or not it has a result.
type hostRecord struct {
	recordName
	column *store.Column
	hosts  []sanitize.Host
}

// mergeHosts turns the lists of several texts into one, ordered as each of them is.
func mergeHosts(list []sanitize.Host) []sanitize.Host {
	slices.SortFunc(list, func(a, b sanitize.Host) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(rank(a.Use), rank(b.Use)))
	})
	merged := list[:0]
	for _, h := range list {
		if last := len(merged) - 1; last >= 0 && merged[last].Name == h.Name && merged[last].Use == h.Use {
			merged[last].URLs += h.URLs
		} else {
			merged = append(merged, h)
		}
	}
	return merged
}

func (s *Summary) addHosts(r *hostRecord, several bool) {
	for i, h := range r.hosts {
		c, first := s.hosts[h.Name], i == 0 || r.hosts[i-1].Name != h.Name
		if c == nil {
			// No number of links may leave a script's host without room.
			if len(s.hosts) >= 2*maxNames || len(s.hosts) >= maxNames && !isActive(h.Use) {
				s.Uncounted++
				continue
			}
			c = &HostCount{Count: Count{Name: h.Name, Severity: sanitize.Info}, Use: h.Use, Uses: map[string]int{}}
			s.hosts[h.Name] = c
		}
		c.Uses[h.Use]++
		if h.Use != hosts.Names[hosts.Hidden] { // which is counted as a link too
			c.URLs += h.URLs
		} else if len(c.HiddenIn) < maxExamples {
			c.HiddenIn = append(c.HiddenIn, clip(r.label(r.column, several)))
		}
		if !first {
			continue
		}
		c.Records++
		if h.Use != c.Use && rank(h.Use) < rank(c.Use) {
			c.Use, c.Examples = h.Use, nil
		}
		if h.Use == c.Use && len(c.Examples) < maxExamples {
			c.Examples = append(c.Examples, clip(r.label(r.column, several)))
		}
	}
}

func sortedHosts(all map[string]*HostCount) []*HostCount {
	list := slices.AppendSeq([]*HostCount{}, maps.Values(all))
	slices.SortFunc(list, func(a, b *HostCount) int {
		return cmp.Or(cmp.Compare(rank(a.Use), rank(b.Use)), b.Uses[b.Use]-a.Uses[a.Use], cmp.Compare(a.Name, b.Name))
	})
	return list
}
