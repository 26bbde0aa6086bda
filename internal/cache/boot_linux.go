package cache

import "golang.org/x/sys/unix"

// bootID changes when the machine restarts. Where /proc is hidden it is "".
func bootID() string {
	var id [36]byte
	fd, err := unix.Open("/proc/sys/kernel/random/boot_id", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	size, _ := unix.Read(fd, id[:])
	_ = unix.Close(fd)
	return string(id[:max(size, 0)])
}
