// Package lock keeps two runs from writing one file.
package lock

import "errors"

// ErrHeld means that another process holds the lock.
var ErrHeld = errors.New("another program has locked it")
