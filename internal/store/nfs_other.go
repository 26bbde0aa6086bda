//go:build !linux

package store

import "golang.org/x/sys/unix"

func onNFS(path string) bool {
	var fs unix.Statfs_t
	return unix.Statfs(path, &fs) == nil && unix.ByteSliceToString(fs.Fstypename[:]) == "nfs"
}
