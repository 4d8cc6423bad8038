// Package proc starts programs that can be stopped together with their children.
package proc

import (
	"context"
	"os/exec"
	"time"
)

// Command is [exec.CommandContext], but the end of ctx also kills whatever the
// program has started.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	killAsGroup(cmd)
	// A child that got away must not hold the pipes, and so the caller.
	cmd.WaitDelay = time.Second
	return cmd
}
