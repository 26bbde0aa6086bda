package shell

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// executable is this very program, even after an upgrade has replaced its file.
func executable() (string, error) { return "/proc/self/exe", nil }

// adoptOrphans makes this process the parent of each one below it that loses its own.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// children returns the processes that this one could wait for. Not every kernel has a file that lists them.
func children() (pids []int) {
	entries, _ := os.ReadDir("/proc") // this process was started from there
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && unix.Waitid(unix.P_PID, pid, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}
