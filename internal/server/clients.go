package server

import (
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// connectionCost is a connection's goroutines, buffers and headers, and a
	// body and an answer of up to smallBytes, which so are never refused room.
	connectionCost = 96 << 10
	smallBytes     = 16 << 10
	// A body or an answer above mediumBytes leaves a quarter of the room to others.
	mediumBytes = 1 << 20
	// A client that takes longer than stallTime to move stepBytes has stalled,
	// and loses its room as soon as another needs it.
	stallTime = time.Second
	stepBytes = 256 << 10
)

// clients bounds the connections, and the bytes in flight on them.
//
// A client is charged for what it has sent, never for what it announces, and
// one that stalls gives way to one that does not.
type clients struct {
	maxConns int
	maxBytes int64
	epoch    time.Time

	mu    sync.Mutex
	all   map[net.Conn]*client
	bytes int64
}

// A client is the account of one connection.
type client struct {
	owner *clients
	conn  net.Conn
	// since is when we began to wait for it, from owner.epoch, or 0 while it waits for us.
	since atomic.Int64
	// sending says that we wait for its body, and so can still answer.
	sending atomic.Bool
	// held and dropped change under owner.mu.
	held    atomic.Int64
	dropped atomic.Bool
}

func newClients(forConnections, forBytes int64) *clients {
	return &clients{
		maxConns: int(forConnections / connectionCost), maxBytes: forBytes,
		epoch: time.Now(), all: make(map[net.Conn]*client),
	}
}

// clock returns t as a value of client.since.
func (cs *clients) clock(t time.Time) int64 { return int64(t.Sub(cs.epoch)) + 1 }

// largest returns the size of the largest body or answer that there can be room for.
func (cs *clients) largest() int64 { return cs.maxBytes * 3 / 4 }

type clientKey struct{}

func clientOf(r *http.Request) *client { return r.Context().Value(clientKey{}).(*client) }

// admit opens an account. With too many, the one that has kept us waiting
// longest is closed: the new one, if all the others wait for us.
func (cs *clients) admit(ctx context.Context, conn net.Conn) context.Context {
	c := &client{owner: cs, conn: conn}
	c.await(time.Now())
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.all[conn] = c
	if len(cs.all) > cs.maxConns {
		slowest := cs.slowest(0, 0)
		slowest.drop()
		delete(cs.all, slowest.conn)
	}
	return context.WithValue(ctx, clientKey{}, c)
}

// track closes the account of a closed connection.
func (cs *clients) track(conn net.Conn, state http.ConnState) {
	if state == http.StateClosed {
		cs.mu.Lock()
		defer cs.mu.Unlock()
		delete(cs.all, conn)
	}
}

// slowest returns the client that has kept us waiting longest, among those that
// have for at least wait and hold at least held bytes, or nil.
func (cs *clients) slowest(wait time.Duration, held int64) (slowest *client) {
	before := cs.clock(time.Now().Add(-wait))
	for _, c := range cs.all {
		if since := c.since.Load(); since != 0 && since <= before && c.held.Load() >= held {
			slowest, before = c, since
		}
	}
	return slowest
}

// dropStalled drops each client that has kept us waiting for at least wait.
func (cs *clients) dropStalled(wait time.Duration) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	before := cs.clock(time.Now().Add(-wait))
	for _, c := range cs.all {
		if since := c.since.Load(); since != 0 && since <= before {
			c.drop()
		}
	}
}

// drop takes back c's room, and ends the read or write that its handler is in.
func (c *client) drop() {
	c.owner.bytes -= c.held.Swap(0)
	if c.sending.Load() && !c.dropped.Load() {
		_ = c.conn.SetReadDeadline(c.owner.epoch) // It fails only if conn is closed.
	} else {
		_ = c.conn.Close()
	}
	c.dropped.Store(true)
}

// await notes that c made progress at t, and that we wait for more.
func (c *client) await(t time.Time) { c.since.Store(c.owner.clock(t)) }

// attend notes that c waits for us.
func (c *client) attend() { c.since.Store(0) }

// hold sets the bytes in flight for c, and reports whether there is room for them.
func (c *client) hold(size int) bool {
	n := int64(size)
	if size <= smallBytes {
		if n = 0; c.held.Load() == 0 {
			return true
		}
	}
	cs := c.owner
	room := cs.maxBytes
	if size > mediumBytes {
		room = cs.largest()
	}
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for !c.dropped.Load() && n > c.held.Load() && cs.bytes+n-c.held.Load() > room {
		stalled := cs.slowest(stallTime, 1)
		if stalled == nil {
			return false
		}
		stalled.drop()
	}
	if c.dropped.Load() {
		return false
	}
	cs.bytes += n - c.held.Swap(n)
	return true
}
