//go:build !linux

package shell

import "os"

func executable() (string, error) { return os.Executable() }

// adoptOrphans does nothing: macOS gives every orphan to launchd.
func adoptOrphans() error { return nil }

// children leaves out the one child that there can be, which leads the group.
func children() []int { return nil }
