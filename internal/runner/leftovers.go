package runner

import (
	"bytes"
	"context"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/request"
)

// endLeftovers ends the processes whose environment has an entry that starts with agents, and waits for
// the gits that have the entry gits. An agent's supervisor has done the first, unless it was killed too.
// The environment passes to all that an agent starts, which no list of pids could. This needs /proc.
func endLeftovers(ctx context.Context, agents, gits string) error {
	asked := map[int]bool{}
	for began := time.Now(); time.Since(began) < 6*grace; {
		isLeft := false
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil || pid == os.Getpid() {
				continue
			}
			if isGit(pid) && hasEntry(pid, gits+"\x00") {
				isLeft = true
			} else if hasEntry(pid, agents) {
				isLeft = true
				if time.Since(began) > grace {
					signal(pid, agents, syscall.SIGKILL)
				} else if !asked[pid] {
					signal(pid, agents, syscall.SIGTERM)
				}
				asked[pid] = true
			}
		}
		if !isLeft {
			break
		}
		if err := request.Pause(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

func procFile(pid int, name string) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name) // it has ended, or is another user's
	return data
}

// isGit leaves out the daemons that git starts, which live on.
func isGit(pid int) bool {
	return bytes.HasPrefix(procFile(pid, "cmdline"), []byte("git\x00-c\x00"))
}

func hasEntry(pid int, start string) bool {
	return bytes.Contains(append([]byte{0}, procFile(pid, "environ")...), []byte("\x00"+start))
}

// signal looks again once it has a handle on the process, so that it cannot hit one that has since got the pid.
func signal(pid int, entry string, sig syscall.Signal) {
	if process, err := os.FindProcess(pid); err == nil {
		if hasEntry(pid, entry) {
			_ = process.Signal(sig) // the next look tells
		}
		_ = process.Release()
	}
}
