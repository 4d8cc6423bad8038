//go:build !windows

package proc

import (
	"context"
	"os/exec"
	"syscall"
)

// Shell is [Command] for a line of the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd {
	return Command(ctx, "/bin/sh", "-c", line)
}

func killAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
