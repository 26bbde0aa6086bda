//go:build !linux

package cache

import "golang.org/x/sys/unix"

// bootID changes when the machine restarts.
func bootID() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid") // with none, checksums are the only guard
	return id
}
