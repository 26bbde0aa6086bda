//go:build !linux

package rpc

import "syscall"

func socketPeer(fd int) int {
	const solLocal, localPeerPID = 0, 2 // macOS's sys/un.h
	pid, err := syscall.GetsockoptInt(fd, solLocal, localPeerPID)
	if err != nil {
		return 0
	}
	return pid
}
