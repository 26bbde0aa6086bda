package rpc

import "syscall"

func socketPeer(fd int) int {
	peer, err := syscall.GetsockoptUcred(fd, syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	if err != nil {
		return 0
	}
	return int(peer.Pid)
}
